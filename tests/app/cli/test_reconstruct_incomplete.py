"""`reconstruct` refuses data that cannot determine the volume, unless --allow-incomplete asks for the artefact."""

import numpy as np
import pytest

from exchange_support import setting
from reconstruct_support import CENTER, chords, refusal_of, saved, scene

BALL_IN_BODY = [(1, CENTER, 6), (0.5, [0, 0, 0], 58)]
SLAB = ["--size", "9,9,1"]


def angles(*sweeps):
    return {"trajectory": {"angles_deg": [angle for sweep in sweeps for angle in range(*sweep, 2)]}}


def assert_refused_unless_allowed(cli, cause, *args):
    message = refusal_of(cli, *args)
    assert cause in message and "--allow-incomplete" in message
    report = cli.json("reconstruct", *args, "--allow-incomplete", "-o", "v.npy", "--force")
    assert report["incomplete"] and any(cause in note for note in report["notes"])


@pytest.mark.parametrize(
    "scan, cause",
    [
        ({"trajectory": {"arc_deg": 180}}, "the scan covers 180°, and this object needs 185."),
        ({"trajectory": {"arc_deg": 90, "views": 6}}, "a wedge of directions is missing"),
        ({"beam": "parallel", "trajectory": {"arc_deg": 170}}, "covers 170°, and this object needs 180°"),
        (angles((0, 60), (180, 240)), "a wedge of 120° of directions is missing"),
        (angles((0, 150), (180, 330)), "a wedge of 30° of directions is missing"),
        ({"beam": "parallel", **angles((0, 70), (100, 180))}, "a wedge of 30° of directions is missing"),
        ({"trajectory": {"arc_deg": 0}}, "from one angle"),
        ({"trajectory": {"views": 2}}, "from one angle or its opposite"),
        ({"trajectory": {"arc_deg": 220}, "detector": {"offset_mm": [60, 0]}}, "needs a full turn"),
        ({"body": 1, "detector": {"columns": 60}}, "cut off sideways"),
        ({"body": 1, "detector": {"columns": 116}}, "cut off sideways"),
        ({"body": 1, "detector": {"columns": 60, "offset_mm": [20, 0]}}, "cut off sideways"),
        ({"body": 1, "detector": {"columns": 48, "rows": 90, "rotation_deg": [0, 0, 90]}}, "cut off sideways"),
        (
            {"body": 1, "detector": {"columns": 124, "offset_mm": [6, 0]}, "trajectory": {"arc_deg": 220}},
            "cut off sideways",
        ),
        (
            {"body": 1, "trajectory": {"start_z_mm": 80}},
            "no voxel lies in the beam, which covers z = 56.59 to 103.4 mm",
        ),
    ],
)
def test_a_scan_that_misses_lines_is_refused_whether_simulated_or_read(cli, scan, cause):
    assert_refused_unless_allowed(cli, cause, *scene(**scan), *SLAB)
    cli("project", *scene(**scan), "-o", "p.npy")
    assert_refused_unless_allowed(
        cli, cause, *scene(**scan), *setting("phantom.shapes", []), "--projections", "p.npy", *SLAB
    )


@pytest.mark.parametrize(
    "scan",
    [
        {"trajectory": {"views": 3}},
        {"trajectory": {"views": 8}},
        {"beam": "parallel", "trajectory": {"views": 6, "arc_deg": 180}},
        {"trajectory": {"angles_deg": [45 * view + shift for view in range(8) for shift in (0, 0.1, 0.2)]}},
        {"trajectory": {"angles_deg": (137.50776 * np.arange(21)).tolist()}},
        {"trajectory": {"angles_deg": np.random.default_rng(0).uniform(0, 360, 120).tolist()}},
        {"trajectory": {"arc_deg": 186}},
    ],
    ids=["3 views", "8 views", "parallel", "repeats", "golden angle", "random", "enough for a small object"],
)
def test_few_or_uneven_views_that_see_every_direction_need_no_flag(cli, scan):
    cli("project", *scene(**scan), "-o", "p.npy")
    for stack in [[], ["--projections", "p.npy"]]:
        assert cli.json("reconstruct", *scene(**scan), *SLAB, *stack, "-o", "v.npy", "--force")["notes"] == []


def test_only_the_rows_that_the_volume_needs_must_be_whole(cli):
    arm = {"name": "Arm", "density": 1, "half_axes_mm": [130, 9, 4], "center_mm": [0, 0, 16]}
    shoulder = setting("phantom.shapes", [{"density": 1, "half_axes_mm": [20, 20, 30]}, arm])
    scan = [*scene(trajectory={"views": 20}), *shoulder]
    cli("project", *scan, "-o", "p.npy")
    for stack, cause in [([], '"Arm" reaches past'), (["--projections", "p.npy"], "cut off sideways")]:
        assert not cli.json("reconstruct", *scan, *stack, *SLAB, "-o", "v.npy", "--force")["incomplete"]
        assert cause in refusal_of(cli, *scan, *stack, *SLAB, "--center", "0,0,16")


@pytest.mark.parametrize("noise", [0, 0.5])
def test_truncation_shows_through_noise_and_padding(cli, noise):
    stack = chords(BALL_IN_BODY, columns=90)
    stack += np.random.default_rng(0).normal(0, noise, stack.shape)
    for padding in [0, 20, 70]:
        padded = saved(cli, np.pad(stack, [(0, 0), (0, 0), (padding, padding)]))
        assert_refused_unless_allowed(
            cli, "cut off sideways", *scene(detector={"columns": 90 + 2 * padding}), "--projections", padded, *SLAB
        )


@pytest.mark.parametrize("empty", [np.s_[:70], np.s_[-60:], np.r_[:65, -65:0]], ids=["left", "right", "both"])
def test_a_wide_empty_border_that_cuts_the_shadow_is_refused(cli, empty):
    stack = chords(BALL_IN_BODY)
    stack[:, :, empty] = 0
    assert_refused_unless_allowed(cli, "ends in a step", *scene(), "--projections", saved(cli, stack), *SLAB)


@pytest.mark.parametrize(
    "shapes",
    [
        [("box", 1, [25, 25, 40])],
        [("box", 1, [25, 0.5, 40])],
        [("cylinder", 1, [25, 25, 40])],
        [("cylinder", 1, [25, 25, 40]), ("cylinder", -1, [21, 21, 50])],
        [("cylinder", 8, [25, 25, 40]), ("cylinder", -7, [24, 24, 50])],
    ],
    ids=["box", "plate", "rod", "tube", "can"],
)
@pytest.mark.parametrize("trajectory", [{"views": 48}, {"views": 4}, {"views": 288, "arc_deg": 4320}])
def test_a_small_object_with_sharp_sides_is_not_taken_for_cut_off(cli, shapes, trajectory):
    listed = [{"type": kind, "density": density, "half_axes_mm": half} for kind, density, half in shapes]
    scan = [*scene({"rows": 4}, trajectory, beam="parallel"), *setting("phantom.shapes", listed)]
    cli("project", *scan, "-o", "p.npy")
    assert not cli.json("reconstruct", *scan, "--projections", "p.npy", *SLAB, "-o", "v.npy")["incomplete"]


@pytest.mark.parametrize("offset", [0, 100])
@pytest.mark.parametrize(
    "views, level, noise, cause",
    [
        (np.s_[60:120], 0, 0, "60 of the 180 views are blank, between views 60 and 119"),
        (np.s_[::3], 0, 0, "60 of the 180 views are blank"),
        (np.s_[:150], 0, 0, "150 of the 180 views are blank"),
        (np.s_[100:140], 0, 0.5, "40 of the 180 views are blank"),
        (np.s_[77], 0, 0, "view 77 is blank"),
        (np.s_[77], 500, 0, "view 77 is blank"),
        (np.s_[:], 0, 0, "every view is blank"),
    ],
)
def test_blank_views_are_refused(cli, views, level, noise, cause, offset):
    stack = chords(BALL_IN_BODY, offset_mm=offset)
    stack[views] = level
    stack += np.random.default_rng(0).normal(0, noise, stack.shape)
    assert_refused_unless_allowed(
        cli, cause, *scene(detector={"offset_mm": [offset, 0]}), "--projections", saved(cli, stack), *SLAB
    )


@pytest.mark.parametrize("radius", [1, 6])
def test_a_view_that_the_object_has_left_is_not_missing(cli, radius):
    stack = chords([(1, [70, 0, 0], radius)], offset_mm=100)
    assert np.count_nonzero(~stack.any((1, 2))) > 60
    report = cli.json(
        "reconstruct",
        *scene(detector={"offset_mm": [100, 0]}),
        "--projections",
        saved(cli, stack),
        *SLAB,
        "-o",
        "v.npy",
    )
    assert report["notes"] == []


def test_a_volume_beside_the_phantom_is_refused_with_its_place(cli):
    scan = [*scene(center=[0, 0, 300]), *SLAB]
    assert "--center 0,0,300" in refusal_of(cli, *scan)
    assert "no voxel lies in the beam" in refusal_of(cli, *scan, "--center", "0,0,300")
    cli("reconstruct", *scan, "--center", "0,0,300", *setting("scanner.trajectory.start_z_mm", 300), "-o", "v.npy")
    assert np.load(cli.folder / "v.npy")[0, 4, 4] == pytest.approx(1, abs=0.01)


def test_a_note_says_where_the_object_leaves_the_beam(cli):
    scan = scene(body=1, trajectory={"views": 8})
    cli("project", *scan, "-o", "p.npy")
    for stack in [[], ["--projections", "p.npy"]]:
        report = cli.json("reconstruct", *scan, *stack, "--size", 9, "-o", "v.npy", "--force")
        assert not report["incomplete"] and "taller than the beam" in report["notes"][0]
