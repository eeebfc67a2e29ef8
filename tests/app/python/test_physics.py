"""Materials, spectra and CT numbers are those of the command line."""

from pathlib import Path

import numpy as np
import phantomscope as ps
import pytest
from support import cli, report_of

COARSE = {"scanner.detector": {"columns": 64, "rows": 8, "cell_mm": [6, 6], "subsamples": 2}}


def test_materials_and_spectrum_report_as_the_commands_do() -> None:
    assert ps.materials(["teflon", "CaCO3"], energy=60) == report_of("materials teflon CaCO3 --energy 60")
    assert ps.materials(search="bone") == report_of("materials --search bone")
    assert ps.spectrum("preset:thorax") == report_of("spectrum preset:thorax")
    with pytest.raises(ValueError, match="titanium"):
        ps.materials("titanum")


def test_a_spectrum_may_be_a_file_or_an_array() -> None:
    Path("lines.txt").write_text("40 1\n80 3\n")
    from_file = ps.project("preset:head-tissues", views=0, spectrum="lines.txt", set=COARSE)
    from_array = ps.project("preset:head-tissues", views=0, spectrum=np.array([[40, 1], [80, 3]]), set=COARSE)
    assert np.array_equal(from_file, from_array)
    assert ps.spectrum("preset:head-tissues", spectrum=[[40, 1], [80, 3]])["mean_kev"] == pytest.approx(70)
    with pytest.raises(ValueError, match="photons"):
        ps.load("preset:head-tissues", spectrum=[[40, 0], [80, 0]])


@pytest.mark.filterwarnings("ignore:no sample falls")
def test_volumes_take_a_unit_and_a_view() -> None:
    density = ps.voxelize("preset:thorax", size=24)
    np.testing.assert_allclose(ps.voxelize("preset:thorax", size=24, unit="hu"), 1000 * (density - 1), atol=1e-3)
    assert cli("voxelize preset:thorax --size 24 --views 90 --unit hu -o moved.npy").returncode == 0
    moved = ps.voxelize("preset:thorax", size=24, views=90, unit="hu")
    assert np.array_equal(moved, np.load("moved.npy"))
    assert np.abs(moved - 1000 * (density - 1)).max() > 500


def test_a_random_scene_draws_materials() -> None:
    scene = ps.random_scene(3, 30, materials=["pmma", "bone", "ptfe"])
    body, *features = (shape["material"] for shape in scene["phantom"]["shapes"])
    assert body == "pmma"
    assert set(features) == {"cortical-bone", "ptfe"}
    assert ps.spectrum(scene)["type"] == "tube"
    assert ps.random_scene(3, materials=True) == ps.random_scene(3, materials=True) != ps.random_scene(3)
    assert np.isfinite(ps.project(ps.random_scene(3, materials=True), views=0, set=COARSE)).all()


@pytest.mark.filterwarnings("ignore::phantomscope.NoteWarning")
def test_a_phantom_is_built_measured_and_handed_over(scene: ps.Scene) -> None:
    scene["phantom"]["shapes"] = []
    fan = {"scanner.detector": {"columns": 256, "rows": 1, "subsamples": 1}, "scanner.trajectory.views": 200}
    built = ps.load(scene, add=["materials"], set=fan, fit_scanner=True)
    regions = ps.measure(built, inserts=True, unit="hu")["measurements"]
    assert [one["name"] for one in regions[1:]] == ["air", "pmp", "ldpe", "pmma", "delrin", "ptfe"]
    assert all(one["error"] is not None and abs(one["error"]) < 60 for one in regions)
    assert ps.voxelize(built, size=(8, 8, 2), output="true/#.dcm") == ["true/0.dcm", "true/1.dcm"]
    assert ps.load(built, scanner="c-arm")["scanner"]["trajectory"]["arc_deg"] == 200
