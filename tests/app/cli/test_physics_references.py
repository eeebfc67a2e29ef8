"""Materials and the tube against NIST, SpekPy and XCIST."""

import json

import numpy as np
import pytest

from conftest import ROOT
from physics_support import rod, run, slab, write

NIST = json.loads((ROOT / "tests/data/physics/attenuation.json").read_text())
SPEKPY = json.loads((ROOT / "tests/data/physics/spekpy.json").read_text())["settings"]


@pytest.mark.parametrize("place", range(6))
def test_attenuation_is_that_of_nists_tables(cli, place):
    report = cli.json(
        "materials", *(material["name"] for material in NIST["materials"]), "--energy", NIST["kev"][place]
    )
    for ours, theirs in zip(report["materials"], NIST["materials"], strict=True):
        per_mm = ours["mass_attenuation_cm2_per_g"] * theirs["density"] / 10
        assert per_mm == pytest.approx(theirs["per_mm"][place], rel=1e-3), theirs["name"]
        assert ours["density"] in (None, pytest.approx(theirs["density"], rel=1e-3))


@pytest.mark.parametrize("tube", SPEKPY, ids=lambda tube: f"{tube['kvp']}-{tube['al_mm']}-{tube['cu_mm']}")
def test_a_tube_is_near_spekpys(cli, tube):
    filters = [{"material": "Al", "thickness_mm": tube["al_mm"]}, {"material": "Cu", "thickness_mm": tube["cu_mm"]}]
    spectrum = {"type": "tube", "tube_kv": tube["kvp"], "anode_deg": tube["anode_deg"], "filters": filters}
    steps = [
        {"type": "box", "density": 1, "half_axes_mm": [mm / 2, 1, 9], "center_mm": [0, y, 0]}
        for mm, y in [(100, -4), (200, 0), (300, 4)]
    ]
    for response, key in [("integrating", "energy"), ("counting", "count")]:
        write(cli, steps, {"spectrum": spectrum, "response": response}, columns=3, subsamples=1, views=1)
        attenuations = -np.log(run(cli, "project", "--quantity", "transmission")[0, 0])
        assert attenuations == pytest.approx([tube[f"p_water{mm}_{key}"] for mm in (100, 200, 300)], rel=6e-3)
    report = cli.json("spectrum", "scene.json")
    assert [report["hvl1_mm_al"], report["hvl2_mm_al"]] == pytest.approx([tube["hvl1_mm_al"], tube["hvl2_mm_al"]], 0.03)
    assert report["mean_kev"] == pytest.approx(tube["mean_keV"], rel=0.02)


def test_the_tubes_lines_stand_to_its_continuum_as_the_model_says(cli):
    write(cli, [], {"spectrum": {"type": "tube", "filters": []}})
    photons = {kev: share for kev, share, _ in cli.json("spectrum", "scene.json")["table"]}
    scale = 1.7628e11 / photons[59.3182]
    lines = [photons[kev] * scale for kev in (57.9810, 67.2440, 66.9501, 69.0997, 69.0334)]
    assert lines == pytest.approx([1.0110e11, 3.8532e10, 1.9913e10, 9.1310e9, 4.6651e9], rel=2e-4)
    continuum = [(photons[kev - 0.5] + photons[kev + 0.5]) / 2 * scale for kev in (20, 60, 100)]
    assert continuum == pytest.approx([9.5722e10, 5.7773e10, 1.1853e10], rel=2e-3)


def test_water_at_60_kev_is_xcists(cli, backend):
    write(cli, [slab("water", 200)], {"spectrum": {"type": "monochromatic", "energy_kev": 60}}, views=1)
    assert -np.log(run(cli, "project", *backend, "--quantity", "transmission")) == pytest.approx(4.11398, rel=2e-3)


def test_inserts_reconstruct_to_the_ct_numbers_of_an_independent_simulation(cli, backend):
    inserts = [
        (90, "air", 0.001205, -999, -999),
        (-120, "C6H12", 0.83, -187, -204),
        (180, "C2H4", 0.92, -99, -117),
        (120, "C8H8", 1.03, -45, -62),
        (60, "C5H8O2", 1.18, 117, 104),
        (0, "CH2O", 1.42, 345, 337),
        (-60, "C2F4", 2.2, 975, 1001),
        (-90, "air", 0.001205, -999, -999),
    ]
    places = [58.7 * np.array([np.cos(np.radians(row[0])), np.sin(np.radians(row[0]))]) for row in inserts]
    shapes = [rod("water", 100)] + [
        rod(row[1], 6.1, *place, density=row[2]) for row, place in zip(inserts, places, strict=True)
    ]
    spectrum = {"type": "tube", "filters": [{"material": "Al", "thickness_mm": 6}]}
    write(cli, shapes, {"spectrum": spectrum, "absorber": {"thickness_mm": 0.6}}, columns=256, cell=1, views=360)
    grid = ["--size", "129,129,1", "--voxel", 1, "--unit", "hu", *backend]
    y, x = np.mgrid[-64:65, -64:65]

    def readings(volume):
        return [volume[0][np.hypot(x - place[0], y - place[1]) < 3].mean() for place in places]

    assert readings(run(cli, "reconstruct", *grid)) == pytest.approx([row[4] for row in inserts], abs=10)
    at_70_kev = run(cli, "voxelize", *grid, "--set", 'exposure={"spectrum": {"type": "monochromatic"}}')
    assert readings(at_70_kev) == pytest.approx([row[3] for row in inserts], abs=1)
