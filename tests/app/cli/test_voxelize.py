"""`voxelize`, and the check of the reference by sums through its volumes."""
import json
import re

import numpy as np
import pytest
import tifffile

from exchange_support import setting, turn

SHAPES = [
    {"type": "cylinder", "density": 1, "half_axes_mm": [30, 24, 18], "rotation_deg": [20, -10, 5]},
    {"type": "box", "density": 2, "half_axes_mm": [14, 8, 11], "center_mm": [12, 9, -6], "rotation_deg": [15, 40, 70]},
    {"type": "cone", "density": 0.5, "half_axes_mm": [15, 10, 20], "center_mm": [-9, -7, 5], "top_scale": 0.3,
     "rotation_deg": [-50, 25, 10], "clip_planes": [{"normal": [1, 2, 0], "offset_mm": 3}]},
    {"type": "ellipsoid", "density": -0.5, "half_axes_mm": [9, 16, 7], "center_mm": [3, -12, 8],
     "rotation_deg": [33, 0, 61], "clip_planes": [{"normal": [0, 0, -1], "offset_mm": 2}]},
]


def scene(overlap):
    return ["preset:head", "--set", "phantom=" + json.dumps({"overlap": overlap, "shapes": SHAPES})]


def density_at(points, overlap):
    """The definition in docs/geometry.md."""
    total = np.zeros(points.shape[:-1])
    for shape in SHAPES:
        a, b, c = shape["rotation_deg"]
        local = (points - shape.get("center_mm", 0)) @ turn(0, a) @ turn(1, b) @ turn(2, c)
        q = local / shape["half_axes_mm"]
        radius = np.interp(q[..., 2], [-1, 1], [1, shape.get("top_scale", 1)])
        inside = {"ellipsoid": (q ** 2).sum(-1) <= 1, "box": (abs(q) <= 1).all(-1)}.get(
            shape["type"], (np.hypot(q[..., 0], q[..., 1]) <= radius) & (abs(q[..., 2]) <= 1))
        for plane in shape.get("clip_planes", []):
            inside &= local @ plane["normal"] / np.linalg.norm(plane["normal"]) <= plane["offset_mm"]
        total = np.where(inside, shape["density"] + (total if overlap == "add" else 0), total)
    return total


@pytest.mark.parametrize("overlap", ["add", "replace"])
def test_voxels_are_the_mean_of_their_samples(cli, backend, overlap):
    cli("voxelize", *scene(overlap), "--size", "37,30,25", "--voxel", 2, "--samples", 2, "-o", "v.npy", *backend)
    z, y, x = np.meshgrid(*(np.arange(2 * n) - (2 * n - 1) / 2 for n in (25, 30, 37)), indexing="ij")
    expected = density_at(np.stack([x, y, z], -1), overlap).reshape(25, 2, 30, 2, 37, 2).mean((1, 3, 5))
    np.testing.assert_array_equal(np.load(cli.folder / "v.npy"), expected)


@pytest.mark.parametrize("overlap", ["add", "replace"])
def test_the_reference_agrees_with_sums_through_a_fine_volume(cli, backend, overlap):
    cli("voxelize", *scene(overlap), "--size", "80,80,60", "--voxel", 1, "--samples", 4, "-o", "v.npy", *backend)
    cli("project", *scene(overlap), "--views", "0:181:180", "--precision", "double", "-o", "p.npy", *backend, "--set",
        "scanner.beam=parallel", "--set", 'scanner.detector={"columns":80,"rows":60,"cell_mm":[1,1],"subsamples":4}')
    volume, views = np.load(cli.folder / "v.npy"), np.load(cli.folder / "p.npy")
    for view, sums in zip(views, [volume.sum(2)[::-1], volume.sum(1)[::-1, ::-1]], strict=True):
        assert abs(view - sums).max() < 0.005 * view.max()
        assert view.sum() == pytest.approx(sums.sum(), rel=2e-4)


def test_metaimage_is_in_rtks_axes_with_a_centred_origin(cli, backend):
    for name in ["v.npy", "v.mha", "v.mhd"]:
        cli("voxelize", *scene("add"), "--size", "40,30,21", "--voxel", 1.5, "-o", name, *backend)
    header, cells = (cli.folder / "v.mha").read_bytes().split(b"ElementDataFile = LOCAL\n")
    fields = dict(line.split(" = ") for line in header.decode().splitlines())
    assert fields["DimSize"] == "30 21 40" and fields["ElementSpacing"] == "1.5 1.5 1.5"
    assert fields["Offset"] == "-21.75 -15 -29.25" and fields["ElementType"] == "MET_FLOAT"
    np.testing.assert_array_equal(np.frombuffer(cells, "<f4").reshape(40, 21, 30),
                                  np.load(cli.folder / "v.npy").transpose(2, 0, 1))
    assert (cli.folder / "v.mhd").read_bytes() == header + b"ElementDataFile = v.raw\n"
    assert (cli.folder / "v.raw").read_bytes() == cells


def test_the_default_volume_spans_the_field_of_view_across_many_slabs(cli, backend):
    report = cli.json("voxelize", "preset:foam", "-o", "v.npy", *backend)
    volume = np.load(cli.folder / "v.npy")
    assert volume.shape == (256, 256, 256) and 256 * report["voxel_mm"] == pytest.approx(2 * 98.63856574719054)
    assert set(np.unique(volume)) == {0, 1}  # So no two voids overlap, and none leaves the body.
    filled = np.flatnonzero(volume.any((1, 2)))
    assert len(filled) == 156 and filled[0] == 255 - filled[-1]


def test_the_volume_may_be_centred_anywhere_and_its_files_say_where(cli, backend):
    grid = [*scene("add"), "--size", "14,11,9", "--voxel", 2, "--center", "-12.3,7.1,5.2", *backend]
    for name in ["v.npy", "v.mha", "v.tif"]:
        assert cli.json("voxelize", *grid, "-o", name)["center_mm"] == [-12.3, 7.1, 5.2]
    z, y, x = np.meshgrid(*(2 * np.arange(n) - (n - 1) for n in (9, 11, 14)), indexing="ij")
    expected = density_at(np.stack([x - 12.3, y + 7.1, z + 5.2], -1), "add")
    np.testing.assert_array_equal(np.load(cli.folder / "v.npy"), expected)
    header, cells = (cli.folder / "v.mha").read_bytes().split(b"ElementDataFile = LOCAL\n")
    offset = re.search(r"Offset = (.*)", header.decode())[1]
    assert list(map(float, offset.split())) == pytest.approx([7.1 - 10, 5.2 - 8, -12.3 - 13])
    np.testing.assert_array_equal(np.frombuffer(cells, "<f4").reshape(14, 9, 11), expected.transpose(2, 0, 1))
    with tifffile.TiffFile(cli.folder / "v.tif") as tiff:
        first = json.loads(tiff.pages[0].description)["slice"]
    assert [first["place_mm"], *first["center_mm"]] == pytest.approx([-2.8, -12.3, 7.1, -2.8])


PLATE = {"name": "Plate", "type": "box", "half_axes_mm": [30, 30, 0.3]}


@pytest.mark.parametrize("shape, flags, advice", [
    ({"center_mm": [0, 0, 300], "half_axes_mm": [20] * 3}, [], "--center 0,0,300"),
    (PLATE, [], "--samples 8"),
    ({**PLATE, "center_mm": [5, 400, 0]}, [], "--center 5,400,0 --samples 8"),
    ({"half_axes_mm": [0.01] * 3, "center_mm": [1, 1, 1]}, [], "--center 1,1,1 --voxel 0.000328"),
    ({"half_axes_mm": [50] * 3}, ["--voxel", 0.1], "--voxel 1.64"),
])
def test_a_grid_that_shows_nothing_is_refused_with_flags_that_do(cli, shape, flags, advice):
    command = ["voxelize", "preset:head", *setting("phantom.shapes", [{"density": 1, **shape}]), "--size", 64,
               "-o", "v.npy"]
    assert cli(*command, *flags, code=2).stderr.endswith(f"use {advice}\n")
    assert cli.files() == []
    assert cli.json(*command, *advice.split())["missed_shapes"] == []
    assert len(np.unique(np.load(cli.folder / "v.npy"))) > 1


def test_the_shapes_that_no_sample_hits_are_named(cli):
    random = np.random.default_rng(4)
    shapes = [{"name": f"Speck {index}", "type": str(random.choice(["ellipsoid", "box", "cylinder", "cone"])),
               "density": 2 ** index, "center_mm": random.uniform(-22, 22, 3).tolist(),
               "half_axes_mm": (random.uniform(0.1, 1, 3) * [1, 3, 5]).tolist(),
               "rotation_deg": random.uniform(0, 180, 3).tolist()} for index in range(22)]
    command = ["voxelize", "preset:head", *setting("phantom", {"overlap": "add", "shapes": shapes}), "--size", 16,
               "--voxel", 2.2, "-o", "v.npy", "--force"]
    missed = cli.json(*command)["missed_shapes"]
    seen = np.bitwise_or.reduce(np.load(cli.folder / "v.npy").astype(int), axis=None)
    assert 5 < len(missed) < 20
    assert missed == [shape["name"] for shape in shapes if not seen & shape["density"]]
    notes = cli(*command).stderr
    assert "no sample falls in" in notes and "outside the volume" in notes and f'"{missed[0]}"' in notes


@pytest.mark.parametrize("flags, cause", [
    (["--size", 2049], "2048"), (["--size", "8,8"], "NX,NY,NZ"), (["--samples", 17], "1 to 16"),
    (["--center", "1,2"], "X,Y,Z"), (["--center", "1,nan,2"], "--center"), (["--center", "0,0,1e8"], "the centre"),
    (["--voxel", 0], "the voxel must be"), ([], '"v.raw" already exists'),
])
def test_a_bad_volume_is_refused(cli, flags, cause):
    (cli.folder / "v.raw").write_text("old")
    assert cause in cli("voxelize", "preset:head", "-o", "v.mhd", *flags, code=2).stderr
    assert cli.files() == ["v.raw"]
