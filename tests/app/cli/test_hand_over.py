"""DICOM series, meshes and OpenSCAD solids, as other people's programs read them, and measurements."""

import json
import math
import shutil
import struct
import subprocess
from collections import Counter

import numpy as np
import pytest

BLOCK = {"name": "Block", "type": "box", "density": 1, "half_axes_mm": [30, 20, 10]}
BALL = {"name": "Ball", "material": "ptfe", "center_mm": [14, -6, 2], "half_axes_mm": [5, 5, 5]}


def scene_of(cli, *shapes, overlap="replace", name="Phantom", **rest):
    phantom = {"name": name, "overlap": overlap, "shapes": shapes}
    scene = {"format": "phantomscope-scene", "version": 1, "phantom": phantom, **rest}
    (cli.folder / "scene.json").write_text(json.dumps(scene))
    return "scene.json"


def tool(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def elements_of(path):
    """The values by tag, of a file in explicit little-endian syntax."""
    data, place, elements = path.read_bytes(), 132, {}
    assert data[128:132] == b"DICM"
    while place < len(data):
        group, element, kind, length = struct.unpack_from("<HH2sH", data, place)
        place += 8
        if kind in (b"OB", b"OW"):
            (length,), place = struct.unpack_from("<I", data, place), place + 4
        elements[f"{group:04x}{element:04x}"] = data[place : place + length]
        place += length
    return elements


def numbers_in(value):
    return [float(part) for part in value.split(b"\\")]


def triangles_of(path):
    record = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    return np.frombuffer(path.read_bytes(), record, offset=84)["corners"].astype(float)


def volume_of(triangles):
    return np.linalg.det(triangles).sum() / 6


@pytest.mark.parametrize("density", [2.2, 90])
def test_a_series_holds_the_volume_in_hu_where_it_lies(cli, density):
    scene = scene_of(cli, BLOCK, {**BALL, "density": density})
    grid = ["--size", "40,30,5", "--voxel", 2, "--slice", 3, "--center", "4,0,1"]
    cli("voxelize", scene, *grid, "--unit", "hu", "-o", "truth.npy")
    assert cli.json("voxelize", scene, *grid, "-o", "series/##.dcm")["unit"] == "hu"
    slices = [elements_of(path) for path in sorted((cli.folder / "series").iterdir())]
    (slope,) = {float(one["00281053"]) for one in slices}
    cells = slope * np.array([np.frombuffer(one["7fe00010"], "<i2").reshape(30, 40) for one in slices])
    assert np.abs(cells - np.load(cli.folder / "truth.npy")).max() <= slope / 2 + 0.01
    assert [numbers_in(one["00200032"]) for one in slices] == [[-35, -29, z] for z in (-5, -2, 1, 4, 7)]
    assert numbers_in(slices[0]["00200037"]) == [1, 0, 0, 0, 1, 0]
    assert len({one["00080018"] for one in slices}) == 5 and len({one["0020000e"] for one in slices}) == 1
    assert b"Simulated" in slices[0]["0008103e"]


def test_dciodvfy_finds_no_error(cli, small):
    scene = scene_of(cli, BLOCK, BALL, name="Ünï^code\\=\n" + "é" * 80)
    cli("reconstruct", scene, *small, "--size", "16,16,1", "-o", "one.dcm")
    said = subprocess.run([tool("dciodvfy"), cli.folder / "one.dcm"], capture_output=True, text=True, errors="replace")
    assert "CTImage" in said.stderr and "Error" not in said.stderr, said.stderr


def test_what_a_series_cannot_hold_is_refused(cli):
    assert "use voxelize or reconstruct" in cli("project", "preset:head", "-o", "s/#.dcm", code=2).stderr
    assert "holds HU" in cli("voxelize", "preset:head", "--unit", "per-mm", "-o", "s/#.dcm", code=2).stderr
    assert "run of #" in cli("voxelize", "preset:head", "-o", "s.dcm", code=2).stderr
    assert cli.files() == []


def test_meshes_are_closed_and_have_their_shapes_volumes(cli):
    turned = {"density": 1, "half_axes_mm": [4, 6, 9], "rotation_deg": [20, 30, 40], "center_mm": [50, -20, 7]}
    half = {"clip_planes": [{"normal": [1, 2, 3], "offset_mm": 0}]}
    quarter = {"clip_planes": [{"normal": [1, 0, 0], "offset_mm": 0}, {"normal": [0, 0, -1], "offset_mm": 0}]}
    kinds = {"ellipsoid": 4 / 3 * math.pi, "box": 8, "cylinder": 2 * math.pi}
    cuts = [({}, 1), (half, 2), (quarter, 4)]
    cases = [({"type": kind, **cut}, unit / parts) for kind, unit in kinds.items() for cut, parts in cuts]
    cases += [({"type": "cone"}, 2 / 3 * math.pi), ({"type": "cone", "top_scale": 0.5}, 7 / 6 * math.pi)]
    files = cli.json("convert", scene_of(cli, *({**turned, **case} for case, _ in cases)), "-o", "m/##.stl")["files"]
    for name, (case, unit) in zip(files, cases, strict=True):
        triangles = triangles_of(cli.folder / name)
        edges = Counter((tuple(one[k]), tuple(one[k - 1])) for one in triangles for k in range(3))
        assert all(count == 1 and edges[end, start] == 1 for (start, end), count in edges.items()), case
        assert volume_of(triangles) == pytest.approx(unit * 4 * 6 * 9, rel=0.002), case


def test_meshes_replace_nothing_unasked(cli):
    scene = scene_of(cli, BLOCK, BALL)
    assert "run of #" in cli("convert", scene, "-o", "all.stl", code=2).stderr
    cli("convert", scene, "-o", "#.stl")
    assert "--force" in cli("convert", scene, "-o", "#.stl", code=2).stderr
    assert "would be left" in cli("convert", scene_of(cli, BLOCK), "-o", "#.stl", "--force", code=2).stderr


@pytest.mark.parametrize("overlap", ["replace", "add"])
def test_openscad_renders_each_material_with_its_inserts_cut_out(cli, overlap, optimised):
    if not optimised:
        pytest.skip("the optimised build has shown it")
    # Half of the rod, which lies along x, sticks out of the block. A plane takes the upper half off.
    rod = {"name": '*/ "rod"\n', "type": "cylinder", "material": "ptfe", "half_axes_mm": [4, 4, 10]}
    rod |= {"center_mm": [30, 0, 0], "rotation_deg": [0, 90, 0], "clip_planes": [{"normal": [0, 2, 0], "offset_mm": 0}]}
    cli("convert", scene_of(cli, BLOCK, rod, overlap=overlap), "-o", "parts.scad")
    half = math.pi * 16 * 10 / 2
    for part, volume in enumerate([48000 - half, *([2 * half] if overlap == "replace" else [half, half])], 1):
        command = [tool("openscad"), "-D", f"part={part}", "--export-format", "binstl", "-o", "p.stl", "parts.scad"]
        subprocess.run(command, cwd=cli.folder, check=True, capture_output=True)
        assert volume_of(triangles_of(cli.folder / "p.stl")) == pytest.approx(volume, rel=0.005 if part > 1 else 1e-4)


def test_measurements_agree_with_numpy(cli, small):
    region = {"type": "rectangle", "on": "detector", "points_mm": [[-26, -11], [26, 11]]}
    measurements = [
        region,
        {**region, "points_mm": [[61, -11], [99, 11]], "background": True},
        {"type": "ruler", "on": "slice", "points_mm": [[0, 0], [3, 4]]},
        {"type": "angle", "on": "slice", "points_mm": [[5, 1], [1, 1], [0, 2]]},
        {"type": "circle", "on": "slice", "place_mm": 2, "points_mm": [[14, -6], [14, 4]]},
        {"type": "profile", "on": "slice", "across": "y", "place_mm": -6, "points_mm": [[0, 2], [28, 2]]},
    ]
    scene = scene_of(cli, BLOCK, BALL, measurements=measurements, exposure={"photons": 1e4})
    cli("project", scene, *small, "--angle", 90, "-o", "view.npy")
    view = np.load(cli.folder / "view.npy")[0]
    inside, air = view[27:34, 38:59], view[27:34, 73:88]
    shadow, _, ruler, angle, circle, line = cli.json("measure", scene, *small, "--angle", 90)["measurements"]
    assert (shadow["mean"], shadow["sigma"]) == pytest.approx((inside.mean(), inside.std(ddof=1)), rel=1e-5)
    assert shadow["cnr"] == pytest.approx((inside.mean() - air.mean()) / air.std(ddof=1), rel=1e-5)
    assert (ruler["length_mm"], angle["angle_deg"], circle["area_mm2"]) == pytest.approx((5, 135, 100 * math.pi))
    assert circle["mean"] == pytest.approx(1 + 1.2 / 4, abs=1e-3)
    dense = [mm for mm, value in line["profile"] if value > 1.6]
    assert (min(dense), max(dense)) == pytest.approx((9, 19), abs=0.05)


def test_the_mtf_is_that_of_the_cells_and_the_interpolation(cli, searching):
    fan = ["--set", 'scanner.detector={"columns": 320, "rows": 1, "cell_mm": [0.7, 0.7], "subsamples": 8}']
    parallel = ["--set", "scanner.beam=parallel", *fan]
    # An edge about the axis would meet the cells at one phase in every view, so the edge is that of an insert.
    body = {"name": "Body", "type": "cylinder", "density": 1, "half_axes_mm": [95, 95, 12]}
    rod = {"name": "Rod", "type": "cylinder", "density": 2, "center_mm": [13, 7, 0], "half_axes_mm": [11, 11, 12]}
    bars = [
        {"type": "box", "density": 2, "center_mm": [-50 + 2 * width * place, y, 0], "half_axes_mm": [width / 2, 6, 12]}
        for width, y in [(3, -30), (1.7, 0), (1.1, 30)]
        for place in range(4)
    ]
    report = cli.json("measure", scene_of(cli, body, rod, *bars), *parallel, "--mtf")
    assert [curve["source"] for curve in report["mtf"]] == ["edge", "bars"]
    for curve in report["mtf"]:
        frequencies, kept = np.array([point for point in curve["points"] if point[0] < 0.55]).T
        # A cell averages over its width, and the backprojection is linear between cells.
        np.testing.assert_allclose(kept, np.sinc(0.7 * frequencies) ** 3, atol=0.04)


def test_the_quality_phantoms_inserts_have_their_ct_numbers(cli, searching):
    coarse = ["--set", 'scanner.detector={"columns": 320, "rows": 240, "cell_mm": [1, 1], "subsamples": 1}']
    report = cli.json(
        "measure", "preset:quality", *coarse, "--set", "scanner.trajectory.views=240", "--inserts", "--unit", "hu"
    )
    found = {one["name"]: one["mean"] for one in report["measurements"]}
    usual = {"Air": -1000, "PMP": -196, "LDPE": -104, "Polystyrene": -47, "Acrylic": 115, "Delrin": 365, "Teflon": 1000}
    assert {name: found[name] for name in usual} == pytest.approx(usual, abs=40)
    assert found["1% rod, 15 mm"] == pytest.approx(10, abs=3)
