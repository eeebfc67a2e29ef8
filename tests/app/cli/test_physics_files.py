"""Other tools' spectra, XCIST's phantoms, and stacks with beam hardening."""

import json

import numpy as np
import pytest

from conftest import ROOT
from physics_support import TUBE, rod, run, write

SAMPLES = ROOT / "tests/fuzz/samples"
PER_BIN = [[20, 1], [30, 4], [50, 3]]
PER_KEV = [[20, 10], [30, 60], [50, 60]]


def table_of(cli, text):
    (cli.folder / "beam.txt").write_bytes(text.encode())
    cli("convert", "preset:head", "--spectrum", "beam.txt", "-o", "saved.json", "--force")
    return np.array(json.loads((cli.folder / "saved.json").read_text())["exposure"]["spectrum"]["table"])


@pytest.mark.parametrize(
    "text, expected",
    [
        (
            "# spekpy version: 2.5.4\n# Tube Voltage: 80.000 [kVp]\n2.0e+01;1.0e+00;0.0\n3.0e+01;4.0e+00;0.0\n50;3;1\n",
            PER_KEV,
        ),
        (
            "**** COMMENT ****\n\nkVp [kV] hvMIN [keV] Dhv [keV]\n80 8 1\nAngle [deg.]\n12\nt_AIR t_BE\n1000 0\n"
            "Energy[keV]  N[keV cm^2 mAs]^-1 @ 1 meter\n20  1\n30  4\n50  3\n",
            PER_KEV,
        ),
        ("4\n0.25,0.0\n20.0,1.0\n30.0,4.0\n50.0,3.0\n7.0\n", PER_BIN),
        ("\ufeff3,\r\n20,1\r\n30,4\r\n50,3\r\n", PER_BIN),
        ("# Photons\n20\t1\n30\t4\n50\t3\n", PER_BIN),
        ("Photons,Energy (keV)\n1,20\n4,30\n3,50\n", PER_BIN),
        ("0.02 1\n0.03 4\n0.05 3", PER_BIN),
        ("20000 1\n30000 4\n50000 3", PER_BIN),
        ("keV;photons\r\n50,0;3\r\n30,0;4\r\n20,0;1\r\n", PER_BIN),
    ],
)
def test_each_layout_of_a_spectrum_is_read(cli, text, expected):
    assert table_of(cli, text) == pytest.approx(np.array(expected))


@pytest.mark.parametrize(
    "text, words",
    [
        ("", "empty"),
        ("20 0\n30 0\n", "empty"),
        ("20 1\n30 -4\n", "line 2"),
        ("20 1\n30\n40 2\n", "line 2"),
        ("5\n20,1\n30,4\n", "count of 5"),
        ("# MeV\n0.5 1\n6 2\n", "6000 keV"),
        ("20 1\n30 nan\n", "line 2"),
        ("keV photons\nn/a 1\n30 2\n", "line 2"),
    ],
)
def test_a_faulty_spectrum_gets_its_cause(cli, text, words):
    (cli.folder / "beam.txt").write_text(text)
    message = cli("spectrum", "preset:head", "--spectrum", "beam.txt", code=2).stderr
    assert words in message and "beam.txt" in message


def test_spekpys_own_file_has_the_figures_of_its_header(cli, shared):
    report = cli.json("spectrum", "preset:head", "--spectrum", shared / "data/spectra/spekpy_80kVp_12deg_2.5mmAl.spk")
    assert report["mean_kev"] == pytest.approx(42.8992, abs=1e-3)
    assert [report["hvl1_mm_al"], report["hvl2_mm_al"]] == pytest.approx([2.7339, 4.0840], rel=0.03)


def test_a_written_table_is_the_same_beam_and_replaces_nothing(cli):
    first = cli.json("spectrum", "preset:thorax", "-o", "beam.csv")
    again = cli.json("spectrum", "preset:head", "--spectrum", "beam.csv")
    assert np.array(again["table"]) == pytest.approx(np.array(first["table"]))
    assert "--force" in cli("spectrum", "preset:thorax", "-o", "beam.csv", code=2).stderr
    cli("spectrum", "preset:head", "--spectrum", "beam.csv", "-o", "beam.csv", "--force", code=2)
    assert "has no spectrum" in cli("spectrum", "preset:head", code=2).stderr


def test_an_xcist_phantom_has_its_turns_clips_and_materials(cli):
    volume = run(cli, "voxelize", "--size", "80,60,30", "--voxel", 1.01, scene=SAMPLES / "xcist/inserts.ppm")
    points = np.stack(np.mgrid[-14.5:15, -29.5:30, -39.5:40][::-1], -1) * 1.01

    def scaled(center, half_axes, angles):
        def about_z(angle):
            return np.array([[np.cos(angle), -np.sin(angle), 0], [np.sin(angle), np.cos(angle), 0], [0, 0, 1]])

        first, second, third = np.radians(angles)
        return (points - center) @ about_z(third) @ np.roll(about_z(second), 1, (0, 1)) @ about_z(first) / half_axes

    expected = np.ones(volume.shape)
    in_ellipsoid = np.linalg.norm(scaled([20.5, -10, 3], [12, 6, 9], [30, 40, -25]), axis=-1) <= 1
    expected[in_ellipsoid & (points[..., 0] <= 25) & (points @ [0, 0.6, 0.8] <= 1)] = 0.8 * 1.92
    expected[np.abs(scaled([-30, 15, 0], [3, 5, 8], [10, 20, 30])).max(-1) <= 1] = 4.54
    assert volume == pytest.approx(expected)


def test_a_turned_xcist_phantom_projects_as_in_xcist(cli):
    """XCIST 1.6.9 at 70 keV, on its curved detector of 320 by 160 cells of 1 mm, with 2 by 2 rays in each."""
    detector = {"columns": 320, "rows": 160, "cell_mm": [1, 1], "subsamples": 2, "curve_radius_mm": 950}
    scanner = {"source_to_axis_mm": 540, "axis_to_detector_mm": 410, "detector": detector}
    flags = ["--set", f"scanner={json.dumps(scanner)}", "--set", "exposure.spectrum.type=monochromatic", "--angle", 90]
    cells = run(cli, "project", *flags, "--quantity", "transmission", scene=SAMPLES / "xcist/inserts.ppm")[0]
    theirs = {
        (70, 205): 3.09,
        (88, 212): 3.916,
        (80, 220): 3.1692,
        (92, 218): 3.2441,
        (80, 120): 2.4534,
        (85, 135): 2.4305,
        (72, 128): 2.5111,
    }
    assert [-np.log(cells[cell]) for cell in theirs] == pytest.approx(list(theirs.values()), rel=2e-3)


def test_xcists_own_phantoms_open(cli, shared):
    for name, materials in [
        ("W20", {"pmma", "water"}),
        ("analyticArtifactPhantom", {"water", "icru-cortical-bone", "Ti", "Fe"}),
        ("CTDI_16cm_WaterAirPEBoneChambers", {"pmma", "water", "air", "Polyethylene", "icru-cortical-bone"}),
    ]:
        cli("convert", shared / f"data/xcist/{name}.ppm", "-o", "saved.json", "--force")
        phantom = json.loads((cli.folder / "saved.json").read_text())["phantom"]
        assert {shape.get("material", "water") for shape in phantom["shapes"]} == materials
        assert phantom["overlap"] == "replace"


def test_an_xcist_material_comes_from_its_file_and_what_we_lack_is_named(cli):
    text = (SAMPLES / "xcist/inserts.ppm").read_text()
    for old, new, words in [
        ("type(3) = 8", "type(3) = 3", "object 3: it is a torus"),
        ("'ti'", "'Brine'", "copy that file"),
        ("material(3) = 3", "material(3) = 4", "materialList has 3"),
        ("[3 5 8]", "[3 5]", "line 20"),
        ("[3 5 8]", "[3 5 eight]", '"eight"'),
    ]:
        (cli.folder / "a.ppm").write_text(text.replace(old, new))
        assert words in cli("convert", "a.ppm", "-o", "saved.json", code=2).stderr
    (cli.folder / "a.ppm").write_text(text.replace("'ti'", "'Brine'"))
    (cli.folder / "brine").write_bytes((SAMPLES / "material/brine").read_bytes())
    cli("convert", "a.ppm", "-o", "saved.json")
    brine = cli.json("materials", "xcist-brine", "--scene", "saved.json")["materials"][0]
    assert (brine["density"], brine["mass_fractions"]["Cl"]) == (1.05, pytest.approx(0.042))


SHAPES = [
    {"material": "water", "half_axes_mm": [85, 65, 55]},
    {"material": "bone", "half_axes_mm": [14, 9, 20], "center_mm": [40, 15, 10]},
    {**rod("ptfe", 8, -30, -22), "half_axes_mm": [8, 8, 25]},
]
SCAN = {"columns": 96, "rows": 64, "cell": 2.5, "beam": "cone", "views": 8}


def causes_of(cli, stack, *flags, code=1):
    np.save(cli.folder / "theirs.npy", stack.astype("f4"))
    return {
        cause["id"]: cause for cause in cli.json("compare", "scene.json", "theirs.npy", *flags, code=code)["causes"]
    }


def test_compare_holds_a_stack_to_the_scenes_physics(cli, backend, searching):
    write(cli, [*SHAPES[:2], {**SHAPES[2], "motion": {"shift_mm": [9, 0, 4]}}], **SCAN)
    stack = run(cli, "project", "--precision", "double")
    transmission = run(cli, "project", "--quantity", "transmission")
    assert causes_of(cli, stack, *backend, code=0) == {}
    assert causes_of(cli, transmission, *backend, "--input", "transmission", code=0) == {}
    assert set(causes_of(cli, 900 * transmission, *backend)) == {"transmission"}
    assert set(causes_of(cli, stack[:, ::-1], *backend)) == {"flip-rows"}
    uncorrected = run(cli, "project", "--set", "exposure.water_correction=false")
    assert set(causes_of(cli, uncorrected, *backend)) == {"beam-hardening"}


@pytest.mark.parametrize("ours", [{}, {"spectrum": {"type": "monochromatic"}}])
@pytest.mark.parametrize(
    "theirs, change, others",
    [
        ({"water_correction": False}, lambda stack: stack, set()),
        ({}, lambda stack: stack, set()),
        ({"water_correction": False, "response": "counting", "photons": 1e6}, lambda stack: stack, {"noise"}),
        ({"water_correction": False}, lambda stack: 0.025 * stack[:, ::-1], {"value-scale", "flip-rows"}),
    ],
)
def test_compare_names_beam_hardening(cli, backend, searching, ours, theirs, change, others):
    spectrum = {**TUBE, "tube_kv": 90, "filters": [{"material": "Cu", "thickness_mm": 0.1}]}
    write(cli, SHAPES, {"spectrum": spectrum, **theirs}, **SCAN)
    stack = change(run(cli, "project"))
    write(cli, SHAPES, ours, **SCAN)
    causes = causes_of(cli, stack, *backend)
    assert set(causes) == {"beam-hardening"} | others
    assert 60 < causes["beam-hardening"]["value"][0] < 120
