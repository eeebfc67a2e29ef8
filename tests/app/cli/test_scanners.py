"""Lists of views, noise and notes, through the command line."""
import json

import numpy as np
import pytest


def projected(cli, *args):
    cli("project", *args, "-o", "a.npy", "--force")
    return np.load(cli.folder / "a.npy")


def test_a_list_of_angles_is_those_views_of_the_helix(cli, backend, small):
    beads = ["preset:beads", *small, *backend, "--set", "scanner.trajectory.pitch_mm=40"]
    listed = projected(cli, *beads, "--set", "scanner.trajectory.angles_deg=[0, 270, 45]")
    np.testing.assert_allclose(listed, projected(cli, *beads, "--views", "0:541:90")[[0, 6, 1]], atol=1e-5)
    assert "list of views" in cli("stats", *beads, "--set", "scanner.trajectory.angles_deg=[0]", "--angle", 0,
                                  code=2).stderr


@pytest.mark.parametrize("beam, key, vector", [("cone", "source_mm", [0, 1000, 0]),
                                               ("parallel", "direction", [0, -3, 0])])
def test_a_pose_is_the_same_view_as_its_angle_offset_and_tilt(cli, backend, small, beam, key, vector):
    beads = ["preset:beads", *small, *backend, "--set", f"scanner.beam={beam}"]
    pose = {key: vector, "detector_center_mm": [-12, -230, 7], "right": [0, 0, 2], "up": [1, 0, 0]}
    turned = projected(cli, *beads, "--angle", 90, "--set", "scanner.detector.offset_mm=[12, 7]", "--set",
                       "scanner.detector.rotation_deg=[0, 0, 90]")
    assert turned.max() > 10
    listed = projected(cli, *beads, "--set", f"scanner.trajectory.poses={json.dumps([pose])}")
    np.testing.assert_allclose(listed, turned, atol=1e-5)


def test_a_detector_curved_about_the_source_has_equal_angles(cli, backend):
    row = projected(cli, "preset:head", "--views", 0, *backend, "--set", "scanner.source_to_axis_mm=100", "--set",
                    'phantom.shapes=[{"density": 1, "half_axes_mm": [60, 60, 60]}]', "--set",
                    'scanner.detector={"columns":41,"rows":1,"cell_mm":[10,1],"subsamples":1,"curve_radius_mm":330}')
    miss = 100 * np.sin(np.arange(-20, 21) * 10 / 330)
    np.testing.assert_allclose(row[0, 0], 2 * np.sqrt(60 ** 2 - miss ** 2), rtol=1e-6)


def test_noise_does_not_depend_on_the_batch_or_the_quantity(cli, backend, small):
    noisy = ["preset:head", *small, *backend, "--set", "exposure.photons=5"]
    stack = projected(cli, *noisy, "--views", "0:300")
    np.testing.assert_array_equal(projected(cli, *noisy, "--angle", 145, "--threads", 1)[0], stack[290])
    counts = np.round(5 * projected(cli, *noisy, "--views", 290, "--quantity", "transmission")[0].astype(float))
    assert counts.min() == 0
    np.testing.assert_allclose(stack[290], -np.log(np.maximum(counts, 0.5) / 5) / 0.02, atol=1e-4)


@pytest.mark.parametrize("setting, note", [
    ("scanner.source_to_axis_mm=80", 'in view 180, the source is inside "Skull"'),
    ("scanner.axis_to_detector_mm=80", 'the detector cuts "Skull"'),
    ("scanner.detector.columns=80", 'cut off sideways: "Skull"'),
    ("scanner.detector.rotation_deg=[0, 0, 90]", 'cut off sideways: "Skull"'),
])
def test_notes_go_to_standard_error(cli, small, setting, note):
    scan = ["stats", "preset:head", "--views", "0:181:90", "--backend", "cpu", *small]
    assert cli(*scan).stderr == ""
    assert note in cli(*scan, "--set", setting).stderr
