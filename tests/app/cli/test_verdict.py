"""`compare` passes a stack only if every cell is right, or is excused by a ray that grazes a surface."""
import json

import numpy as np
import pytest

from exchange_support import setting
from planted_mistakes import compare, ids, project


def scene_of(shapes, views=4, overlap="add", beam="cone", **detector):
    shapes = [{"type": "ellipsoid", "density": 1, "center_mm": [0, 0, 0], "rotation_deg": [0, 0, 0], **shape}
              for shape in shapes]
    detector = {"columns": 160, "rows": 128, "cell_mm": [0.6, 0.6], "subsamples": 1, "offset_mm": [0, 0],
                "curve_radius_mm": 0, **detector}
    return {"format": "phantomscope-scene", "version": 1, "phantom": {"overlap": overlap, "shapes": shapes},
            "scanner": {"beam": beam, "source_to_axis_mm": 1000, "axis_to_detector_mm": 230, "detector": detector,
                        "trajectory": {"views": views, "start_deg": 0}}}


BEADS = scene_of([{"center_mm": center, "half_axes_mm": [0.5] * 3}
                  for center in ([20, 5, 9], [-8, 24, -21], [3, -17, 14])], columns=200)
BODY = [{"half_axes_mm": [22, 33, 25]}, {"half_axes_mm": [6, 4, 5], "center_mm": [9, 12, -7]}]
COARSE = {"columns": 32, "rows": 24, "cell_mm": [3, 3]}


@pytest.mark.parametrize("spoil", [lambda stack: 0 * stack, lambda stack: stack[:, ::-1], lambda stack: 1000 * stack],
                         ids=["zeros", "flipped", "times 1000"])
def test_small_beads_cannot_hide_in_the_air(cli, searching, spoil):
    right = project(BEADS, {})
    assert 0 < np.count_nonzero(right) < 0.0005 * right.size
    assert compare(cli, BEADS, right, code=0)["passed"]
    report = compare(cli, BEADS, spoil(right))
    assert not report["passed"] and report["causes"]


@pytest.mark.parametrize("preset, change", [("beads", "shapes.0.enabled=false"), ("head", "shapes.8.density=100")])
def test_one_small_shape_fails_a_stack(cli, searching, preset, change):
    scan = [f"preset:{preset}", "--views", "::360",
            *setting("scanner.detector", {"columns": 120, "rows": 96, "cell_mm": [2.032, 2.032], "subsamples": 2})]
    cli("project", *scan, "--set", f"phantom.{change}", "-o", "a.npy")
    assert ids(cli.json("compare", *scan, "a.npy", code=1)) == ["shape"]


@pytest.mark.parametrize("fault, cause", [("blank", "unwritten"), ("stale", "unexplained")])
def test_one_view_among_1440_fails_a_stack(cli, fault, cause):
    scene = scene_of(BODY, views=1440, **COARSE)
    stack = project(scene, {})
    stack[700] = 0 if fault == "blank" else stack[699]
    [found] = compare(cli, scene, stack)["causes"]
    assert found["id"] == cause and "view 700" in found["message"]


@pytest.mark.parametrize("row, column", [(1, 2), (12, 16)], ids=["air", "shadow"])
@pytest.mark.parametrize("error", [1e6, 3, -0.1])
def test_one_cell_fails_a_stack_and_is_named(cli, row, column, error):
    scene = scene_of(BODY, views=9, **COARSE)
    stack = project(scene, {})
    stack[5, row, column] += error
    report = compare(cli, scene, stack)
    assert ids(report) == ["unexplained"]
    assert "1 of 9 views is outside" in report["causes"][0]["message"]
    assert f"view 5 at row {row}, column {column}" in report["causes"][0]["message"]


def test_a_wrong_cell_is_named_beside_the_mistake_that_explains_the_rest(cli, searching):
    scene = scene_of(BODY, views=20, **COARSE)
    stack = project(scene, {"value-scale": 10})
    stack[10, 1, 2] = 50
    report = compare(cli, scene, stack)
    assert ids(report) == ["value-scale", "unexplained"]
    assert report["max_error_left"] == pytest.approx(5, rel=1e-3)


def test_faint_noise_is_called_noise(cli, searching):
    scene = scene_of(BODY, views=9)
    right = project(scene, {})
    noise = np.random.default_rng(0).normal(0, 0.001 * right.max() / 3.7, right.shape)
    assert 0 < np.count_nonzero(abs(noise) > 0.001 * right.max()) < 0.001 * right.size
    assert ids(compare(cli, scene, right + noise)) == ["noise"]


@pytest.mark.parametrize("overlap", ["add", "replace"])
def test_a_ray_in_a_face_may_count_as_inside_or_outside_and_as_nothing_else(cli, backend, overlap):
    """The middle row lies in the face between two boxes of densities 1 and 3, and passes through 20 mm of them."""
    boxes = [{"type": "box", "half_axes_mm": [10, 6, 4], "center_mm": [0, 0, z], "density": density}
             for z, density in [(-4, 1), (4, 3)]]
    scene = scene_of(boxes, 1, overlap, "parallel", columns=20, rows=21, cell_mm=[1, 0.9])
    stack = np.zeros((1, 21, 20))
    stack[0, 2:10, 4:16], stack[0, 11:19, 4:16] = 60, 20
    for value, passes in [(20, True), (60, True), (80, overlap == "add"), (81, False), (-1, False)]:
        stack[0, 10, 4:16] = value
        report = compare(cli, scene, stack, *backend, code=0 if passes else 1)
        assert report["excused_cells"] == (12 if passes and report["max_error"] > 1 else 0)


@pytest.mark.parametrize("miss_mm, code", [(1e-4, 0), (1e-2, 1)])
def test_only_rounding_may_turn_a_miss_into_a_chord(cli, miss_mm, code):
    """The middle ray passes a ball by a little, and their projector has it cut the ball by as little."""
    scene = scene_of([{"half_axes_mm": [30] * 3, "center_mm": [0, 30 + miss_mm, 0]}], 1, columns=41, rows=31)
    stack = project(scene, {})
    stack[0, 15, 20] = 2 * np.sqrt(2 * 30 * miss_mm)
    report = compare(cli, scene, stack, code=code)
    assert report["max_error"] > 2 * report["tolerance"] * report["peak"]


@pytest.mark.parametrize("photons", [0, 1e4])
@pytest.mark.parametrize("preset", ["head", "resolution", "defrise"])
def test_each_back_end_passes_against_the_reference(cli, backend, preset, photons):
    scan = [f"preset:{preset}", "--views", "0:360:90", *setting("exposure.photons", photons),
            *setting("scanner.detector", {"columns": 321, "rows": 255, "cell_mm": [0.76, 0.76], "subsamples": 1})]
    for ours, theirs in [(backend, ["--precision", "double"]), (["--precision", "double"], backend)]:
        cli("project", *scan, *theirs, "-o", "a.npy", "--force")
        assert cli.json("compare", *scan, "a.npy", *ours)["passed"]


def test_the_scenes_own_noise_excuses_another_count_and_nothing_more(cli):
    scene = {**scene_of(BODY, **COARSE), "exposure": {"photons": 1000}}
    (cli.folder / "scene.json").write_text(json.dumps(scene))
    cli("project", "scene.json", "-o", "own.npy")
    for cells, error, code in [((12, 16), 3, 0), ((12, 16), 50, 1), (np.s_[10:15, 14:19], 3, 1)]:
        stack = np.load(cli.folder / "own.npy")
        stack[0][cells] += error
        assert compare(cli, scene, stack, code=code)["passed"] == (code == 0)
