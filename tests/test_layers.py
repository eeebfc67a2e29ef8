"""Includes point one way: from ui to app to gpu, and within ui and app from each folder to those listed before it."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]

ORDER = """
    app/base app/physics app/scene app/shapes
    app/io/tables app/io/scene app/io/phantoms app/io/hdf5 app/io/geometry app/io/images
    app/io app/scan app/reconstruction app/measure app/compare app/commands app/lessons app/cli app/python
    ui/widgets ui/document ui/render ui/views
    ui/design/detector ui/design/space ui/design/slices ui/design/figures ui/design/exchange ui/design/editors ui/design
    ui/check ui/learn ui/measure ui/window ui
""".split()


def includes_under(folder):
    """Each source's path from the root, with each header that it includes."""
    sources = [path for path in (ROOT / folder).rglob("*") if path.suffix in {".h", ".cpp", ".cu", ".cuh", ".inl"}]
    assert sources
    return [
        (path.relative_to(ROOT).as_posix(), header)
        for path in sources
        for header in re.findall(r'#include [<"]([^>"]+)', path.read_text())
    ]


def rank_of(path):
    folder = Path(path).parent.as_posix()
    assert folder in ORDER, f"give {folder} its place in ORDER, and in docs/architecture.md"
    return ORDER.index(folder)


@pytest.mark.parametrize("layer", ["app", "ui"])
def test_a_folder_includes_only_those_before_it(layer):
    own = [(source, header) for source, header in includes_under(layer) if header.startswith(("app/", "ui/"))]
    assert [(source, header) for source, header in own if rank_of(header) > rank_of(source)] == []


@pytest.mark.parametrize(
    "folder, forbidden",
    [
        ("gpu", r"app/|ui/|Q[A-Z]"),
        ("gpu/reference", r"gpu/(math|host|device)/"),
        ("app", r"Q[A-Z]|cuda|gpu/(host|device|interop)/"),
        ("ui", r"cuda|gpu/(math|host|device|reference)/"),
    ],
)
def test_a_layer_includes_nothing_that_it_must_not_know(folder, forbidden):
    assert [(source, header) for source, header in includes_under(folder) if re.match(forbidden, header)] == []


def test_only_the_platform_file_includes_the_headers_of_linux():
    system = r"(sys|linux)/|(fcntl|unistd|pthread|dlfcn|sched|malloc|dirent|poll|signal)\.h|csignal"
    includes = [row for layer in ["gpu", "app", "ui"] for row in includes_under(layer)]
    assert {source for source, header in includes if re.match(system, header)} == {"app/base/platform.cpp"}


def test_only_the_judges_and_double_precision_use_the_reference():
    users = {
        source for layer in ["gpu", "app"] for source, header in includes_under(layer) if "gpu/reference/" in header
    }
    assert users == {
        "app/compare/grazing.cpp",
        "app/scan/doctor.cpp",
        "gpu/device/device_projector.cpp",
        "gpu/device/reference_kernel.cu",
        "gpu/host/host_projector.cpp",
        "gpu/reference/spectral_reference.h",
    }


def test_only_the_forward_model_calls_a_projector():
    sources = [path for layer in ["app", "ui"] for path in (ROOT / layer).rglob("*.cpp")]
    callers = {path.name for path in sources if re.search(r"rojector_?(\.|->)project\(|\.expose\(", path.read_text())}
    assert callers == {"forward_model.cpp"}


def test_no_source_has_an_unused_using_declaration_or_namespace_alias():
    """clang-tidy checks this only in the file that it is given, and it is given whole folders."""
    unused = []
    for path in [path for layer in ["gpu", "app", "ui", "tests"] for path in (ROOT / layer).rglob("*.cpp")]:
        text = path.read_text()
        for declared, alias in re.findall(r"^(?:using (?:\w+::)+(\w+);|namespace (\w+) =)", text, re.MULTILINE):
            if len(re.findall(rf"\b{declared or alias}\b", text)) < 2:
                unused.append((path.name, declared or alias))
    assert unused == []
