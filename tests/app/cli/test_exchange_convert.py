"""`convert` for phantoms: round trips, refusals, and names that stay text."""
import csv
import re

import numpy as np
import pytest

from exchange_support import projections, scene_of, setting, shapes_of, turn, write

SCAN = ["--views", "0:720:250", *setting("scanner.detector", {"columns": 47, "rows": 39, "cell_mm": [5.1, 5.3],
                                                              "subsamples": 1})]


def phantom(shapes, overlap="add", name="Test"):
    return ["preset:head", *setting("phantom", {"name": name, "overlap": overlap, "shapes": shapes})]


def random_shapes(seed):
    random = np.random.default_rng(seed)
    shapes = []
    for index in range(24):
        kind = ["ellipsoid", "box", "cylinder", "cone"][index % 4]
        half = random.uniform(8, 40, 3)
        if kind == "cone" or index % 3 == 0:
            half[1] = half[0]
        angles = random.uniform(-180, 180, 3) if index < 12 else random.integers(-2, 3, 3) * 90.0
        planes = [{"normal": list(random.normal(size=3)), "offset_mm": 4}] * (index % 5 == 0)
        shapes.append({"type": kind, "density": random.uniform(-1, 2), "center_mm": list(random.uniform(-40, 40, 3)),
                       "half_axes_mm": list(half), "rotation_deg": list(angles), "clip_planes": planes,
                       "top_scale": [0, 0.4, 1][index % 3]})
    return shapes


def assert_same_phantom(cli, one, other):
    expected = projections(cli, *other, *SCAN)
    assert expected.any()
    np.testing.assert_allclose(projections(cli, *one, *SCAN), expected, rtol=0, atol=1e-4)


@pytest.mark.parametrize("seed, overlap, flags", [
    (1, "replace", []), (2, "replace", ["--phantom-axes", "rtk", "--scale", 3]),
    (3, "add", ["--forbild-overlap", "rtk"]),
    (4, "add", ["--forbild-overlap", "rtk", "--phantom-axes", "rtk", "--scale", 1e6]),
])
def test_every_shape_survives_forbild(cli, seed, overlap, flags):
    source = phantom(random_shapes(seed), overlap)
    cli("convert", *source, *flags, "-o", "a.pha")
    assert_same_phantom(cli, ["a.pha"], source)
    # What RTK's reader needs.
    text = (cli.folder / "a.pha").read_text()
    assert not re.search(r"\d[eE]|[^ \w]\w+[=(]|r1=0 |axis\(0,0,-1\) *(r\(|\])", text)
    assert text.count("{") == text.count("}") == 24


@pytest.mark.parametrize("name, flags", [
    ("a.csv", []), ("a.txt", ["--to", "table", "--centers", "as-written", "--phantom-axes", "rtk", "--scale", 7]),
])
def test_ellipsoids_survive_a_table(cli, name, flags):
    source = phantom([{**shape, "type": "ellipsoid", "clip_planes": []} for shape in random_shapes(5)])
    cli("convert", *source, *flags, "-o", name)
    assert_same_phantom(cli, [name], source)


def test_a_table_has_phantom3ds_numbers(cli):
    shape = {"density": 2, "half_axes_mm": [8, 16, 24], "center_mm": [4, -12, 20], "rotation_deg": [10, 20, 30]}
    cli("convert", *phantom([shape]), "--to", "table", "-o", "a.txt")
    row = np.loadtxt(cli.folder / "a.txt")
    rotation = turn(2, row[7]) @ turn(0, row[8]) @ turn(2, row[9])
    assert list(row[:4]) == [2, 0.1, 0.2, 0.3]
    np.testing.assert_allclose(rotation, turn(0, 10) @ turn(1, 20) @ turn(2, 30), atol=1e-12)
    np.testing.assert_allclose(rotation @ row[4:7] * 80, [4, -12, 20])


def ball(radius, x=0, density=1, **more):
    return {"density": density, "half_axes_mm": [radius] * 3, "center_mm": [x, 0, 0], **more}


@pytest.mark.parametrize("shapes, holds", [
    ([ball(50), ball(20, 30), ball(5, 30, -3)], True),
    ([ball(50), ball(20, 30.001)], False),
    ([ball(20, -20), ball(20, 20)], True),
    ([ball(20, -20), ball(20, 19.999)], False),
    ([ball(30, type="box"), ball(30, type="cylinder"), ball(30, type="cone")], True),
    ([ball(30), ball(17.3, type="box", rotation_deg=[10, 20, 30])], True),
    ([ball(30), ball(17.33, type="box", rotation_deg=[10, 20, 30])], False),
    ([ball(30, type="cone"), ball(13.4)], True),
    ([ball(30, type="cone"), ball(13.43)], False),
    ([ball(30, clip_planes=[{"normal": [side, 0, 0], "offset_mm": 0}]) for side in (1, -1)], True),
    ([ball(30, clip_planes=[{"normal": [1, 0, 0], "offset_mm": 9}]), ball(10)], False),
])
@pytest.mark.parametrize("overlap, rule, other", [("add", "last", "rtk"), ("replace", "rtk", "last")])
def test_the_other_rule_holds_just_the_shapes_in_a_uniform_background(cli, shapes, holds, overlap, rule, other):
    source = phantom(shapes, overlap)
    result = cli("convert", *source, "--forbild-overlap", rule, "-o", "a.pha", code=0 if holds else 2)
    if holds:
        assert_same_phantom(cli, ["a.pha"], source)
    else:
        assert "overlap in part" in result.stderr and f"--forbild-overlap {other}" in result.stderr
        assert cli.files() == []


def test_a_cone_that_points_down_is_written_upward_for_rtk(cli):
    source = phantom([ball(30, type="cone", rotation_deg=[179.9999, 0, 0])])
    cli("convert", *source, "-o", "a.pha")
    assert re.search(r"r2=3 l=6 axis\(0,0.00000\d+,0.99999\d+\)", (cli.folder / "a.pha").read_text())
    assert_same_phantom(cli, ["a.pha"], source)


def test_a_sum_is_reordered_so_that_no_shape_is_hidden(cli):
    source = phantom([ball(10), ball(50)])
    assert "reordered" in cli("convert", *source, "-o", "a.pha").stderr
    assert_same_phantom(cli, ["a.pha"], source)


def test_a_foam_changes_its_rule(cli):
    cli("convert", "preset:foam", "-o", "a.pha")
    assert [shape["density"] for shape in shapes_of(cli, "a.pha")] == [1] + [0] * 2000


def test_a_centre_is_moved_off_a_surface_for_rtk(cli):
    notes = cli("convert", "preset:shepp-logan", "--forbild-overlap", "rtk", "-o", "a.pha").stderr
    assert "one centre is moved" in notes
    assert "surface" not in cli("convert", "a.pha", "-o", "a.json").stderr
    assert_same_phantom(cli, ["a.pha"], ["preset:shepp-logan"])


def test_a_flag_overrules_the_files_comment(cli):
    cli("convert", *phantom([ball(30)]), "--scale", 3, "-o", "a.pha")
    assert "overruled" in cli("convert", "a.pha", "--scale", 1, "-o", "a.json").stderr
    assert shapes_of(cli, "a.pha", "--scale", 1)[0]["half_axes_mm"] == [10, 10, 10]


@pytest.mark.parametrize("shapes, overlap, name, cause", [
    ([ball(5, type="box")], "add", "a.csv", '"Box 1" is a box'),
    ([ball(5, clip_planes=[{"normal": [1, 0, 0], "offset_mm": 0}])], "add", "a.csv", "clipped ellipsoid"),
    ([ball(5), ball(5, 3)], "replace", "a.csv", "overlap in part"),
    ([{"type": "cone", "density": 1, "half_axes_mm": [1, 2, 3]}], "add", "a.pha", "cones are round"),
    ([ball(5, enabled=False)], "add", "a.tex", "nothing to write"),
])
def test_what_a_format_cannot_hold_is_refused(cli, shapes, overlap, name, cause):
    assert cause in cli("convert", *phantom(shapes, overlap), "-o", name, code=2).stderr
    assert cli.files() == []


NAMES = ['=HYPERLINK("x")', "a, =1+1;@b\t-2", "} { [Box: dx=9] rho=7 } x<0", "*/ // \\", "two\nlines", "\\u0041",
         "50% & $x_1^2$ #3 ~ \\input{f}", "Schädel 頭"]


@pytest.mark.parametrize("name, flags", [("a.pha", []), ("a.csv", []), ("a.txt", ["--to", "table"])])
def test_names_stay_text_and_come_back(cli, name, flags):
    shapes = [ball(1, 3 * index, name=text) for index, text in enumerate(NAMES)]
    cli("convert", *phantom(shapes, name=NAMES[2]), *flags, "-o", name)
    back = scene_of(cli, name)["phantom"]
    assert back["name"] == NAMES[2] and [shape["name"] for shape in back["shapes"]] == NAMES
    text = (cli.folder / name).read_text()
    assert "Box: dx=" not in text and text.count("{") == len(NAMES) * (name == "a.pha")
    for delimiter in ",; \t":
        cells = [cell for row in csv.reader(text.splitlines(), delimiter=delimiter) for cell in row]
        assert not [cell for cell in cells if cell.startswith(("=", "@", "+", "-"))]


def test_latex_escapes_names_and_holds_every_shape(cli):
    planes = [{"normal": [0, 2, 0], "offset_mm": 1}]
    shapes = [ball(1 / 3, name=NAMES[6], type="cone", top_scale=0.5, clip_planes=planes)]
    assert "rounded to 6 digits" in cli("convert", *phantom(shapes, name="R&D"), "-o", "a.tex").stderr
    text = (cli.folder / "a.tex").read_text()
    assert (r"1 & 50\% \& \$x\_1\textasciicircum{}2\$ \#3 \textasciitilde{} \textbackslash{}input\{f\} & Cone & $1$ & "
            r"$0$ & $0$ & $0$ & $0.333333$ &") in text
    assert r"{R\&D}" in text and "$0.5$ of that at the base" in text and r"$(0, 1, 0) \cdot l \le 1$" in text


def test_the_report_and_the_ending(cli):
    report = cli.json("convert", "preset:triple-helix", "-o", "a.CSV")
    assert report["to"] == {"format": "table", "scale_mm": 80, "phantom_axes": "native", "centers": "turned",
                            "forbild_overlap": None}
    assert report["files"] == ["a.CSV"] and "5 shapes are switched off, and left out" in report["notes"]
    write(cli, "a.txt", "old")
    assert "--force" in cli("convert", "preset:head", "--to", "scene", "-o", "a.txt", code=2).stderr
    for name in ["a.txt", "x.obj", "bare"]:
        assert "names no format" in cli("convert", "preset:head", "-o", name, "--force", code=2).stderr
    assert cli.files() == ["a.CSV", "a.txt"] and (cli.folder / "a.txt").read_text() == "old"
    cli("convert", "preset:head", "--to", "scene", "-o", "a.txt", "--force")
    assert scene_of(cli, "a.txt") == scene_of(cli, "preset:head")
