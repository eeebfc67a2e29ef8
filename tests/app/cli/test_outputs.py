"""What an output may replace: never an input, and never only a part of a series."""
import numpy as np
import pytest

DETECTOR = ["--set", 'scanner.detector={"columns": 12, "rows": 8, "cell_mm": [24, 24]}']
CPU = ["--backend", "cpu"]
# As RTK's own writer lays it out.
RTK_GEOMETRY = """<?xml version="1.0"?>
<!DOCTYPE RTKGEOMETRY>
<RTKThreeDCircularGeometry version="3">
    <SourceToIsocenterDistance>1000</SourceToIsocenterDistance>
    <SourceToDetectorDistance>1500</SourceToDetectorDistance>
""" + "".join(f"  <Projection>\n    <GantryAngle>{angle}</GantryAngle>\n  </Projection>\n"
              for angle in range(0, 360, 30)) + "</RTKThreeDCircularGeometry>\n"
COMMENTED = """// Measured on the bench.
{"format": "phantomscope-scene", "version": 1, "phantom": {"name": "a", "shapes": []}}
"""


def scan(views):
    return ["preset:head", *DETECTOR, "--set", f"scanner.trajectory.views={views}", *CPU]


def contents(cli):
    return {path.name: path.read_bytes() for path in cli.folder.iterdir()}


def refusal(cli, *args):
    """The message of a command that must change nothing."""
    before = contents(cli)
    message = cli(*args, code=2).stderr
    assert contents(cli) == before
    return message


def write_metaimage(cli, name, data, views):
    header = (f"ObjectType = Image\nNDims = 3\nDimSize = 12 8 {views}\nElementSpacing = 24 24 1\n"
              f"Offset = -132 -84 0\nElementType = MET_FLOAT\nElementDataFile = {data}\n").encode()
    cells = np.zeros((views, 8, 12), "<f4").tobytes()
    (cli.folder / name).write_bytes(header + cells if data == "LOCAL" else header)
    if data != "LOCAL":
        (cli.folder / data).write_bytes(cells)


@pytest.mark.parametrize("force", [[], ["--force"]])
@pytest.mark.parametrize("command", [
    ["project", *CPU, "--views", "0:3", "-o", "scan.mha"],
    ["project", *CPU, "-o", "./scan.mhd"],
    ["project", *CPU, "-o", "link.raw"],
    ["project", *CPU, "-o", "hard.mha"],
    ["voxelize", *CPU, "--size", 16, "-o", "link.raw"],
    ["convert", "-o", "scan.xml"],
    ["convert", "--to", "scene", "-o", "link.raw"],
], ids=lambda command: f"{command[0]} {command[-1]}")
def test_the_geometry_file_is_not_replaced(cli, command, force):
    (cli.folder / "scan.xml").write_text(RTK_GEOMETRY)
    (cli.folder / "link.raw").symlink_to("scan.xml")
    (cli.folder / "hard.xml").hardlink_to(cli.folder / "scan.xml")
    message = refusal(cli, *command, "preset:head", *DETECTOR, "--geometry", "scan.xml", *force)
    assert "is one of the files being read" in message and "--force" not in message


@pytest.mark.parametrize("source, output", [
    ("a.pha", ["a.pha"]), ("a.pha", ["a.pha", "--to", "scene"]), ("a.csv", ["a.csv"]),
    ("a.json", ["a.json", "--to", "forbild"]), ("includes.pha", ["a.pha"]),
])
def test_a_phantom_is_not_replaced(cli, source, output):
    (cli.folder / "a.pha").write_text("{ [Sphere: r=5] rho=1 }\n")
    (cli.folder / "includes.pha").write_text('#include "a.pha"\n{ [Sphere: r=1] rho=2 }\n')
    (cli.folder / "a.csv").write_text("1,0.5,0.5,0.5,0,0,0,0,0,0\n")
    cli("convert", "a.csv", "-o", "a.json")
    assert "is one of the files being read" in refusal(cli, "convert", source, "--force", "-o", *output)


@pytest.mark.parametrize("stack, output", [
    ("a.mhd", "cells.raw"), ("a.mhd", "cells.mhd"), ("scan.mha", "scan.mha"), ("scan.mha", "scan.mhd"),
])
def test_no_file_of_a_stack_is_replaced(cli, stack, output):
    write_metaimage(cli, "a.mhd", "cells.raw", 12)
    write_metaimage(cli, "scan.mha", "LOCAL", 12)
    (cli.folder / "scan.xml").write_text(RTK_GEOMETRY)
    assert "is one of the files being read" in refusal(cli, "compare", *scan(12), stack, "-o", output, "--force")


def test_a_scene_is_converted_onto_itself_unless_it_has_comments(cli):
    path = cli.folder / "a.json"
    command = ["convert", "a.json", "-o", "./a.json", "--set", "phantom.name=b//c"]
    path.write_text(COMMENTED)
    assert "has comments" in refusal(cli, *command, "--force")
    path.write_text(COMMENTED.partition("\n")[2])
    assert "--force" in refusal(cli, *command)
    for _ in range(2):  # The slashes in the name are no comment.
        cli(*command, "--force")
        assert '"b//c"' in path.read_text()


@pytest.mark.parametrize("name", ["x.obj", "x.txt", "x"])
def test_an_ending_that_names_no_format_is_refused(cli, name):
    message = refusal(cli, "convert", "preset:head", "-o", name)
    assert "names no format" in message and ".json" in message and "--to" in message
    assert cli.json("convert", "preset:head", "-o", name, "--to", "table")["to"]["format"] == "table"


@pytest.mark.parametrize("name", ["p##.proj", "p#.tif", "p##.mhd"])
@pytest.mark.parametrize("shorter", [scan(4), [*scan(12), "--views", "0:4"], [*scan(12), "--views", "::3"]],
                         ids=["fewer views", "a range", "a stride"])
def test_a_shorter_series_does_not_replace_a_part_of_a_longer_one(cli, name, shorter):
    cli("project", *scan(12), "-o", name)
    message = refusal(cli, "project", *shorter, "-o", name, "--force")
    assert "and 7 more would be left from the old series" in message


def test_a_series_is_not_put_before_the_tail_of_a_longer_one(cli):
    cli("project", *scan(12), "--views", "6:12", "-o", "p##.proj")
    assert '"p06.proj" and 5 more' in refusal(cli, "project", *scan(6), "-o", "p##.proj")


def test_fewer_slices_do_not_replace_a_part_of_a_volume(cli):
    command = ["voxelize", "preset:head", *CPU, "-o", "z##.tif", "--force", "--size"]
    cli(*command, "16,16,5")
    assert '"z04.tif" would be left' in refusal(cli, *command, "16,16,4")


def test_a_series_is_written_in_parts_and_replaced_whole(cli):
    assert "join" not in cli("project", *scan(6), "--views", "3:6", "-o", "p#.proj").stderr
    assert '"p3.proj" and 2 more' in cli("project", *scan(6), "--views", "0:3", "-o", "p#.proj").stderr
    assert cli.json("compare", *scan(6), "p#.proj")["max_error"] == 0
    cli("project", *scan(11), "-o", "p#.proj", "--force")
    assert cli.json("compare", *scan(11), "p#.proj")["max_error"] == 0
    assert len(cli.files()) == 11
