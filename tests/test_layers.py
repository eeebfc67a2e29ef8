"""Dependencies point one way: ui, app, gpu. The linker sees only calls, so this reads the includes."""
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.mark.parametrize("folder, forbidden", [
    ("gpu", r"app/|ui/|Q[A-Z]"),
    ("gpu/reference", r"gpu/(math|host|device)/"),
    ("app", r"ui/|Q[A-Z]|cuda|gpu/(host|device|interop)/"),
    ("ui", r"cuda|gpu/(math|host|device|reference)/"),
])
def test_a_layer_includes_nothing_above_it(folder, forbidden):
    sources = [path for path in (ROOT / folder).rglob("*") if path.suffix in {".h", ".cpp", ".cu", ".inl"}]
    assert sources
    assert [path for path in sources if re.search(f'#include [<"]({forbidden})', path.read_text())] == []
