"""`reconstruct`: FDK against a known ball, and against the textbook's formula written out in NumPy."""
import json
import os
import subprocess

import numpy as np
import pytest

from exchange_support import read_metaimage, setting
from reconstruct_support import CENTER, GRID, WIDE, assert_ball_comes_back, chords, places, scene, volume_of

SHUFFLED = np.random.default_rng(1).permutation(np.arange(0, 360, 2) + 1.4 * np.sin(np.radians(np.arange(0, 720, 4))))
SCANS = {
    "flat": {},
    "source at 150 mm": WIDE,
    "parallel, half a turn": {"beam": "parallel", "trajectory": {"arc_deg": 180}},
    "parallel, offset": {"beam": "parallel", "detector": {"offset_mm": [-100, 0]}},
    "curved about the source": {**WIDE, "detector": {"curve_radius_mm": 250}},
    "curved otherwise, offset": {**WIDE, "detector": {"curve_radius_mm": 400, "offset_mm": [80.5, 3]}},
    "short scan": {"trajectory": {"arc_deg": 191.3, "start_deg": 250}},
    "short scan backward, source at 150 mm": {**WIDE, "trajectory": {"arc_deg": -232, "start_deg": 40}},
    "offset right": {"detector": {"offset_mm": [100, -4]}},
    "offset left, source at 150 mm": {**WIDE, "detector": {"offset_mm": [-100.3, 0]}},
    "slight offset, short scan": {"detector": {"offset_mm": [3.1, 0]}, "trajectory": {"arc_deg": 220}},
    "tilted": {**WIDE, "detector": {"rotation_deg": [8, -12, 3]}},
    "on its side": {"detector": {"columns": 48, "rows": 200, "rotation_deg": [0, 0, 90]}},
    "more than a turn": {"trajectory": {"arc_deg": 500, "views": 240}},
    "two turns, raised": {"trajectory": {"arc_deg": 720, "views": 360, "start_z_mm": 3}},
    "uneven angles in any order": {"trajectory": {"angles_deg": SHUFFLED.tolist()}},
    "two holes, each seen from opposite": {"trajectory": {"angles_deg": [*range(0, 100, 2), *range(130, 200, 2),
                                                                         *range(240, 360, 2)]}},
    "three sweeps, source at 150 mm": {**WIDE, "trajectory": {"angles_deg": [
        angle for start in (0, 120, 240) for angle in range(start, start + 108, 2)]}},
}


@pytest.mark.parametrize("name", SCANS)
def test_a_ball_comes_back_with_its_density_and_place(cli, backend, name):
    result = cli("reconstruct", *scene(body=0.5, **SCANS[name]), *GRID, *backend, "-o", "v.npy")
    assert result.stderr == ""
    assert_ball_comes_back(np.load(cli.folder / "v.npy"), body=0.5)


@pytest.mark.parametrize("source_mm", [1000, 150])
def test_the_same_on_the_default_detector(cli, backend, source_mm):
    center = np.array([3.3, -2.4, 0.7])
    volume = volume_of(cli, "preset:head", *scene(center=center)[1:3], *setting("scanner.source_to_axis_mm", source_mm),
                       "--views", "::6", "--size", "32,32,24", "--voxel", 0.75, *backend)
    assert_ball_comes_back(volume, center, voxel=0.75)


@pytest.mark.parametrize("name, smoothing", [("ramp", [1]), ("hann", [0.25, 0.5, 0.25]), ("shepp-logan", None)])
def test_it_is_the_textbook_formula(cli, backend, name, smoothing):
    scan = scene(body=0.5, trajectory={"views": 24}, detector={"columns": 300, "cell_mm": [0.8, 1.2]}, **WIDE)
    cli("project", *scan, "-o", "p.npy", "--backend", "cpu")
    volume = volume_of(cli, *scan, "--size", "41,33,5", "--voxel", 2, "--filter", name, *backend)

    u, v = (np.arange(300) - 149.5) * 0.8, (23.5 - np.arange(48)[:, None]) * 1.2
    n = np.arange(-400, 401)
    ramp = np.where(n == 0, 0.25, -(n % 2) / (np.pi * np.maximum(abs(n), 1)) ** 2)
    taps = np.convolve(ramp, smoothing, "same") if smoothing else 2 / (np.pi ** 2 * (1 - 4 * n ** 2))
    x, y, z = np.moveaxis(places(volume, 2), -1, 0)
    expected = 0
    for angle, view in zip(np.radians(np.arange(0, 360, 15)), np.load(cli.folder / "p.npy"), strict=True):
        rows = np.array([np.convolve(row, taps / 0.8)[400:700] for row in view * 250 / np.sqrt(250**2 + u**2 + v**2)])
        depth = 150 - x * np.cos(angle) - y * np.sin(angle)
        column, across = np.divmod(149.5 + 250 * (y * np.cos(angle) - x * np.sin(angle)) / depth / 0.8, 1)
        row, down = np.divmod(23.5 - 250 * z / depth / 1.2, 1)
        value = sum(rows[row.astype(int) + j, column.astype(int) + i] * abs(1 - i - across) * abs(1 - j - down)
                    for i in (0, 1) for j in (0, 1))
        expected += np.pi / 24 * 150 * 250 / depth ** 2 * value
    np.testing.assert_allclose(volume, expected, atol=1e-4)


def test_without_a_filter_a_point_gets_the_mean_of_its_line_integrals(cli, backend):
    volume = volume_of(cli, *scene(center=[0, 0, 0]), "--size", 1, "--voxel", 1, "--filter", "none", *backend)
    assert volume.item() == pytest.approx(12, rel=0.02)


def test_a_fan_beam_gives_its_one_slice(cli, backend):
    fan = scene(detector={"rows": 1}, center=[31.3, -22.4, 0])
    volume = volume_of(cli, *fan, "--size", "96,72,1", "--voxel", 1, *backend)
    assert_ball_comes_back(volume, np.array([31.3, -22.4, 0]))
    assert "no voxel lies in the beam" in cli("reconstruct", *fan, "--size", 4, "-o", "w.npy", code=2).stderr


@pytest.mark.parametrize("stack", ["p.npy", "p.mha", "p###.proj"])
def test_a_stack_gives_what_its_scene_gives_noise_and_all(cli, backend, stack):
    scan = [*scene(trajectory={"views": 70}, detector={"offset_mm": [20, 9]}), *setting("exposure.photons", 5000)]
    cli("project", *scan, "-o", stack, *backend)
    grid = ["--size", "30,30,3", "--voxel", 3, *backend]
    own = volume_of(cli, *scan, *grid)
    read = volume_of(cli, *scan, *setting("phantom.shapes", []), "--projections", stack, *grid)
    # The rows that are projected alone round differently, which can change a count by one.
    assert own.std() > 0.03
    np.testing.assert_allclose(read, own, atol=2e-3)


def test_the_result_does_not_depend_on_the_threads(cli):
    one, two = (volume_of(cli, *scene(), "--size", "20,20,5", "--backend", "cpu", "--threads", n) for n in (1, 2))
    assert one.any() and np.array_equal(one, two)


def test_outputs_are_those_of_voxelize(cli, backend):
    scan = [*scene(trajectory={"views": 30}), "--size", "40,30,7", "--voxel", 2.5, *backend]
    report = cli.json("reconstruct", *scan, "-o", "v.mha", "--filter", "HANN")
    assert {key: report[key] for key in ["size", "axes", "filter", "views", "notes", "files"]} == {
        "size": [40, 30, 7], "axes": "rtk", "filter": "hann", "views": 30, "notes": [], "files": ["v.mha"]}
    single = volume_of(cli, *scan, "--filter", "hann")
    np.testing.assert_allclose(read_metaimage(cli.folder / "v.mha")[0], single.transpose(2, 0, 1), atol=1e-5)
    double = volume_of(cli, *scan, "--filter", "hann", "--precision", "double")
    assert double.dtype == np.float64
    np.testing.assert_allclose(double, single, atol=1e-3)


def test_what_no_view_or_only_some_see_is_zero(cli, backend):
    report = cli.json("reconstruct", *scene(body=1, trajectory={"views": 8}), "--size", 24, "-o", "v.npy", *backend)
    volume = np.load(cli.folder / "v.npy")
    points = places(volume, report["voxel_mm"])
    radius = np.hypot(points[..., 0], points[..., 1])
    seen = (radius < report["field_radius_mm"]) & (abs(points[..., 2]) < 28.8 * (1000 - radius) / 1230)
    assert np.array_equal(volume != 0, seen)


def test_the_volume_may_be_centred_anywhere(cli, backend):
    whole = volume_of(cli, *scene(body=0.5, trajectory={"views": 40}), *GRID, *backend)
    part = [*scene(body=0.5, trajectory={"views": 40}), "--size", "10,8,4", "--voxel", 1, "--center", "31,-22,3"]
    np.testing.assert_allclose(volume_of(cli, *part, *backend), whole[9:13, 10:18, 74:84], atol=1e-4)
    cli("reconstruct", *part, *backend, "-o", "v.mha")
    np.testing.assert_allclose(read_metaimage(cli.folder / "v.mha")[0], whole[9:13, 10:18, 74:84].transpose(2, 0, 1),
                               atol=1e-4)


POSE = {"source_mm": [900, 0, 0], "detector_center_mm": [-200, 0, 0], "right": [0, 1, 0], "up": [0, 0, 1]}


@pytest.mark.parametrize("scan, cause", [
    ({"trajectory": {"pitch_mm": 10, "angles_deg": [0, 90]}}, "a wedge"),
    ({"trajectory": {"poses": [POSE]}}, "one angle"),
    ({"detector": {"rotation_deg": [0, 90, 0]}}, "tilted"),
    ({"detector": {"offset_mm": [121, 0]}}, "no ray passes the axis"),
    ({"source_to_axis_mm": 20, "axis_to_detector_mm": 0}, "too wide"),
])
def test_what_fdk_cannot_do_is_refused_by_name(cli, scan, cause):
    assert cause in cli("reconstruct", *scene(**scan), "--voxel", 1, "-o", "v.npy", code=2).stderr
    assert cli.files() == []


def test_a_bad_stack_is_refused_and_never_replaced(cli):
    def refusal(stack, output="v.npy"):
        np.save(cli.folder / "p.npy", stack)
        return cli("reconstruct", *scene(trajectory={"views": 4}), "--projections", "p.npy", "--size", 8, "-o", output,
                   "--force", code=2).stderr

    spoilt = np.zeros((4, 48, 200))
    spoilt[2, 40, 7] = np.nan
    assert "view 2 holds NaN" in refusal(spoilt)
    spoilt[2, 20:, 7] = 1e30
    assert "view 2 holds 1e+30" in refusal(spoilt)
    assert "transpose its views" in refusal(np.ones((4, 200, 48)))
    assert "--views 0:3" in refusal(np.ones((3, 48, 200)))
    assert "being read" in refusal(chords([(1, CENTER, 6)], [0, 90, 180, 270]), "./p.npy")
    assert cli.files() == ["p.npy"]


def test_memory_does_not_grow_with_the_views(cli):
    def peak_mib(views):
        with open(cli.folder / "p.raw", "wb") as stack:
            stack.truncate(views * 200 * 48 * 4)
        command = cli.command("reconstruct", *scene(trajectory={"views": views}), "--projections", "p.raw", "--size",
                              "4,4,1", "--backend", "cpu", "-o", "v.npy", "--force", "--json", "--allow-incomplete")
        # ASan would hold on to what is freed.
        environment = {**os.environ, "ASAN_OPTIONS": "quarantine_size_mb=0"}
        process = subprocess.Popen(command, cwd=cli.folder, stdout=subprocess.PIPE, env=environment)
        assert json.load(process.stdout)["views"] == views
        return os.wait4(process.pid, 0)[2].ru_maxrss / 1024

    assert peak_mib(4000) < peak_mib(100) + 20  # The larger stack has 146 MiB.
