import json
import re
from pathlib import Path
from typing import Any

import numpy as np
import phantomscope as ps
import pytest
from support import cli


@pytest.mark.parametrize(
    "name, source, keywords, flags",
    [
        ("project", "preset:haed", {}, ""),
        ("project", "absent.json", {}, ""),
        ("project", "scene.json", {"views": range(20, 30)}, "--views 20:30:1"),
        ("project", "scene.json", {"views": range(5, 5)}, "--views 5:5:1"),
        ("project", "scene.json", {"set": {"scanner.detector.colums": 3}}, "--set scanner.detector.colums=3"),
        ("voxelize", "scene.json", {"size": 2049}, "--size 2049"),
        ("voxelize", "scene.json", {"samples": 0}, "--samples 0"),
        ("reconstruct", "scene.json", {"slice": 0}, "--slice 0"),
        ("reconstruct", "scene.json", {"projections": "absent.npy"}, "--projections absent.npy"),
    ],
)
def test_the_message_is_the_commands(
    scene: ps.Scene, name: str, source: str, keywords: dict[str, Any], flags: str
) -> None:
    with pytest.raises(ValueError) as raised:
        getattr(ps, name)(source, **keywords)
    result = cli(f"{name} {source} -o out.npy {flags}")
    assert (result.returncode, result.stderr) == (2, f"error: {raised.value}\n".replace("`set`", "--set"))


def test_advice_is_written_as_keywords(scene: ps.Scene) -> None:
    with pytest.raises(ValueError) as raised:
        ps.compare(scene, np.zeros((3, 5, 7)))
    assert '`set={"scanner.detector.columns": 7, "scanner.detector.rows": 5}`' in str(raised.value)
    assert '`views="0:3"`' in str(raised.value)
    with pytest.raises(ValueError, match="add `allow_incomplete=True`"):
        ps.reconstruct(scene, views=range(6), size=4)


def test_a_dict_is_checked_as_a_file_is(scene: ps.Scene) -> None:
    scene["phantom"]["shapes"][2]["half_axes_mm"][1] = -1
    Path("bad.json").write_text(json.dumps(scene))
    with pytest.raises(ValueError, match="phantom.shapes.2.half_axes_mm") as raised:
        ps.project(scene)
    assert cli("project bad.json -o out.npy").stderr == f'error: "bad.json": {raised.value}\n'


@pytest.mark.parametrize("value", [float("nan"), np.float32("inf"), 1j, {1}, np.array([np.nan])])
def test_what_json_cannot_hold_is_named_by_its_path(scene: ps.Scene, value: object) -> None:
    scene["phantom"]["shapes"][2]["density"] = value
    with pytest.raises(ValueError, match=r"^phantom.shapes.2.density(.0)? must be a"):
        ps.load(scene)


def test_a_dict_that_holds_itself_is_refused(scene: ps.Scene) -> None:
    scene["phantom"]["name"] = scene
    with pytest.raises(ValueError, match="holds itself"):
        ps.load(scene)


@pytest.mark.parametrize(
    "name, keywords, message",
    [
        ("project", {"scene": 3}, "scene must be a dict, a path"),
        ("project", {"scene": "scene.json\0"}, "scene must be a path"),
        ("project", {"backend": "gpu"}, 'backend must be one of auto, cuda, cpu, not "gpu"'),
        ("project", {"threads": 0}, "threads must be at least 1, not 0"),
        ("project", {"views": []}, "views must be a view's number, a list of them, a range or a slice"),
        ("project", {"views": [1, 2.5]}, "each of views must be a whole number, not 2.5"),
        ("project", {"views": np.arange(24) < 2}, "numpy.flatnonzero"),
        ("project", {"views": [1, -1]}, "view -1 lies outside the scan"),
        ("load", {"geometry": 30}, "geometry must be a path, or an array"),
        ("load", {"geometry": [[1, 2], [3]]}, "rows of one length"),
        ("load", {"geometry": np.zeros((12, 5))}, "its shape is (12, 5)"),
        ("load", {"geometry": [0, np.nan]}, "view 1 holds NaN"),
        ("load", {"geometry": [0, 1.5, 3]}, 'say which with `angle_unit="deg"` or `angle_unit="rad"`'),
        ("load", {"geometry": np.ones((1, 12))}, "the geometry array: line 1: the steps u and v"),
        ("project", {"views": 1, "angle": 2}, "views excludes angle"),
        ("project", {"angle": float("nan")}, "angle must be a finite number"),
        ("project", {"angle": np.float32("inf")}, "angle must be a finite number"),
        ("project", {"angle": 10**400}, "angle must be a finite number"),
        ("project", {"set": "a=1"}, "set must be a dict"),
        ("voxelize", {"size": (4, 4)}, "size must be N, or (NX, NY, NZ)"),
        ("voxelize", {"size": 4.5}, "size must be a whole number"),
        ("voxelize", {"size": 2**40}, "size must be at most"),
        ("save", {"output": None}, "output must be a path"),
        ("save", {"output": "out.json", "force": "no"}, "force must be True or False"),
        ("compare", {"stack": None}, "stack must be an array or a path"),
        ("compare", {"stack": np.zeros(5)}, "its shape is (5,)"),
        ("compare", {"stack": np.zeros((0, 47, 61))}, "it has no cells"),
        ("compare", {"stack": np.zeros((24, 47, 61), complex)}, "not a real number"),
        ("compare", {"stack": np.zeros((24, 47, 61), object)}, "not a real number"),
        ("compare", {"stack": np.zeros((3, 47, 61))}, "has 3 views of 61 columns × 47 rows, and the scene has 24"),
        ("compare", {"stack": np.zeros((24, 47, 61)), "dtype": "uint16"}, "leave out `dtype`"),
        ("compare", {"stack": np.zeros((24, 47, 61)), "tolerance": 0}, "must be above 0"),
        ("reconstruct", {"projections": np.full((24, 47, 61), np.nan), "size": 4}, "view 0 holds NaN"),
    ],
)
def test_a_bad_argument_is_named(scene: ps.Scene, name: str, keywords: dict[str, Any], message: str) -> None:
    with pytest.raises(ValueError, match=re.escape(message)):
        getattr(ps, name)(**{"scene": scene, **keywords})


def test_an_unknown_keyword_is_refused(scene: ps.Scene) -> None:
    with pytest.raises(TypeError, match="unexpected keyword 'view'.* views"):
        ps.project(scene, view=3)  # type: ignore[call-arg]


def test_an_array_past_the_memory_is_refused(scene: ps.Scene) -> None:
    detector = {"columns": 8192, "rows": 8192}
    with pytest.raises(ps.MachineError, match="MiB of memory.*fewer views"):
        ps.project(scene, set={"phantom.shapes": [], "scanner.detector": detector, "scanner.trajectory.views": 100_000})
