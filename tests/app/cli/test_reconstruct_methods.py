"""Helices, lists of poses, the iterative methods and thick slices, against chords worked out in NumPy."""

import json

import numpy as np
import pytest
from exchange_support import read_metaimage, setting
from reconstruct_support import places, refusal_of, saved, volume_of

BALLS = [(1, np.array([2.0, -1, 0]), 38), (0.5, np.array([14.0, -9, 4]), 11), (-0.6, np.array([-15.0, 10, -5]), 9)]
COLUMNS, ROWS, CELL = 64, 24, 2.4
GRID = ["--size", "32,32,6", "--voxel", 2.6]


def vectors(angles_deg, heights=0, flex=0):
    """Each view's source, detector's centre, right and up."""
    angle = np.radians(angles_deg)[:, None]
    out = np.hstack([np.cos(angle), np.sin(angle), 0 * angle])
    side, up = np.cross([0, 0, 1], out), np.array([0, 0, 1]) + 0 * out
    rise = np.reshape(heights, (-1, 1)) * up
    roll = flex * 0.01 * np.sin(3 * angle)
    source = (300 + 3 * flex * np.cos(2 * angle)) * out + rise + flex * np.sin(angle) * up
    center = -150 * out + rise + flex * (3 * np.sin(2 * angle) * side + np.cos(angle) * up)
    return np.stack([source, center, side + roll * up, up - roll * side], 1)


def chords_of(poses, rows=ROWS):
    source, center, right, up = np.moveaxis(poses, 1, 0)[:, :, None, None]
    across = (np.arange(COLUMNS)[:, None] - (COLUMNS - 1) / 2) * CELL
    down = (np.arange(rows)[:, None, None] - (rows - 1) / 2) * CELL
    total = 0
    for step in np.array([-1, 0, 1]) * CELL / 3:
        rays = center + (across + step) * right - down * up - source
        rays /= np.linalg.norm(rays, axis=-1, keepdims=True)
        for density, middle, radius in BALLS:
            miss = np.linalg.norm(np.cross(middle - source, rays), axis=-1)
            total = total + 2 / 3 * density * np.sqrt(np.maximum(radius**2 - miss**2, 0))
    return total


def scan_of(cli, trajectory, rows=ROWS, **scanner):
    if isinstance(trajectory, np.ndarray):
        keys = ["source_mm", "detector_center_mm", "right", "up"]
        trajectory = {"poses": [dict(zip(keys, pose, strict=True)) for pose in trajectory.tolist()]}
    detector = {"columns": COLUMNS, "rows": rows, "cell_mm": [CELL, CELL], "subsamples": 2}
    scanner = {
        "source_to_axis_mm": 300,
        "axis_to_detector_mm": 150,
        "detector": detector,
        "trajectory": trajectory,
        **scanner,
    }
    shapes = [{"density": d, "center_mm": list(center), "half_axes_mm": [r] * 3} for d, center, r in BALLS]
    scene = {"format": "phantomscope-scene", "version": 1, "phantom": {"shapes": shapes}, "scanner": scanner}
    (cli.folder / "scan.json").write_text(json.dumps(scene))
    return "scan.json"


def error_of(volume, voxel=2.6):
    """The rms inside the body, away from every surface."""
    gaps = [np.linalg.norm(places(volume, voxel) - center, axis=-1) - radius for _, center, radius in BALLS]
    truth = sum(ball[0] * (gap < 0) for ball, gap in zip(BALLS, gaps, strict=True))
    return np.sqrt(np.mean((volume - truth)[(gaps[0] < 0) & (np.min(np.abs(gaps), 0) > 6)] ** 2))


def reconstructed(cli, *flags):
    report = cli.json("reconstruct", *flags, "-o", "v.npy", "--force")
    return report, np.load(cli.folder / "v.npy")


STEPS = np.arange(240)
HELICES = {
    "rising": ({"views": 240, "arc_deg": 960, "pitch_mm": 36, "start_z_mm": -48}, 4 * STEPS, 0.4 * STEPS - 48),
    "backward": ({"views": 240, "arc_deg": -960, "pitch_mm": 24, "start_z_mm": 32}, -4 * STEPS, 32 - STEPS / 3.75),
    "two passes": (
        {"views": 240, "arc_deg": 900, "pitch_mm": 80, "start_z_mm": -50, "passes": 2},
        3.75 * STEPS,
        STEPS % 120 / 1.2 - 50,
    ),
}


@pytest.mark.parametrize("name", HELICES)
def test_a_helix_comes_back_by_filtered_backprojection(cli, backend, name):
    trajectory, angles, heights = HELICES[name]
    stack = saved(cli, chords_of(vectors(angles, heights)))
    report, volume = reconstructed(cli, scan_of(cli, trajectory), "--projections", stack, *GRID, *backend)
    assert (report["method"], report["incomplete"], report["residual"]) == ("fbp", False, None)
    assert error_of(volume) < 0.01


def test_a_parallel_helix_comes_back(cli, backend):
    scan = scan_of(cli, HELICES["rising"][0], beam="parallel")
    assert error_of(volume_of(cli, scan, *GRID, *backend)) < 0.01


@pytest.mark.parametrize("poses", [vectors(3.0 * STEPS[:120], flex=1), vectors(4 * STEPS, 0.4 * STEPS - 48, flex=0.4)])
def test_a_scanner_that_flexes_is_backprojected_through_its_poses(cli, backend, poses):
    report, volume = reconstructed(
        cli, scan_of(cli, poses), "--projections", saved(cli, chords_of(poses)), *GRID, *backend
    )
    assert report["method"] == "fbp"
    assert error_of(volume) < 0.01


def test_a_tilted_detector_is_as_sharp_as_an_upright_one(cli, backend):
    scan = [scan_of(cli, {"views": 90}), "--size", "56,56,1", "--voxel", 1.5]
    cli("voxelize", *scan, "--samples", 4, "-o", "truth.npy")
    tilts = [[], setting("scanner.detector.rotation_deg", [8, -6, 3])]
    upright, tilted = (
        np.std(volume_of(cli, *scan, *tilt, *backend) - np.load(cli.folder / "truth.npy")) for tilt in tilts
    )
    assert tilted < 1.15 * upright


@pytest.mark.parametrize("name", ["about x", "saddle"])
def test_any_other_scan_comes_back_by_sart(cli, backend, searching, name):
    angles = 6.0 * STEPS[:60]
    poses = (
        np.roll(vectors(angles), 1, -1) if name == "about x" else vectors(angles, 20 * np.sin(np.radians(2 * angles)))
    )
    flags = [scan_of(cli, poses, rows=56), "--projections", saved(cli, chords_of(poses, 56)), *GRID, *backend]
    assert "--method sart" in refusal_of(cli, *flags, "--method", "fbp")
    report, volume = reconstructed(cli, *flags)
    assert (report["method"], report["iterations"], report["incomplete"]) == ("sart", 10, False)
    assert error_of(volume) < 0.03


def test_an_offset_helix_that_repeats_its_angles_is_complete(cli):
    scan = scan_of(cli, {"views": 40, "arc_deg": 720, "pitch_mm": 8, "start_z_mm": -8})
    offset = setting("scanner.detector.offset_mm", [40, 0])
    report, volume = reconstructed(cli, scan, *offset, "--size", "16,16,2", "--voxel", 5, "--iterations", 3)
    assert (report["method"], report["incomplete"]) == ("sart", False)
    assert error_of(volume, 5) < 0.1


def test_total_variation_recovers_few_views_at_any_scale(cli, backend, searching):
    stack = chords_of(vectors(24.0 * STEPS[:15]))
    flags = [scan_of(cli, {"views": 15}), *GRID, *backend, "--projections"]
    assert error_of(volume_of(cli, *flags, saved(cli, stack))) > 0.02
    report, volume = reconstructed(cli, *flags, "p.npy", "--method", "tv")
    assert error_of(volume) < 0.005
    faint, scaled = reconstructed(cli, *flags, saved(cli, stack / 50), "--method", "tv")
    assert faint["tv_weight"] == pytest.approx(report["tv_weight"] / 50, rel=1e-3)
    np.testing.assert_allclose(50 * scaled, volume, atol=2e-3)


def test_a_small_part_is_what_the_whole_volume_has_there(cli, backend):
    flags = [scan_of(cli, {"views": 20}), "--voxel", 3, "--method", "sart", "--iterations", 2, *backend]
    whole = volume_of(cli, *flags, "--size", "30,30,1")
    cli("reconstruct", *flags, "--size", "4,6,1", "--center", "15,-9,0", "-o", "part.mha")
    part = read_metaimage(cli.folder / "part.mha")[0]
    np.testing.assert_allclose(part, whole[:, 9:15, 18:22].transpose(2, 0, 1), atol=0.01)


def test_many_iterations_on_noise_do_not_blow_up(cli, backend, searching):
    noisy = [scan_of(cli, {"views": 12}, rows=4), *setting("exposure.photons", 20000), *backend]
    runs = [
        reconstructed(cli, *noisy, "--size", "20,20,1", "--voxel", 4, "--method", "sart", "--iterations", n)
        for n in (2, 400)
    ]
    assert runs[1][0]["residual"] < runs[0][0]["residual"]
    assert np.abs(runs[1][1]).max() < 3


def test_missing_directions_name_the_iterative_methods_which_then_run(cli):
    steep = {"views": 40, "arc_deg": 360, "pitch_mm": 200, "start_z_mm": -100}
    for trajectory in [{"views": 20, "arc_deg": 120}, steep]:
        flags = [scan_of(cli, trajectory), "--size", "16,16,2", "--voxel", 5]
        for method in ["auto", "fbp"]:
            assert "--method tv" in refusal_of(cli, *flags, "--method", method)
        report, volume = reconstructed(cli, *flags, "--method", "tv", "--iterations", 2)
        assert report["incomplete"] and "wedge" in report["notes"][0]
        assert volume[:, 6:10, 6:10].mean() > 0.5


@pytest.mark.parametrize(
    "flags, words",
    [
        (["--iterations", 3], "no effect"),
        (["--method", "sart", "--tv-weight", 1], "no effect"),
        (["--method", "tv", "--filter", "hann"], "no effect"),
        (["--method", "sart", "--iterations", 0], "from 1"),
        (["--method", "tv", "--tv-weight", -1], "from 0"),
        (["--slice", 0], "the slice must"),
    ],
)
def test_a_flag_that_does_not_fit_is_refused(cli, flags, words):
    assert words in refusal_of(cli, scan_of(cli, {"views": 20}), *GRID, *flags)


@pytest.mark.parametrize(
    "command", [["voxelize"], ["reconstruct"], ["reconstruct", "--method", "sart", "--iterations", 1]]
)
def test_a_thick_slice_is_the_mean_over_its_height(cli, backend, command):
    flags = [*command, scan_of(cli, {"views": 20}), *backend]
    thin = 0.5 if command == ["voxelize"] else 1.6
    cli(*flags, "--size", f"20,20,{round(24 / thin)}", "--voxel", thin, "--center", "12,-8,0", "-o", "thin.npy")
    report = cli.json(*flags, "--size", "20,20,3", "--voxel", thin, "--slice", 8, "--center", "12,-8,0", "-o", "a.mha")
    assert (report["voxel_mm"], report["slice_mm"]) == (thin, 8)
    assert f"ElementSpacing = {thin} 8 {thin}".encode() in (cli.folder / "a.mha").read_bytes()
    means = np.load(cli.folder / "thin.npy").reshape(3, -1, 20, 20).mean(1)
    np.testing.assert_allclose(read_metaimage(cli.folder / "a.mha")[0], means.transpose(2, 0, 1), atol=0.02)
