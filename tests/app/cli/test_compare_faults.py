"""`compare` names the faults that are not one size of the scanner: shapes, cells, wobble and the array's order."""
import copy
import itertools
import json
import re

import numpy as np
import pytest

from planted_mistakes import ATTENUATION, compare, ids, project, random_scene, random_shapes, voxel_projector


@pytest.fixture(scope="module")
def scene():
    return random_scene(np.random.default_rng(3), columns=48, rows=40)


@pytest.fixture(scope="module")
def right(scene):
    stack = project(scene, {})
    stack.flags.writeable = False
    return stack


def changed(scene, change):
    other = copy.deepcopy(scene)
    change(other["phantom"]["shapes"])
    return other


@pytest.mark.parametrize("planted, photons", [({}, 0), ({"flip-rows": True, "detector-roll": 1}, 100_000)])
@pytest.mark.parametrize("change, index, words", [
    (lambda shapes: shapes.pop(2), 2, "is missing"),
    (lambda shapes: shapes[1].update(center_mm=list(np.add(shapes[1]["center_mm"], [1.5, 0, 0]))), 1, "lies (1."),
    (lambda shapes: shapes[1].update(density=2), 1, "has a density of "),
], ids=["missing", "moved", "denser"])
def test_a_shape_that_differs_is_named(cli, searching, scene, change, index, words, planted, photons):
    report = compare(cli, scene, project(changed(scene, change), planted, photons))
    assert ids(report) == [*planted, "shape", *["noise"] * bool(photons)]
    cause = report["causes"][len(planted)]
    assert cause["value"] == index and words in cause["message"]
    assert photons or report["max_error_left"] < 1e-3 * report["peak"]


def test_another_phantom_is_unexplained_and_nothing_is_made_up(cli, searching, scene):
    other = changed(scene, lambda shapes: shapes.__setitem__(slice(None), random_shapes(np.random.default_rng(99))))
    report = compare(cli, scene, project(other, {}))
    assert ids(report) == ["unexplained"]
    assert report["rms_error_left"] == report["rms_error"] and report["error_removed"] == 0


def test_a_remainder_does_not_hide_the_mistakes_that_were_found(cli, searching, scene):
    extra = {**scene["phantom"]["shapes"][3], "center_mm": [5, -40, 20], "half_axes_mm": [6] * 3}
    other = changed(scene, lambda shapes: shapes.append(extra))
    report = compare(cli, scene, project(other, {"flip-rows": True, "value-scale": 10}))
    assert ids(report) == ["value-scale", "flip-rows", "unexplained"]
    assert report["error_removed"] > 0.98


@pytest.mark.parametrize("stretch", [(1.03, 1.03, 1.03), (1, 1, 1.06)])
def test_a_shape_of_another_size_is_not_taken_for_voxels(cli, searching, scene, stretch):
    def grow(shapes):
        largest = max(shapes, key=lambda shape: np.prod(shape["half_axes_mm"]))
        largest["half_axes_mm"] = list(np.multiply(largest["half_axes_mm"], stretch))
    other = changed(scene, grow)
    [cause] = compare(cli, scene, project(other, {}), "--accept", "voxels,noise")["causes"]
    assert cause["id"] == "shape"
    fitted = json.loads("[" + re.search(r"Half axes of \((.*?)\)", cause["message"])[1] + "]")
    assert fitted == pytest.approx(other["phantom"]["shapes"][cause["value"]]["half_axes_mm"], abs=0.02)


@pytest.mark.parametrize("photons", [0, 100_000])
def test_a_shape_that_is_turned_is_not_taken_for_voxels(cli, searching, scene, photons):
    def turn(shapes):
        shapes[0]["rotation_deg"][2] += 6
    report = compare(cli, scene, project(changed(scene, turn), {}, photons), "--accept", "voxels,noise")
    assert ids(report) == ["shape", *["noise"] * bool(photons)] and report["causes"][0]["value"] == 0
    fitted = json.loads("[" + re.search(r"further \((.*?)\)", report["causes"][0]["message"])[1] + "]")
    assert fitted == pytest.approx([0, 0, 6], abs=1 if photons else 0.1)


def test_a_phantom_that_hides_a_mirror_is_not_vouched_for(cli, searching, scene):
    def centre(shapes):
        shapes[:] = [{**shapes[1], "center_mm": [0, 0, 0], "rotation_deg": [0, 0, 0], "half_axes_mm": [50, 30, 40]}]
    even = changed(scene, centre)
    assert "cannot rule out a mirror" in compare(cli, even, project(even, {}, 100_000))["causes"][-1]["message"]
    assert "cannot rule out" not in compare(cli, scene, project(scene, {}, 100_000))["causes"][-1]["message"]


@pytest.mark.parametrize("planted, photons", [({}, 0), ({"flip-columns": True, "value-scale": 0.1}, 100_000)])
def test_dead_and_hot_cells_are_counted_and_placed(cli, searching, scene, planted, photons):
    stack = project(scene, planted, photons)
    stack[:, 3, 5], stack[:, 20, 22] = 1e6, 0
    stack[:, 24, 30] += 0.4 * stack[:, 10:].max()
    report = compare(cli, scene, stack)
    assert set(ids(report)) == {"bad-cells", *planted, *["noise"] * bool(photons)}
    assert report["causes"][0]["value"] == 3
    assert "row 3, column 5; row 20, column 22; row 24, column 30" in report["causes"][0]["message"]


def test_a_dead_column_is_bad_cells(cli, searching, scene, right):
    stack = right.copy()
    stack[:, :, 25] = 0
    assert ids(compare(cli, scene, stack)) == ["bad-cells"]


@pytest.mark.parametrize("kind, photons", [("intensity", 0), ("intensity", 100_000), ("columns", 0), ("value", 0)])
def test_an_uneven_gain_is_measured(cli, searching, scene, right, kind, photons):
    gains = np.random.default_rng(5).normal(0, 0.02, right.shape[2:] if kind == "columns" else right.shape[1:])
    stack = project(scene, {"flip-rows": True}, photons)
    report = compare(cli, scene, stack * (1 + gains) if kind == "value" else stack - gains / ATTENUATION)
    assert ids(report) == ["cell-gain", "flip-rows", *["noise"] * bool(photons)]
    assert report["causes"][0]["value"] == pytest.approx(0.02 if kind == "value" else 0.02 / ATTENUATION, rel=0.2)


@pytest.mark.parametrize("sizes, photons", [((1.5, 1.5, 0), 0), ((0, 0, 1), 0), ((2, 0, 0), 100_000)])
def test_a_wobble_is_measured(cli, searching, scene, right, sizes, photons):
    wobble = np.random.default_rng(6).normal(size=(len(right), 3))
    wobble = (wobble - wobble.mean(0)) / wobble.std(0) * sizes
    report = compare(cli, scene, project(scene, {"wobble": wobble}, photons))
    assert ids(report) == ["wobble", *["noise"] * bool(photons)]
    expected = np.divide(sizes, [*scene["scanner"]["detector"]["cell_mm"], 1])
    assert report["causes"][0]["value"][:3] == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize("kind", ["unequal", "equal", "headerless"])
@pytest.mark.parametrize("axes", [axes for axes in itertools.permutations(range(3)) if axes[0] != 0])
def test_each_order_of_the_axes_is_named(cli, searching, axes, kind):
    scene = random_scene(np.random.default_rng(7), columns=20, rows=20 if kind == "equal" else 16)
    scene["scanner"]["trajectory"]["views"] = 20 if kind == "equal" else 10
    right = project(scene, {})
    a = np.ascontiguousarray(right.transpose(axes))
    if kind == "headerless":
        (cli.folder / "scene.json").write_text(json.dumps(scene))
        a = a.ravel()
        a.tofile(cli.folder / "a.raw")
        report = cli.json("compare", "scene.json", "a.raw", "--threads", 1, code=1)
    else:
        report = compare(cli, scene, a)
    assert ids(report) == ["axis-order"]
    assert "--order " + "-".join(["view", "row", "column"][axis] for axis in axes) in report["causes"][0]["message"]
    np.testing.assert_array_equal(eval(report["numpy"], {"a": a}), right)


@pytest.mark.parametrize("scanner, planted, tool", [
    ("circle", {"flip-rows": True, "start-angle": -90}, "LEAP"),
    ("circle", {"flip-rows": True, "transmission": 500}, "RTK"),
    ("circle", {"phantom-axes": np.eye(3)[[1, 0, 2]], "value-scale": 0.5, "value-offset": 1}, None),
    ("parallel", {"phantom-axes": np.eye(3)[[1, 0, 2]], "transposed": True}, None),
])
def test_the_line_of_numpy_converts_the_array(cli, searching, scanner, planted, tool):
    scene = random_scene(np.random.default_rng(8), scanner, columns=32, rows=28)
    scene["scanner"]["trajectory"] = {"views": 12, "start_deg": 0, "arc_deg": 180 if scanner == "parallel" else 360}
    a = project(scene, planted)
    report = compare(cli, scene, a)
    assert report["tool"] == tool
    assert compare(cli, scene, eval(report["numpy"], {"a": a, "np": np}), code=0)["passed"]


def test_astras_cone_is_recognised(cli, searching, scene):
    stack = project(scene, {"flip-rows": True, "start-angle": -90}).transpose(1, 0, 2)
    report = compare(cli, scene, stack)
    assert (ids(report), report["tool"]) == (["axis-order", "flip-rows", "start-angle"], "ASTRA's cone")


def test_voxels_and_noise_pass_only_when_accepted(cli, searching, scene):
    scene = copy.deepcopy(scene)
    scene["scanner"]["trajectory"]["views"] = 8
    voxels = voxel_projector(scene["phantom"]["shapes"], 48, False)
    stack = project(scene, {}, 100_000, voxels)
    assert ids(compare(cli, scene, stack, "--accept", "voxels")) == ["edges-only", "noise"]
    assert compare(cli, scene, stack, "--accept", "voxels,Noise", code=0)["passed"]
    text = cli("compare", "scene.json", "theirs.npy", code=1).stdout
    assert text.startswith("The geometry is right") and "right to within 0." in text
    assert "voxels and noise" in cli("compare", "scene.json", "theirs.npy", "--accept", "blur", code=2).stderr

    stack[5, 4, 4] += 2 * stack.max()
    assert ids(compare(cli, scene, stack, "--accept", "voxels,noise"))[-1] == "unexplained"
    rolled = compare(cli, scene, project(scene, {"detector-roll": 3}, 100_000, voxels), "--accept", "voxels,noise")
    roll = rolled["causes"][0]
    assert roll["id"] == "detector-roll" and abs(roll["value"] - 3) < 3 * roll["uncertainty"] < 1


def test_counts_are_compared_through_their_flat_and_dark_fields(cli, scene, right):
    flat = np.random.default_rng(9).uniform(3000, 4000, right.shape[1:])
    np.save(cli.folder / "flat.npy", flat + 100)
    counts = flat * np.exp(-ATTENUATION * right) + 100
    values = ["--input", "counts", "--flat", "flat.npy", "--dark", 100]
    assert compare(cli, scene, counts, *values, code=0)["passed"]
    onto_flat = cli("compare", "scene.json", "theirs.npy", *values, "-o", "flat.npy", "--force", code=2)
    assert "being read" in onto_flat.stderr
    counts[2, 3, 4] = np.nan
    assert ids(compare(cli, scene, counts, *values)) == ["not-finite"]


def test_flat_faces_that_voxels_move_are_not_blamed_on_the_scanner(cli, searching):
    """Voxels of 4.75 mm put the faces of this box up to 2.2 mm from their places, which looks like a larger phantom."""
    scene = random_scene(np.random.default_rng(1), columns=48, rows=40)
    scene["scanner"]["trajectory"]["views"] = 8
    upright = {"density": 1, "rotation_deg": [0, 0, 0]}
    scene["phantom"]["shapes"] = [
        {**upright, "type": "box", "center_mm": [0, 0, 0], "half_axes_mm": [45.3, 35.8, 40.6]},
        {**upright, "type": "ellipsoid", "center_mm": [15, 5, 10], "half_axes_mm": [18, 14, 20]}]
    voxels = voxel_projector(scene["phantom"]["shapes"], 40, False)
    [cause] = compare(cli, scene, project(scene, {}, 0, voxels))["causes"]
    assert cause["id"] == "edges-only" and "Surfaces lie up to 2." in cause["message"]
    assert ids(compare(cli, scene, project(scene, {"detector-roll": 3}, 0, voxels))) == ["detector-roll", "edges-only"]
    # An exact projector leaves no steps on the ellipsoid, so there a box of another size is no voxel's doing.
    other = changed(scene, lambda shapes: shapes[0].update(half_axes_mm=[47, 35.8, 40.6]))
    assert ids(compare(cli, scene, project(other, {}), "--accept", "voxels"))[-1] == "unexplained"


@pytest.mark.parametrize("views", [32, 20])
def test_a_sinogram_of_columns_is_converted_as_it_was_saved(cli, searching, views):
    scene = random_scene(np.random.default_rng(3), "parallel", columns=32, rows=1)
    scene["scanner"]["trajectory"]["views"] = views
    scene["scanner"]["detector"]["cell_mm"][1] = 1
    a = project(scene, {"value-scale": 0.5})[:, 0].T
    report = compare(cli, scene, a)
    assert ids(report) == ["axis-order"] * (views == 32) + ["value-scale"]
    np.testing.assert_allclose(eval(report["numpy"], {"a": a, "np": np}), project(scene, {}), rtol=1e-4)
