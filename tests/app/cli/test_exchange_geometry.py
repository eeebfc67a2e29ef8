"""Geometry in and out: RTK's XML, ASTRA's vectors, lists of angles, and MetaImage stacks."""
import numpy as np
import pytest

from exchange_support import OTHER, RTK, projections, read_metaimage, refusal, scene_of, setting, write

DETECTOR = {"columns": 41, "rows": 33, "cell_mm": [6.1, 6.7], "subsamples": 1}
ASKEW = {"offset_mm": [14, -9], "rotation_deg": [7, -12, 20]}
POSES = [{"source_mm": [500, 40, 300], "detector_center_mm": [-200, 5, -90], "right": [0, 1, 0], "up": [-3, 0, 4]},
         {"source_mm": [0, 0, 700], "detector_center_mm": [9, 0, -150], "right": [1, 1, 0], "up": [-1, 1, 0]}]
SCANNERS = {
    "circle": {"source_to_axis_mm": 640, "trajectory": {"views": 7, "start_deg": 15, "arc_deg": -210}},
    "passes": {"trajectory": {"views": 12, "arc_deg": 720, "pitch_mm": 90, "start_z_mm": -30, "passes": 3}},
    "shuffled helix": {"trajectory": {"angles_deg": [10, 400, 130, 520, 250], "pitch_mm": -30, "start_z_mm": 20}},
    "askew": {"detector": ASKEW},
    "mirrored": {"detector": {"rotation_deg": [180, 0, 0]}},
    "poses": {"trajectory": {"poses": POSES}},
    "parallel": {"beam": "parallel", "detector": {"offset_mm": [5, 0], "rotation_deg": [0, 0, 30]}},
    "curved": {"detector": {**ASKEW, "curve_radius_mm": 700}},
    "curved about the axis": {"detector": {"curve_radius_mm": 230}},
}


def scanner(name):
    given = SCANNERS[name]
    detector = {**DETECTOR, **given.get("detector", {})}
    return setting("scanner", {"trajectory": {"views": 3}, **given, "detector": detector})


CELLS = [word for key, value in DETECTOR.items() for word in setting(f"scanner.detector.{key}", value)]


@pytest.mark.parametrize("name", SCANNERS)
def test_a_stack_and_its_geometry_agree(cli, name):
    cli("project", "preset:head", *scanner(name), "--precision", "double", "-o", "p.mha")
    stack, _ = read_metaimage(cli.folder / "p.mha")
    assert stack.any()
    reread = projections(cli, "preset:head", "--geometry", "p.xml", *CELLS)
    np.testing.assert_allclose(stack[:, ::-1], reread, atol=1e-4)
    ours = projections(cli, "preset:head", *scanner(name))
    np.testing.assert_allclose(stack if name == "mirrored" else stack[:, ::-1], ours, atol=1e-4)
    cli("convert", "preset:head", *scanner(name), "-o", "g.xml")
    assert (cli.folder / "g.xml").read_text() == (cli.folder / "p.xml").read_text()


def numbers_in(value):
    if isinstance(value, dict):
        return [number for key in sorted(value) for number in numbers_in(value[key])]
    return [number for entry in value for number in numbers_in(entry)] if isinstance(value, list) else [value]


@pytest.mark.parametrize("name, to", [
    *[(name, "rtk-geometry") for name in SCANNERS if name not in ["mirrored", "poses"]],
    *[(name, "astra-vectors") for name in ["circle", "passes", "askew", "mirrored", "parallel", "curved"]],
])
def test_a_circle_or_helix_comes_back_as_its_own_fields(cli, name, to):
    cli("convert", "preset:head", *scanner(name), "--to", to, "-o", "g")
    back = scene_of(cli, "preset:beads", "--geometry", "g", *CELLS)["scanner"]
    original = scene_of(cli, "preset:head", *scanner(name))["scanner"]
    assert numbers_in(back) == pytest.approx(numbers_in(original), abs=1e-8)


def test_the_triple_helix_comes_back_from_float32(cli):
    cli("convert", "preset:triple-helix", "--to", "astra-vectors", "-o", "g")
    np.savetxt(cli.folder / "g", np.loadtxt(cli.folder / "g").astype("f4"), delimiter=",")
    back = scene_of(cli, "preset:head", "--geometry", "g")["scanner"]["trajectory"]
    assert back == pytest.approx(scene_of(cli, "preset:triple-helix")["scanner"]["trajectory"], abs=1e-3)


def test_rtks_files_fit_only_if_they_turn_about_its_y(cli):
    def trajectory(name):
        return scene_of(cli, "preset:head", "--geometry", RTK / name)["scanner"]["trajectory"]
    assert trajectory("circular.xml")["angles_deg"] == [0, 30, 90, 157.5, 270]
    assert trajectory("helix.xml") == pytest.approx(
        {"views": 5, "start_deg": 115, "arc_deg": 687.5, "pitch_mm": 60, "start_z_mm": -245 / 6, "passes": 1})
    assert len(trajectory("zcircular.xml")["poses"]) == 5


def xml(body, version=3):
    return f'<?xml version="1.0"?>\n<RTKThreeDCircularGeometry version="{version}">\n{body}</RTKThreeDCircularGeometry>'


def test_rtks_values_persist_and_strange_elements_are_noted(cli):
    write(cli, "g", "\ufeff" + xml(
        "<sourcetoisocenterdistance> 500 </sourcetoisocenterdistance>\r\n<Projection><Angle>20</Angle><Dose>1</Dose>"
        "<SourceToDetectorDistance>8e2</SourceToDetectorDistance></Projection><!-- again --><Projection/>"
        "<GantryAngle>50</GantryAngle><Projection/>", 2))
    assert 'ignored: "Dose"' in cli("convert", "preset:head", "--geometry", "g", "-o", "a.json").stderr
    found = scene_of(cli, "preset:head", "--geometry", "g", "--set", "scanner.source_to_axis_mm=510")["scanner"]
    assert (found["source_to_axis_mm"], found["axis_to_detector_mm"]) == (510, 300)
    assert found["trajectory"]["angles_deg"] == [20, 20, 50]


@pytest.mark.parametrize("text", [
    "0\n-12.5\n400\n", "\ufeffangle (deg)\r\n0°\r\n\r\n\u221212.5°\r\n400°", "0, -12.5, 400", "0;-12,5;400\n",
    "angles = [0; -12.5; 400];", "# from NumPy\n[  0.  -12.5\n 400. ]",
    "view,Angle (deg)\n1,0\n2,-12.5\n3,400\n",
])
def test_a_list_of_angles_keeps_the_rest_of_the_scanner(cli, text):
    found = scene_of(cli, "preset:defrise", "--geometry", write(cli, "g", text))["scanner"]
    assert found["trajectory"]["angles_deg"] == [0, -12.5, 400] and found["source_to_axis_mm"] == 250


def test_twelve_numbers_on_a_line_may_be_angles_or_a_view(cli):
    angles = list(range(0, 360, 30))
    found = scene_of(cli, "preset:head", "--geometry", write(cli, "g", " ".join(map(str, angles))))["scanner"]
    assert found["trajectory"]["angles_deg"] == angles
    found = scene_of(cli, "preset:head", "--geometry", write(cli, "g", "900 0 0 -50 0 0 0 2 0 0 0 -3"))["scanner"]
    assert (found["source_to_axis_mm"], found["detector"]["cell_mm"], found["trajectory"]["views"]) == (900, [2, 3], 1)


CIRCLE = (RTK / "circular.xml").read_text()
VECTORS = (OTHER / "astra_cone_vec.txt").read_text()
FAULTS = [
    ("", "empty"),
    (CIRCLE[:900], "the XML is broken"),
    (CIRCLE.replace('"3"', '"4"'), 'line 3: the version is "4"'),
    (CIRCLE.replace(">30<", ">31<"), "line 14: entry 1 of this view's Matrix"),
    (CIRCLE.replace("157.5", "157,5"), '"157,5" is not a number'),
    ("<svg/>", 'this XML is "svg"'),
    (xml(""), "no Projection"),
    (xml("<Projection/><SourceToDetectorDistance>9</SourceToDetectorDistance><Projection/>"), "mixed"),
    (VECTORS[:-12], "line 6 has 8 numbers"),
    (VECTORS[:-5] + "3", "line 6: the cells are"),
    (VECTORS.replace("2.54\n", "2.54 1230\n")[:-3], "line 6: the 13th number"),
    (xml("<SourceOfsetX>4</SourceOfsetX><Projection/>"), 'or write "SourceOffsetX"'),
    (VECTORS.replace("0 0 2.54\n", "0 1 2.54\n"), "line 2: the steps u and v"),
    ("0\n10\nten\n", 'line 3: "ten" is not a number'),
    ("angle\nNaN\n10\n", 'line 2: "NaN" is not a number'),
    ("1O\n20\n", 'line 1: "1O" is not a number'),
    ("0\n#N/A\n20\n", 'line 2: "#N/A" is not a number'),
    ("0,5\n1,5\n", "line 1 has 2 numbers"),
    ("[0 1 2 ... 357 358 359]", '"..." is not a number'),
    ("0\n1e9\n", "angles_deg must be from"),
    ("1\n" * 100_001, "limit of 100000"),
    ("{ [Sphere: r=1] rho=1 }", "this is a FORBILD phantom"),
]


@pytest.mark.parametrize("text, cause", FAULTS, ids=[cause for _, cause in FAULTS])
def test_a_fault_is_named(cli, text, cause):
    message = refusal(cli, "preset:head", "--geometry", write(cli, "faulty", text))
    assert message.startswith('error: "faulty": ') and cause in message


@pytest.mark.parametrize("command, cause", [
    (["convert", "--to", "astra-vectors", "-o", "g", *scanner("curved"), "--set", "scanner.beam=parallel"], "flat"),
    (["convert", "--to", "astra-vectors", "-o", "g", *scanner("mirrored"), "--set",
      "scanner.detector.curve_radius_mm=700"], "curves away"),
    (["convert", "-o", "g.xml", *scanner("askew"), "--set", "scanner.beam=parallel"], "take away the tilt"),
    (["project", "-o", "p.mha", *scanner("curved"), "--set", "scanner.beam=parallel"], "take away the curve radius"),
])
def test_a_scan_that_the_format_cannot_hold_is_refused(cli, command, cause):
    assert cause in cli(command[0], "preset:head", *command[1:], code=2).stderr
    assert cli.files() == []


def test_each_stack_gets_the_geometry_of_its_own_views(cli):
    command = ["project", "preset:head", *CELLS, "--views", "60:181:120", "-o", "v###.mhd"]
    write(cli, "v180.xml", "old")
    assert '"v180.xml" already exists' in cli(*command, code=2).stderr
    files = cli.json(*command, "--force")["files"]
    assert files == [f"v{view}.{ending}" for view in ["060", "180"] for ending in ["mhd", "raw", "xml"]] == cli.files()
    found = scene_of(cli, "preset:head", "--geometry", "v180.xml")["scanner"]["trajectory"]
    assert (found["views"], found["start_deg"]) == (1, 90)
