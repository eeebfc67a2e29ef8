"""Nikon's .xtekct and its logs of angles."""
import numpy as np
import pytest

from exchange_support import RTK, refusal, scene_of, turn, write

CASES = RTK.parent / "exchange-cases"
SCAN = (CASES / "nikon.xtekct").read_text()
ANG = (CASES / "nikon.ang").read_text()
CTDATA = "Projections\tFrames\tExposure(ms)\n12\t1\t500.00\nProjection\tAngle(deg)\tTime(s)\n" + "".join(
    f"{view + 1}\t{30 * view:07.3f}\t{view / 2:07.3f}\n" for view in range(12))


def scanner_of(cli, text, *flags):
    return scene_of(cli, "preset:head", "--geometry", write(cli, "scan", text), *flags)["scanner"]


def test_a_scan_sets_the_distances_the_detector_and_the_circle(cli):
    scanner = scanner_of(cli, SCAN, "--set", "scanner.detector.subsamples=2")
    detector, trajectory = scanner["detector"], scanner["trajectory"]
    assert (scanner["source_to_axis_mm"], scanner["axis_to_detector_mm"]) == (1000, 230)
    assert (detector["columns"], detector["rows"], detector["cell_mm"]) == (64, 48, [3.8, 3.8])
    assert (trajectory["views"], trajectory["start_deg"], trajectory["arc_deg"]) == (12, 0, 360)


@pytest.mark.parametrize("keys, axis, roll, tilt", [
    ("", 0, 0, 0),
    ("CentreOfRotationTop=5\nCentreOfRotationBottom=2", 3.5 * 1000 / 1230, -np.degrees(np.arctan2(3, 48 * 3.8)), 0),
    ("CentreOfRotationTop=5\nObjectOffsetX=-4\nObjectRoll=2\nObjectTilt=25", -4, 2, 25),
])
def test_the_rays_are_cils(cli, keys, axis, roll, tilt):
    """CIL has the beam along +y, and columns along -x. Its volume is ours after a quarter turn."""
    text = SCAN.replace("InitialAngle=0", "InitialAngle=17") + f"DetectorOffsetX=6\nDetectorOffsetY=-9\n{keys}"
    cli("convert", "preset:head", "--geometry", write(cli, "scan", text), "--to", "astra-vectors", "-o", "ours.txt")
    vectors = np.array([[axis, -1000, 0], [axis - 6, 230, -9], [-3.8, 0, 0], [0, 0, -3.8]])
    vectors = vectors @ turn(0, -tilt) @ turn(1, roll)
    azimuth = np.degrees(np.arctan2(vectors[0, 1], vectors[0, 0]))
    expected = [(vectors @ turn(2, 17 + 30 * view - azimuth).T).ravel() for view in range(12)]
    np.testing.assert_allclose(np.loadtxt(cli.folder / "ours.txt"), expected, atol=1e-6)


@pytest.mark.parametrize("saved", [
    b"\xef\xbb\xbf" + SCAN.replace("\n", "\r\n").encode(),
    SCAN.replace("scan", "Prüfling 5µm").encode("cp1252"),
    SCAN.replace("3.8", "3,8").replace("=", " = ").lower(),
    SCAN.replace("1000", "100").replace("1230", "123").replace("3.8", "0.38") + "Units=cm\n",
    "; a comment\n" + SCAN + "[CTPro]\nProjections=7\n",
], ids=["Notepad", "code page", "commas", "centimetres", "other sections"])
def test_a_scan_reads_as_people_save_it(cli, saved):
    assert scanner_of(cli, saved) == scanner_of(cli, SCAN)


@pytest.mark.parametrize("text", [
    ANG, ANG.replace("\t", " "), ANG.partition("\n")[2].replace("\t", ""), ANG.replace(".", ","), CTDATA,
    "\ufeff" + CTDATA.replace("\t", " ").replace("\n", "\r\n\r\n"),
], ids=range(6))
def test_a_log_gives_its_angles(cli, text):
    assert scanner_of(cli, text)["trajectory"]["angles_deg"] == list(range(0, 360, 30))


def test_a_log_has_the_unit_of_its_header(cli):
    assert scanner_of(cli, "Proj Angle (deg)\n1: 0\n2: 1.5\n")["trajectory"]["angles_deg"] == [0, 1.5]
    angles = scanner_of(cli, "Proj\tAngle(rad)\n1:\t0\n2:\t1.5\n")["trajectory"]["angles_deg"]
    assert angles == pytest.approx([0, np.degrees(1.5)])


FAULTS = [
    (SCAN.partition("AngularStep")[0], "it has no AngularStep"),
    (SCAN.replace("=64", "=64.5"), 'line 5: DetectorPixelsX is "64.5", but must be a whole number'),
    (SCAN.replace("=1230", "=230"), 'SrcToDetector is "230", but must be at least SrcToObject'),
    (SCAN.replace("=1000", "=far"), 'SrcToObject is "far", but must be a number'),
    (SCAN + "Projections=13\n", "line 12: Projections has another value in line 9"),
    (SCAN + "Units=pixels\n", "must be a unit of length"),
    (SCAN + "ObjectOffsetX=900\n", "leave the axis outside"),
    (SCAN + "x=" + "0" * 2**20, "limit of 1 MB"),
    (SCAN.replace("XTekCT", "XTekHelixCT"), "only the circular one is read"),
    (ANG.replace("4:\t090.000\n", ""), "line 5: this is projection 5, and 4 should come next"),
    (ANG.replace("090.000", ""), 'line 5: "4" is not a projection\'s number and its angle'),
    ("1: 0\n2: 1.571\n3: 3.142\n", "may be radians or degrees"),
    (CTDATA.partition("\n9\t")[0], "it counts 12 projections, and lists 8"),
]


@pytest.mark.parametrize("text, cause", FAULTS, ids=[cause for _, cause in FAULTS])
def test_a_fault_is_named(cli, text, cause):
    assert cause in refusal(cli, "preset:head", "--geometry", write(cli, "scan", text))


@pytest.mark.parametrize("name", ["nikon.xtekct", "nikon.ang"])
def test_the_files_are_no_scenes_and_hold_no_radians(cli, name):
    assert "Nikon's geometry, which goes after --geometry" in refusal(cli, CASES / name)
    assert "--angle-unit" in refusal(cli, "preset:head", "--geometry", CASES / name, "--angle-unit", "rad")
