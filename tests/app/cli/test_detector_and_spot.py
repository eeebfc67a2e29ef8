"""The focal spot, electronic noise, uneven gains and dead cells."""
import json

import numpy as np
import pytest

from exchange_support import setting

MU = 0.02


def write_scene(cli, scanner=(), exposure=(), shapes=None, name="scene.json"):
    ball = [{"density": 1, "half_axes_mm": [30, 30, 30], "center_mm": [5, -8, 3]}]
    detector = {"columns": 96, "rows": 80, "cell_mm": [2, 2], "subsamples": 2}
    (cli.folder / name).write_text(json.dumps({
        "format": "phantomscope-scene", "version": 1, "phantom": {"shapes": ball if shapes is None else shapes},
        "scanner": {"source_to_axis_mm": 300, "axis_to_detector_mm": 300, "detector": detector,
                    "trajectory": {"views": 8}, **dict(scanner)},
        "exposure": dict(exposure)}))
    return name


def project(cli, *flags):
    cli("project", "scene.json", "-o", "a.npy", "--force", *flags)
    return np.load(cli.folder / "a.npy").astype(float)


def ball_from(source):
    """View 0 of the ball, from the chord of a sphere."""
    along = (np.arange(192) + 0.5) - 96
    up = 80 - (np.arange(160) + 0.5)
    rays = np.stack(np.broadcast_arrays(-300.0, along, up[:, None]), -1) - source
    miss = np.linalg.norm(np.cross(np.subtract([5, -8, 3], source), rays), axis=-1) / np.linalg.norm(rays, axis=-1)
    return (2 * np.sqrt(np.maximum(900 - miss ** 2, 0))).reshape(80, 2, 96, 2).mean((1, 3))


@pytest.mark.parametrize("precision, bound", [("single", 1e-4), ("double", 1e-9)])
@pytest.mark.parametrize("spot, samples", [([9, 4], 3), ([0, 6], 2), ([5, 5], 1)])
def test_a_cell_is_the_mean_over_the_focal_spot(cli, backend, precision, bound, spot, samples):
    write_scene(cli, {"focal_spot_mm": spot, "focal_samples": samples})
    steps = (np.arange(samples) + 0.5) / samples - 0.5
    expected = np.mean([ball_from(np.array([300, a * spot[0], b * spot[1]])) for a in steps for b in steps], 0)
    stack = project(cli, *backend, "--precision", precision)
    assert np.abs(stack[0] - expected).max() < bound * 60 + 4e-6
    assert (stack[0][expected == 0] == 0).all()
    np.testing.assert_array_equal(project(cli, *backend, "--precision", precision, "--views", "3:4")[0], stack[3])


def test_gains_and_dead_cells_hold_for_the_whole_scan(cli, backend):
    write_scene(cli)
    clean = project(cli, *backend, "--quantity", "transmission")
    write_scene(cli, exposure={"gain_spread": 0.05, "dead_cells": 0.02})
    gains = project(cli, *backend, "--quantity", "transmission") / clean
    np.testing.assert_allclose(gains, np.broadcast_to(gains[0], gains.shape), rtol=1e-6)
    dead = gains[0] == 0
    assert dead.mean() == pytest.approx(0.02, abs=0.006)
    live = (gains[0][~dead] - 1) / 0.05
    assert (live.mean(), live.std(), (live ** 4).mean()) == pytest.approx((0, 1, 3), abs=0.25)
    assert live.std() == pytest.approx(1, abs=0.03)

    integrals = project(cli, *backend)
    np.testing.assert_allclose(np.exp(-MU * integrals), np.where(dead, 1e-6, gains * clean), rtol=1e-5)
    other = project(cli, *backend, "--quantity", "transmission", *setting("exposure.seed", 2))
    assert ((other[0] == 0) & dead).sum() < 15


def test_electronic_noise_adds_its_variance_to_the_count(cli, backend):
    write_scene(cli, exposure={"photons": 400, "electronic_noise": 30}, shapes=[])
    counts = 400 * project(cli, *backend, "--quantity", "transmission")
    assert counts.mean() == pytest.approx(400, abs=0.6)
    assert counts.var() == pytest.approx(400 + 30 ** 2, rel=0.025)
    assert abs(np.corrcoef(counts[0].ravel(), counts[1].ravel())[0, 1]) < 0.05


def test_dead_cells_do_not_set_the_grey_window(cli, backend):
    write_scene(cli, exposure={"dead_cells": 0.01})
    report = cli.json("project", "scene.json", "--views", "0:1", "-o", "a.png", *backend)
    assert report["grey_window"] == pytest.approx([0, 60], abs=0.1)


def test_no_setting_gives_a_cell_that_is_not_finite(cli):
    for photons in (0, 0.1, 1e12):
        write_scene(cli, exposure={"photons": photons, "electronic_noise": 1e12, "gain_spread": 1, "dead_cells": 0.5})
        assert np.isfinite(project(cli)).all() and np.isfinite(project(cli, "--quantity", "transmission")).all()


def test_an_uneven_gain_makes_rings(cli):
    """Over a full circle, the error depends on the radius alone."""
    scanner = {"trajectory": {"views": 360}, "detector": {"columns": 96, "rows": 1, "cell_mm": [2, 2]}}
    slices = []
    for exposure in ({}, {"gain_spread": 0.02}):
        write_scene(cli, scanner, exposure)
        cli("reconstruct", "scene.json", "--size", "65,65,1", "--voxel", 1, "-o", "v.npy", "--force")
        slices.append(np.load(cli.folder / "v.npy")[0])
    rings = slices[1] - slices[0]
    assert rings.std() > 0.02
    np.testing.assert_allclose(rings, np.rot90(rings), atol=0.02 * rings.std())


def test_dead_cells_are_not_counted_as_starved(cli):
    write_scene(cli, {"trajectory": {"views": 90}}, {"photons": 1e5, "dead_cells": 0.05})
    assert cli.json("reconstruct", "scene.json", "--size", 16, "-o", "v.npy")["starved_cells"] == 0


@pytest.mark.parametrize("exposure", [
    {"dead_cells": 0.002},
    {"gain_spread": 0.01},
    {"photons": 1e4, "electronic_noise": 20, "gain_spread": 0.01, "dead_cells": 0.01},
])
def test_compare_holds_a_stack_to_the_scenes_own_detector(cli, backend, exposure):
    write_scene(cli, {"focal_spot_mm": [4, 4], "focal_samples": 2}, exposure)
    project(cli, "--backend", "cpu", "--precision", "double")
    report = cli.json("compare", "scene.json", "a.npy", *backend)
    assert report["passed"] and report["peak"] < 70


def test_compare_sees_a_missing_focal_spot(cli, searching):
    write_scene(cli)
    project(cli)
    write_scene(cli, {"focal_spot_mm": [6, 6], "focal_samples": 2})
    assert not cli.json("compare", "scene.json", "a.npy", code=1)["passed"]


def test_compare_names_a_mistake_beside_the_scenes_own_noise(cli, searching):
    bead = {"density": 1, "half_axes_mm": [9, 12, 7], "center_mm": [15, 5, 9]}
    write_scene(cli, exposure={"photons": 1e5}, shapes=[bead])
    project(cli, *setting("scanner.detector.offset_mm", [4, 0]))
    causes = cli.json("compare", "scene.json", "a.npy", code=1)["causes"]
    assert [cause["id"] for cause in causes] == ["detector-shift", "noise"]


def test_a_file_has_the_keys_only_where_they_are_set(cli):
    write_scene(cli)
    cli("convert", "scene.json", "-o", "plain.json")
    assert not any(key in (cli.folder / "plain.json").read_text() for key in ("focal", "electronic", "gain", "dead"))
    given = {"photons": 5, "electronic_noise": 2, "gain_spread": 0.1, "dead_cells": 0.25}
    write_scene(cli, {"focal_spot_mm": [0.5, 0.7], "focal_samples": 4}, given)
    cli("convert", "scene.json", "-o", "full.json")
    saved = json.loads((cli.folder / "full.json").read_text())
    assert given.items() <= saved["exposure"].items()
    assert (saved["scanner"]["focal_spot_mm"], saved["scanner"]["focal_samples"]) == ([0.5, 0.7], 4)


@pytest.mark.parametrize("assignments, words", [
    (["exposure.electronic_noise=3"], "set exposure.photons too"),
    (["scanner.focal_samples=5"], "set scanner.focal_spot_mm too"),
    (["scanner.beam=parallel", "scanner.focal_spot_mm=[1,1]"], "on a parallel beam"),
    (["scanner.focal_spot_mm=[-1,1]"], "must be from 0"),
    (["exposure.dead_cells=2"], "must be from 0 to 1"),
])
def test_a_setting_that_cannot_work_is_refused(cli, assignments, words):
    flags = [word for assignment in assignments for word in ("--set", assignment)]
    assert words in cli("stats", write_scene(cli), *flags, code=2).stderr
