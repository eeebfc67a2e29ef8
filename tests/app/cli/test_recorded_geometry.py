"""A stack that records its geometry is reconstructed with that geometry, or not at all."""
import re
import shlex

import numpy as np
import pytest

SCAN = ["preset:head", "--backend", "cpu", "--set", "scanner.trajectory.views=24",
        "--set", 'scanner.detector={"columns": 40, "rows": 12, "cell_mm": [10, 8], "subsamples": 1}']
VOLUME = ["--size", "16,16,1", "-o", "volume.npy", "--force"]
CHANGES = ["scanner.trajectory.start_deg=90", "scanner.trajectory.arc_deg=-360", "scanner.source_to_axis_mm=400",
           "scanner.detector.offset_mm=[5,0]", "scanner.detector.rotation_deg=[0,0,2]", "scanner.beam=parallel"]


def reconstruct(cli, stack, *flags, code=0):
    result = cli("reconstruct", *SCAN, "--projections", stack, *VOLUME, *flags, code=code)
    return result.stderr if code else np.load(cli.folder / "volume.npy")


def simulated(cli, *flags):
    cli("project", *SCAN, *flags, "-o", "plain.npy")
    return reconstruct(cli, "plain.npy", *flags)


@pytest.mark.parametrize("name", ["a.tif", "a##.tif"])
@pytest.mark.parametrize("change", [*CHANGES, "scanner.detector.cell_mm=[11,8]"])
def test_a_tiff_names_the_flags_that_match_it(cli, name, change):
    cli("project", *SCAN, "--set", change, "-o", name)
    message = reconstruct(cli, name, code=2)
    assert "records another geometry" in message and "volume.npy" not in cli.files()
    flags = shlex.split(re.search(r"Use (--set .*)\. To try", message)[1])
    assert np.array_equal(reconstruct(cli, name, *flags), simulated(cli, "--set", change))


@pytest.mark.parametrize("name", ["a.mha", "a.mhd"])
@pytest.mark.parametrize("change", CHANGES)
def test_a_metaimage_names_the_geometry_beside_it(cli, name, change):
    cli("project", *SCAN, "--set", change, "-o", name)
    assert 'Use --geometry "a.xml"' in reconstruct(cli, name, code=2)
    right = simulated(cli, "--set", change)
    assert reconstruct(cli, name, "--set", change) == pytest.approx(right, abs=1e-4)
    scan = [*SCAN[:3], "--geometry", "a.xml"]
    cli("reconstruct", *scan, "--projections", name, *VOLUME)
    assert np.load(cli.folder / "volume.npy") == pytest.approx(right, abs=1e-3)


@pytest.mark.parametrize("name", ["a.tif", "a.mha"])
def test_another_geometry_file_is_refused_too(cli, name):
    cli("project", *SCAN, "-o", name)
    cli("convert", SCAN[0], *SCAN[3:], "--set", CHANGES[0], "-o", "other.xml")
    message = cli("reconstruct", SCAN[0], *SCAN[5:], "--geometry", "other.xml", "--projections", name, *VOLUME,
                  code=2).stderr
    assert "records another geometry" in message


def test_a_tiff_of_other_views_names_them(cli):
    cli("project", *SCAN, "--views", "1::2", "-o", "a.tif")
    assert "Use --views 1:24:2." in reconstruct(cli, "a.tif", "--views", "::2", code=2)


@pytest.mark.parametrize("name", ["a.tif", "a.mha", "a##.mha"])
def test_rounding_the_phantom_and_the_exposure_are_no_other_geometry(cli, name):
    cli("project", *SCAN, "--views", "::2", "-o", name)
    right = reconstruct(cli, name, "--views", "::2")
    flags = ["--set", "scanner.trajectory.start_deg=0.001", "--set", "phantom.shapes.2.density=0.5",
             "--set", "scanner.detector.subsamples=2"]
    assert reconstruct(cli, name, "--views", "::2", *flags) == pytest.approx(right, abs=1e-3)


def test_only_rtks_geometry_counts_as_a_record(cli):
    cli("project", *SCAN, "-o", "a.mha")
    right = reconstruct(cli, "a.mha")
    beside = cli.folder / "a.xml"
    beside.write_text(beside.read_text()[:300])
    assert "cannot be read" in reconstruct(cli, "a.mha", code=2)
    beside.write_text("<notes>Tuesday's scan</notes>")
    assert np.array_equal(reconstruct(cli, "a.mha"), right)


def test_a_metaimage_saved_without_its_origin_is_not_reconstructed_about_its_corner(cli):
    cli("project", *SCAN, "-o", "a.raw")
    (cli.folder / "a.mhd").write_text("NDims = 3\nDimSize = 40 12 24\nOffset = 0 0 0\nElementSpacing = 1 1 1\n"
                                      "ElementType = MET_FLOAT\nElementDataFile = a.raw\n")
    message = cli("reconstruct", *SCAN[:5], "--projections", "a.mhd", *VOLUME, code=2).stderr
    assert "puts the axis on the corner" in message
