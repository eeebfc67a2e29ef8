from pathlib import Path

import phantomscope as ps
import pytest
from support import report_of


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("filterwarnings", "error::phantomscope.NoteWarning")
    config.addinivalue_line("filterwarnings", "ignore:using the CPU:phantomscope.NoteWarning")


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def has_gpu() -> bool:
    """`doctor` is quickest when it has no projector to check."""
    return bool(report_of("doctor", "--backend", "cuda", "--device", "999")["gpus"])


@pytest.fixture
def scene(in_own_folder: None) -> ps.Scene:
    """`head` on a coarse detector of odd size. It is also in scene.json."""
    detector = {"columns": 61, "rows": 47, "cell_mm": [4.1, 4.4], "subsamples": 2}
    small = ps.load("preset:head", set={"scanner.detector": detector, "scanner.trajectory.views": 24})
    ps.save(small, "scene.json")
    return small
