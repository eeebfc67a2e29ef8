"""Each function gives what its command does."""

import copy
from pathlib import Path
from typing import Any

import numpy as np
import phantomscope as ps
import pytest
from support import cli, report_of

JOBS = [
    ("project", {}, ""),
    ("project", {"views": range(1, 24, 5), "threads": 1}, "--views 1:24:5 --threads 1"),
    ("project", {"views": range(24)[::-7]}, "--views ::-7"),
    ("project", {"views": slice(20, None)}, "--views 20:"),
    ("project", {"views": np.int64(3), "precision": "double"}, "--views 3 --precision double"),
    ("project", {"angle": 33.3, "quantity": "transmission"}, "--angle 33.3 --quantity transmission"),
    ("project", {"views": "2:4", "set": {"exposure.photons": 500}}, "--views 2:4 --set exposure.photons=500"),
    ("voxelize", {"size": (9, 12, 300), "samples": 2}, "--size 9,12,300 --samples 2"),
    ("voxelize", {"size": 16, "voxel": 7, "precision": "double"}, "--size 16 --voxel 7 --precision double"),
    ("reconstruct", {"size": (20, 16, 5), "filter": "hann"}, "--size 20,16,5 --filter hann"),
    ("reconstruct", {"size": 8, "voxel": 9, "precision": "double"}, "--size 8 --voxel 9 --precision double"),
]


@pytest.mark.parametrize("backend", ["cpu", "cuda"])
@pytest.mark.parametrize("name, keywords, flags", JOBS)
@pytest.mark.filterwarnings("ignore:no sample falls in", "ignore:.* outside the volume")
def test_an_array_equals_the_commands_file(
    scene: ps.Scene, has_gpu: bool, backend: str, name: str, keywords: dict[str, Any], flags: str
) -> None:
    if backend == "cuda" and not has_gpu:
        pytest.skip("no GPU")
    assert report_of(name, "scene.json -o out.npy --backend", backend, flags)["backend"] == backend
    expected = np.load("out.npy")
    array = getattr(ps, name)(scene, backend=backend, **keywords)
    assert array.dtype == expected.dtype and np.array_equal(array, expected) and array.any()
    assert array.flags.c_contiguous and array.flags.writeable and array.flags.owndata


def test_a_ball_has_its_diameter_as_the_central_chord() -> None:
    ball = {"density": np.float32(0.5), "half_axes_mm": np.full(3, 40), "center_mm": (0, 0, 0)}
    scanner = {"detector": {"columns": 3, "rows": 3, "cell_mm": [70, 70], "subsamples": 1}}
    scene = {"format": "phantomscope-scene", "version": 1, "phantom": {"shapes": [ball]}, "scanner": scanner}
    assert np.allclose(ps.project(scene, views=100), [[[0, 0, 0], [0, 40, 0], [0, 0, 0]]], atol=1e-4)


def test_a_scene_survives_a_file_and_no_call_changes_it(scene: ps.Scene) -> None:
    scene["phantom"]["name"] = 'Schädel "1"'
    scene["phantom"]["shapes"][2]["density"] = 0.1 + 0.2
    before = copy.deepcopy(scene)
    ps.save(scene, Path("größer ü.json"))
    assert ps.load(Path("größer ü.json")) == before
    assert ps.load(scene, set={"phantom.name": "7"})["phantom"]["name"] == "7"
    assert scene == before


def test_a_transmission_that_overflows_is_refused(scene: ps.Scene) -> None:
    with pytest.raises(ValueError, match="in view 2, a negative density"):
        ps.project(scene, views=2, quantity="transmission", set={"phantom.shapes.0.density": -1000})


def test_save_spares_the_files_that_it_reads() -> None:
    Path("a.pha").write_text("{ [Sphere: r=5] rho=1 }")
    with pytest.warns(ps.NoteWarning), pytest.raises(ValueError, match="one of the files being read"):
        ps.save("a.pha", "a.pha", force=True)
    assert Path("a.pha").read_text() == "{ [Sphere: r=5] rho=1 }"


def test_save_replaces_a_file_only_when_forced(scene: ps.Scene) -> None:
    with pytest.raises(ValueError, match="already exists"):
        ps.save("preset:beads", "scene.json")
    assert ps.load("scene.json") == scene
    ps.save("preset:beads", "scene.json", force=True)
    assert ps.load("scene.json") == ps.load("preset:beads")


def test_other_tools_files_and_their_notes_are_the_commands(scene: ps.Scene) -> None:
    Path("angles.txt").write_text("0\n10\n45\n")
    with pytest.warns(ps.NoteWarning):
        ps.save(scene, "ours.txt", to="table", scale=50, centers="as-written")
    report_of("convert scene.json -o theirs.txt --to table --scale 50 --centers as-written")
    assert Path("ours.txt").read_text() == Path("theirs.txt").read_text()

    with pytest.warns(ps.NoteWarning) as notes:
        loaded = ps.load("ours.txt", scale=25, phantom_axes="rtk", geometry="angles.txt", angle_unit="rad")
    flags = "--scale 25 --phantom-axes rtk --geometry angles.txt --angle-unit rad"
    assert "".join(f"note: {note.message}\n" for note in notes) == cli(f"convert ours.txt -o out.json {flags}").stderr
    assert {note.filename for note in notes} == {__file__}
    assert loaded == ps.load("out.json")
    with pytest.raises(ValueError, match="`forbild_overlap` has no effect"):
        ps.load("ours.txt", forbild_overlap="rtk")
    with pytest.raises(ValueError, match="`model` has no effect"):
        ps.load("ours.txt", model=2)


def test_a_note_can_be_made_an_error(scene: ps.Scene) -> None:
    with pytest.raises(ps.NoteWarning, match="cut off sideways"):
        ps.project(scene, set={"scanner.detector.columns": 20})


def test_without_a_gpu_auto_says_why_and_cuda_fails(scene: ps.Scene, has_gpu: bool) -> None:
    if has_gpu:
        pytest.skip("there is a GPU")
    with pytest.warns(ps.NoteWarning, match="using the CPU, because"):
        ps.project(scene, views=0)
    with pytest.raises(ps.MachineError) as raised:
        ps.project(scene, backend="cuda")
    message = str(raised.value).replace('`backend="cpu"`', "--backend cpu")
    assert cli("project scene.json -o out.npy --backend cuda").stderr == f"error: {message}\n"


def test_the_version_is_the_programs() -> None:
    assert cli("--version").stdout == f"Phantomscope {ps.__version__}\n"


@pytest.mark.filterwarnings("ignore::phantomscope.NoteWarning")
def test_progress_has_the_residual(scene: ps.Scene, capsys: pytest.CaptureFixture[str]) -> None:
    steps = []
    ps.reconstruct(scene, size=8, method="sart", iterations=2, progress=lambda *step: steps.append(step))
    assert steps[-1][:2] == (2, 2) and 0 < steps[-1][2] < 1
    assert capsys.readouterr().err == ""
    ps.reconstruct(scene, size=8, method="sart", iterations=2, progress=True)
    assert f"iteration 2/2, residual {steps[-1][2]:.3%}" in capsys.readouterr().err
    with pytest.raises(ZeroDivisionError):
        ps.reconstruct(scene, size=8, method="sart", iterations=100_000, progress=lambda *_: 1 / 0)
