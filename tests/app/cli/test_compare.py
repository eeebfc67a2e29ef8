"""`compare` names the mistakes that NumPy plants, and no others."""
import copy
import json
import os

import numpy as np
import pytest

from planted_mistakes import (MISTAKES, SCANNERS, check_diagnosis, compare, ids, project, random_case, random_scene,
                              voxel_projector)

SEEDS = int(os.environ.get("PHANTOMSCOPE_SEEDS", 6))


@pytest.fixture(scope="module")
def scene():
    return random_scene(np.random.default_rng(3))


@pytest.fixture(scope="module")
def right(scene):
    stack = project(scene, {})
    stack.flags.writeable = False
    return stack


@pytest.mark.parametrize("scanner", SCANNERS)
def test_a_right_stack_passes(cli, backend, scanner):
    scene = random_scene(np.random.default_rng(1), scanner)
    report = compare(cli, scene, project(scene, {}), *backend, code=0)
    assert report["passed"] and report["causes"] == []
    assert report["max_error"] < 1e-4 * report["peak"]


def test_every_cell_must_keep_within_the_tolerance(cli, searching, scene, right):
    stack = right + 0.0009 * right.max()
    assert compare(cli, scene, stack, code=0)["passed"]
    stack[3, 20, 30] += 0.0002 * right.max()
    assert not compare(cli, scene, stack)["passed"]
    assert compare(cli, scene, stack, "--tolerance", 0.0012, code=0)["passed"]


@pytest.mark.parametrize("photons", [0, 100_000])
@pytest.mark.parametrize("name", MISTAKES)
def test_each_mistake_alone(cli, searching, name, photons):
    scene, planted = random_case(MISTAKES.index(name) + 17 * bool(photons), [name])
    named = ids(check_diagnosis(cli, scene, planted, photons))[0]
    assert MISTAKES.index(named) <= MISTAKES.index(name)


@pytest.mark.parametrize("photons", [0, 100_000])
@pytest.mark.parametrize("count", [3, 5])
@pytest.mark.parametrize("seed", range(SEEDS))
def test_mistakes_together(cli, searching, seed, count, photons):
    check_diagnosis(cli, *random_case(600 * count + 60 * bool(photons) + seed, count), photons)


def test_a_phantom_of_another_size_is_not_taken_for_other_distances(cli, searching):
    scene, _ = random_case(26, 3)
    planted = {"start-angle": 180, "end-angle-repeated": True, "size-scale": ("phantom", 0.5)}
    assert ids(check_diagnosis(cli, scene, planted)) == list(planted)


def test_the_search_runs_on_every_back_end_and_build(cli, backend):
    scene = random_scene(np.random.default_rng(2), "parallel", columns=24, rows=20)
    scene["scanner"]["trajectory"]["views"] = 3
    scene["phantom"]["shapes"] = scene["phantom"]["shapes"][:3]
    report = check_diagnosis(cli, scene, {"value-scale": 0.1, "detector-shift": (0.5, 0)}, flags=backend)
    assert ids(report) == ["value-scale", "detector-shift"]


@pytest.mark.parametrize("planted, winner, value, other", [
    ({"phantom-axes": np.diag([1, 1, -1])}, "flip-rows", None, "phantom-axes (x, y, -z)"),
    ({"phantom-axes": np.diag([-1, -1, 1])}, "start-angle", 180, "phantom-axes (-x, -y, z)"),
    ({"distances": "too far"}, "distances", [634.26, 919.781], "size-scale"),
    ({"size-scale": ("cells", 1.25)}, "size-scale", 1.25, "distances"),
    ({"flip-columns": True, "reversed-turn": True}, "phantom-axes", None, "flip-columns with reversed-turn"),
])
def test_the_likeliest_explanation_leads_and_names_the_other(cli, searching, scene, planted, winner, value, other):
    scene = copy.deepcopy(scene)
    scene["scanner"]["trajectory"]["start_deg"] = 0
    [cause] = check_diagnosis(cli, scene, planted)["causes"]
    assert (cause["id"], cause["value"]) == (winner, value)
    assert other in cause["message"]


@pytest.mark.parametrize("side, smooth, planted, photons", [
    (32, True, {}, 0), (80, False, {}, 0), (48, False, {"flip-columns": True}, 0),
    (48, False, {"detector-shift": (0.5, 0)}, 0), (48, False, {}, 100_000),
])
def test_a_voxel_projector_differs_at_edges_only(cli, searching, side, smooth, planted, photons):
    scene = random_scene(np.random.default_rng(side))
    scene["scanner"]["trajectory"]["views"] = 5
    stack = project(scene, planted, photons, voxel_projector(scene["phantom"]["shapes"], side, smooth))
    assert ids(compare(cli, scene, stack)) == [*planted, "edges-only", *["noise"] * bool(photons)]


def test_a_rolled_detector_is_not_taken_for_voxels(cli, searching):
    scan = ["--views", "0:2",
            "--set", 'scanner.detector={"columns": 96, "rows": 80, "cell_mm": [5, 5], "subsamples": 2}']
    cli("project", "preset:defrise", *scan, "--set", "scanner.detector.rotation_deg=[0, 0, 0.5]", "-o", "a.npy")
    assert ids(cli.json("compare", "preset:defrise", "a.npy", *scan, code=1)) == ["detector-roll"]


def test_a_view_without_the_mistake_is_named(cli, searching):
    scene = random_scene(np.random.default_rng(4))
    scene["scanner"]["trajectory"]["views"] = 20
    stack = project(scene, {"flip-rows": True})
    stack[10] = stack[10, ::-1]
    report = compare(cli, scene, stack)
    assert ids(report) == ["flip-rows", "unexplained"]
    assert "1 of 20 views is outside" in report["causes"][1]["message"]


def test_cells_that_are_not_finite_are_counted_and_left_out(cli, scene, right):
    stack = right.copy()
    stack[2, 20, 10:15], stack[4, 30, 30] = np.nan, -np.inf
    report = compare(cli, scene, stack)
    assert [(cause["id"], cause["value"]) for cause in report["causes"]] == [("not-finite", 6)]
    assert report["max_error"] < 1e-4 * report["peak"]


@pytest.mark.parametrize("planted", [{}, {"start-angle": 40, "value-scale": 10}, {"transmission": 5000}])
def test_unwritten_cells_are_counted_and_left_out(cli, searching, scene, planted):
    whole = project(scene, planted)
    stack = whole.copy()
    stack[:, 28:], stack[3], stack[5, 10, 10] = 0, 0, np.nan
    report = compare(cli, scene, stack)
    assert ids(report) == ["not-finite", "unwritten", *sorted(planted, key=MISTAKES.index)]
    lost = np.count_nonzero(np.delete(whole, 3, 0)[:, 28:]) + whole[3].size
    assert report["causes"][1]["value"] == pytest.approx(lost, rel=0.01)


def test_every_other_row_may_be_unwritten(cli, scene, right):
    stack = right.copy()
    stack[:, ::2] = 0
    [cause] = compare(cli, scene, stack)["causes"]
    assert (cause["id"], cause["value"]) == ("unwritten", pytest.approx(np.count_nonzero(right[:, ::2]), rel=0.01))


@pytest.mark.parametrize("gone", [[11], [4, 7], []])
def test_absent_beads_are_not_taken_for_unwritten_cells(cli, searching, gone):
    scan = ["--views", "::200", "--threads", 1,
            "--set", 'scanner.detector={"columns": 120, "rows": 96, "cell_mm": [2, 2], "subsamples": 2}']
    cli("project", "preset:beads", *scan, *[f"--set=phantom.shapes.{n}.enabled=false" for n in gone], "-o", "a.npy")
    if not gone:
        np.save(cli.folder / "a.npy", np.load(cli.folder / "a.npy") * (np.arange(96) >= 48)[:, None])
    report = cli.json("compare", "preset:beads", "a.npy", *scan, code=1)
    assert ids(report) == (["shape"] * len(gone) or ["unwritten"])
    assert not gone or sorted(cause["value"] for cause in report["causes"]) == gone


def test_a_stack_of_zeros_is_unwritten(cli, scene, right):
    [cause] = compare(cli, scene, right * 0)["causes"]
    assert (cause["id"], cause["value"]) == ("unwritten", right.size)


def test_noise_alone_is_unexplained(cli, searching, scene, right):
    assert ids(compare(cli, scene, np.random.default_rng(0).normal(size=right.shape))) == ["unexplained"]


def test_a_scene_with_photons_accepts_its_own_noise_or_none(cli, searching, scene, right):
    noisy = {**scene, "exposure": {"photons": 10_000}}
    assert compare(cli, noisy, right, code=0)["passed"]
    cli("project", "scene.json", "-o", "own.npy")
    assert cli.json("compare", "scene.json", "own.npy")["passed"]
    assert ids(cli.json("compare", "scene.json", "own.npy", "--set", "exposure.seed=2", code=1)) == ["noise"]


def test_a_list_of_poses_is_turned_about_the_axis(cli, searching, scene):
    scanner = scene["scanner"]
    angles = np.radians(scanner["trajectory"]["start_deg"] + np.linspace(0, 360, scanner["trajectory"]["views"], False))
    poses = [{"source_mm": [scanner["source_to_axis_mm"] * c, scanner["source_to_axis_mm"] * s, 0],
              "detector_center_mm": [-scanner["axis_to_detector_mm"] * c, -scanner["axis_to_detector_mm"] * s, 0],
              "right": [-s, c, 0], "up": [0, 0, 1]} for c, s in zip(np.cos(angles), np.sin(angles), strict=True)]
    posed = {**scene, "scanner": {**scanner, "trajectory": {"poses": poses}}}
    report = compare(cli, posed, project(scene, {"reversed-turn": True, "start-angle": -33}))
    assert ids(report) == ["reversed-turn", "start-angle"]
    assert report["causes"][1]["value"] == -33


def test_a_headerless_stack_may_be_transposed(cli, searching, scene):
    (cli.folder / "scene.json").write_text(json.dumps(scene))
    project(scene, {"transposed": True})[1::2].tofile(cli.folder / "a.raw")
    result = cli("compare", "scene.json", "a.raw", "--views", "1::2", code=1)
    assert [line.split(":")[0] for line in result.stdout.splitlines()[:2]] == ["Failed", "transposed"]


def test_a_metaimage_may_be_transposed_along_with_its_header(cli, searching, scene, right):
    width, height = scene["scanner"]["detector"]["cell_mm"]
    views, rows, columns = right.shape
    header = (f"NDims = 3\nDimSize = {rows} {columns} {views}\nElementSpacing = {height} {width} 1\n"
              f"Offset = {height * (1 - rows) / 2} {width * (1 - columns) / 2} 0\n"
              "ElementType = MET_FLOAT\nElementDataFile = LOCAL\n")
    (cli.folder / "scene.json").write_text(json.dumps(scene))
    (cli.folder / "a.mha").write_bytes(header.encode() + right.transpose(0, 2, 1)[:, ::-1].tobytes())
    assert ids(cli.json("compare", "scene.json", "a.mha", code=1)) == ["transposed"]


def test_the_difference_is_theirs_minus_ours(cli, scene, right):
    stack = right.copy()
    stack[1, 5, 7] += 3
    report = compare(cli, scene, stack, "-o", "d.npy")
    assert report["files"] == ["d.npy"]
    assert report["max_error"] == pytest.approx(3, abs=1e-3)
    assert report["rms_error"] == pytest.approx(3 / np.sqrt(right.size), rel=1e-3)
    np.testing.assert_allclose(np.load(cli.folder / "d.npy"), stack - right, atol=1e-4 * right.max())

    command = ["compare", "scene.json", "theirs.npy", "-o"]
    assert "--force" in cli(*command, "d.npy", code=2).stderr
    cli(*command, "d.npy", "--force", code=1)
    assert "being read" in cli(*command, "./theirs.npy", "--force", code=2).stderr
    assert "share of the peak" in cli(*command[:3], "--tolerance", 0, code=2).stderr


def test_faint_intensities_are_not_taken_for_a_negative_scale(cli, searching):
    assert "transmission" in ids(check_diagnosis(cli, *random_case(230, 5)))


@pytest.mark.parametrize("seed", [205, 264])
def test_an_axis_offset_is_not_told_as_a_start_and_a_shift(cli, searching, seed):
    assert "axis-offset" in ids(check_diagnosis(cli, *random_case(seed, 3)))
