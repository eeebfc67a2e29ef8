"""`calibrate` recovers the scanner that NumPy projected with."""
import copy
import json

import numpy as np
import pytest

from planted_mistakes import ATTENUATION, ids, project, random_scene

TRUTH = {"scanner.source_to_axis_mm": 310, "scanner.axis_to_detector_mm": 190, "scanner.detector.offset_mm.0": 7,
         "scanner.detector.offset_mm.1": -5, "scanner.detector.rotation_deg.0": 3,
         "scanner.detector.rotation_deg.1": -3, "scanner.detector.rotation_deg.2": 3,
         "scanner.trajectory.start_deg": 3, "scanner.trajectory.start_z_mm": 0}


def bead_scene(views=16, side=96):
    turns = np.linspace(0, 3.6 * np.pi, 10)
    shapes = [{"type": "ellipsoid", "density": 3, "center_mm": [45 * np.cos(turn), 45 * np.sin(turn), 9 * index - 40],
               "half_axes_mm": [4 + 0.4 * index] * 3, "rotation_deg": [0, 0, 0]} for index, turn in enumerate(turns)]
    detector = {"columns": side, "rows": side, "cell_mm": [220 / side] * 2, "subsamples": 2, "offset_mm": [0, 0],
                "curve_radius_mm": 0}
    return {"format": "phantomscope-scene", "version": 1, "phantom": {"shapes": shapes},
            "scanner": {"beam": "cone", "source_to_axis_mm": 300, "axis_to_detector_mm": 200, "detector": detector,
                        "trajectory": {"views": views, "start_deg": 0}}}


def misaligned(scene):
    other = copy.deepcopy(scene)
    other["scanner"].update(source_to_axis_mm=310, axis_to_detector_mm=190)
    other["scanner"]["detector"].update(offset_mm=[7, -5], rotation_deg=[3, -3, 3])
    other["scanner"]["trajectory"]["start_deg"] = 3
    return other


def calibrate(cli, scene, stack, *flags, code=0):
    (cli.folder / "scene.json").write_text(json.dumps(scene))
    np.save(cli.folder / "theirs.npy", stack)
    command = ["calibrate", "scene.json", "theirs.npy", "-o", "fitted.json", "--threads", 1, *flags]
    return cli.json(*command) if code == 0 else cli(*command, code=code).stderr


def share_left(cli, scene, clean):
    """The error of the fitted scene against the stack without noise, as a share of the given scene's."""
    cli("project", "fitted.json", "-o", "fitted.npy", "--force")
    return np.linalg.norm(np.load(cli.folder / "fitted.npy") - clean) / np.linalg.norm(project(scene, {}) - clean)


def fitted(cli):
    return json.loads((cli.folder / "fitted.json").read_text())


def test_noisy_counts_of_beads_give_the_scanner_within_its_uncertainty(cli, searching):
    scene = bead_scene()
    clean = project(misaligned(scene), {})
    counts = np.random.default_rng(1).poisson(1e5 * np.exp(-ATTENUATION * clean)).astype("f4") + 50
    report = calibrate(cli, scene, counts, "--input", "counts", "--flat", 100_050, "--dark", 50)
    assert share_left(cli, scene, clean) < 0.002
    assert {value["field"] for value in report["values"]} == set(TRUTH) and report["undetermined"] == []
    deviations = [(value["value"] - TRUTH[value["field"]]) / value["uncertainty"] for value in report["values"]]
    assert 0.3 < np.sqrt(np.mean(np.square(deviations))) < 2
    assert ids(report) == ["noise"] and report["files"] == ["fitted.json"]
    trajectory = fitted(cli)["scanner"]["trajectory"]
    assert (trajectory["arc_deg"], trajectory["pitch_mm"], "poses" in trajectory) == (360, 0, False)


@pytest.mark.parametrize("scanner, planted", [
    ("circle", {"axis-offset": 4, "reversed-turn": True, "phantom-shift": (3, -2, 5)}),
    ("offset", {"flip-rows": True, "start-angle": -90, "detector-roll": 1}),
    ("circle", {"phantom-axes": np.eye(3)[[1, 0, 2]], "detector-shift": (1, 2)}),
    ("helix", {"pitch": 46, "start-angle": 40, "detector-tilt": (2, 1)}),
    ("angles", {"distances": "too far", "arc": ("times", 0.9)}),
    ("parallel", {"size-scale": ("cells", 1.1), "detector-shift": (1.5, -2), "detector-roll": 2}),
    ("curved", {"detector-shift": (3, 0), "start-angle": -90}),
])
def test_the_fitted_scene_gives_the_stack(cli, searching, scanner, planted):
    scene = random_scene(np.random.default_rng(2), scanner, columns=48, rows=40)
    stack = project(scene, planted)
    assert calibrate(cli, scene, stack)["causes"] == []
    assert share_left(cli, scene, stack) < 1e-3
    assert not fitted(cli)["scanner"]["trajectory"].get("poses")


def test_a_pose_for_each_view_follows_a_wobble(cli, searching):
    scene = bead_scene(8, 64)
    stack = project(misaligned(scene), {"wobble": np.random.default_rng(3).normal(0, 0.7, (8, 3))})
    assert "wobble" in ids(calibrate(cli, scene, stack))
    calibrate(cli, scene, stack, "--per-view", "--force")
    assert len(fitted(cli)["scanner"]["trajectory"]["poses"]) == 8
    assert share_left(cli, scene, stack) < 0.002
    assert "whole scan" in calibrate(cli, scene, stack[::2], "--per-view", "--force", "--views", "::2", code=2)


def test_a_centred_ball_leaves_the_angles_undetermined(cli, searching):
    scene = bead_scene(6, 48)
    scene["phantom"]["shapes"] = [{**scene["phantom"]["shapes"][0], "center_mm": [0, 0, 0], "half_axes_mm": [40] * 3}]
    stack = project(scene, {"detector-shift": (2, 0), "start-angle": 20}, 100_000)
    report = calibrate(cli, scene, stack)
    assert "scanner.trajectory.start_deg" in report["undetermined"]
    assert fitted(cli)["scanner"]["trajectory"]["start_deg"] == 0
    assert "cannot determine" in cli("calibrate", "scene.json", "theirs.npy").stdout


def test_what_no_scanner_gives_is_refused_and_nothing_is_written(cli, searching):
    scene = bead_scene(6, 48)
    right = project(scene, {})
    assert "transposed" in calibrate(cli, scene, right.transpose(0, 2, 1), code=2)
    assert "--input counts" in calibrate(cli, scene, np.exp(-ATTENUATION * right), code=2)
    assert "shows nothing" in calibrate(cli, scene, 0 * right, code=2)
    other = {**scene, "phantom": random_scene(np.random.default_rng(1))["phantom"]}
    assert "no scanner was found" in calibrate(cli, scene, project(other, {}), code=2)
    assert "fitted.json" not in cli.files()


def test_no_file_is_replaced_unasked(cli):
    scene = bead_scene(3, 16)
    (cli.folder / "fitted.json").write_text("mine")
    assert "--force" in calibrate(cli, scene, project(scene, {}), code=2)
    command = ["calibrate", "scene.json", "theirs.npy", "--force", "-o"]
    assert "being read" in cli(*command, "scene.json", code=2).stderr
    assert ".json" in cli(*command, "fitted.xml", code=2).stderr
    assert (cli.folder / "fitted.json").read_text() == "mine"
