"""Phantom files as people write and save them: the clean file's result, or the line and the cause."""
import numpy as np
import pytest

from exchange_support import OTHER, refusal, scene_of, shapes_of, write

ROWS = [["1", "0.69", "0.92", "0.81", "0", "0", "0", "0", "0", "0"],
        ["-0.2", "0.11", "0.31", "0.22", "0.22", "-0.1", "0.05", "-18", "25", "10.5"]]
NAMES = "A a b c x0 y0 z0 phi theta psi".split()


def table(between, end="\n", rows=ROWS):
    return "".join(between.join(row) + end for row in rows)


def comma(text):
    return text.replace(".", ",")


TABLES = {
    "tabs": table("\t"),
    "commas": table(", "),
    "old Mac": table(",", "\r"),
    "Excel": "\ufeffTable 1,,,\r\n,,,\r\n" + table(",", ",,\r\n", [NAMES, ROWS[0], [""] * 10, ROWS[1]]),
    "German Excel": "sep=;\n" + comma(table(";", "\r\n", [NAMES, *ROWS])),
    "German paste": comma(table("\t")),
    "German spaces": comma(table(" ")),
    "quoted": comma(table('"|"', '"\n', [['"' + row[0], *row[1:]] for row in ROWS])).replace("|", ","),
    "MATLAB": "% A a b c x0 y0 z0 phi theta psi\n% ---\ne = [ ...\n" + table("  ", "; % row\n").replace(" 0.", " .")
              + "];",
    "MATLAB on one line": "e = [" + table(",", ";")[:-1] + "];",
    "MATLAB continued": "e = [" + table(" ").replace(" 0.22 -", " ...\n 0.22 -") + "]",
    "NumPy": "e = np.array([[" + table(", ", "],\n [")[:-4] + "])\n",
    "paper": "3D Shepp-Logan, 2 ellipsoids\n\n" + table("\u00a0").replace("-", "\u2212").replace("10.5", "10.5°"),
    "density last": table(" ", rows=[row[1:] + row[:1] for row in [NAMES, *ROWS]]),
    "capitals": table(",", rows=[row[1:] + row[:1] for row in [[name.upper() for name in NAMES], *ROWS]]),
    "swapped case": table(",", rows=[[name.swapcase() for name in NAMES], *ROWS]),
    "named": table(",", rows=[[*NAMES, "name"], [*ROWS[0], '"skull; outer"'], [*ROWS[1], '"left, #2"']]),
    "units": table(",", rows=[row[::-1] for row in [["Density", *NAMES[1:7], "φ (deg)", "θ [deg]", "ψ (°)"], *ROWS]]),
    "pandas": table(",", rows=[["", *NAMES], ["0", *ROWS[0]], ["1", *ROWS[1]]]),
    "more columns": table(";", rows=[["#", *NAMES, "Remark"], ["1", *ROWS[0], ""], ["2", *ROWS[1], "left, small"]]),
}


@pytest.mark.parametrize("form", TABLES)
def test_a_table_reads_the_same_however_it_is_saved(cli, form):
    clean = shapes_of(cli, write(cli, "clean.txt", table(" ")))
    assert [shape["half_axes_mm"] for shape in clean] == [[55.2, 73.6, 64.8], [8.8, 24.8, 17.6]]
    assert shapes_of(cli, write(cli, "t.txt", TABLES[form])) == clean


BALL = "{ [Sphere: x=1 y=-2 r=3] rho=1.5 }\n"
BALLS = {
    "tight": "{[Sphere:x=1\ty=-2\r\nr=3]rho=1.5}",
    "loose": '\ufeffPhantom{ "a" [ sphere : r = +3. y = - 2 x = 1e0 rho = .15e1 ] }',
    "German": "/* {[Box:]} */ { [Sphere: center (1,-2,0) r=3] formel=H2O dichte=1.5 } // { [Box: ] }",
    "arithmetic": "{ [Sphere: x=2*sin(30) y=4*cos(120) z=1-2+1 r=sqrt(1+2*(7-3))] rho=12/4/2 }",
    "textual": "#define Y -5\n#define SUM 1+1\n{ [Sphere: x=2*SUM-2 y=3+Y r=-Y-2] rho=1.5 }",
    "macros": "#define REL\n#define HALF(a) (a)/2\n#define B(X, R) \\ \r\n { [Sphere: x=X y=-2 r=R] rho=1.5 REL }\r\n"
              "B(HALF(HALF(4)),\n sqrt(9))",
    "redefined": '# 1 "file"\n# A remark\n#define r 7\n#undef r\n#define R 2\n#define R 3\n' + BALL.replace("=3", "=R"),
}


@pytest.mark.parametrize("form", BALLS)
def test_forbild_reads_the_same_however_it_is_written(cli, form):
    [ball] = shapes_of(cli, write(cli, "ball", BALLS[form]))
    assert (ball["density"], ball["center_mm"], ball["half_axes_mm"]) == (1.5, [10, -20, 0], [30, 30, 30])


def test_includes_are_found_beside_their_file_and_named_in_errors(cli):
    (cli.folder / "parts").mkdir()
    write(cli, "parts/tissues", "#define BONE 1.9")
    write(cli, "parts/ball", '#include "tissues"\n{ [Sphere: r=1] rho=BONE }')
    assert shapes_of(cli, write(cli, "main", '#include "parts/ball"\n'))[0]["density"] == 1.9
    write(cli, "parts/tissues", "")
    assert '"main": line 2 of "parts/ball": "BONE" is not a number' in refusal(cli, "main")


def test_the_two_overlap_rules_differ_where_a_shape_pokes_out(cli):
    write(cli, "a", "{ [Sphere: r=2] rho=2 } { [Sphere: x=1.5 r=1] rho=0.5 }")
    for rule, along_x in [("last", [2, 2, 0.5, 0.5]), ("rtk", [2, 2, 0.5, -1.5])]:
        cli("voxelize", "a", "--forbild-overlap", rule, "--size", "5,1,1", "--voxel", 11, "-o", "v.npy", "--force")
        assert list(np.load(cli.folder / "v.npy").ravel()[1:]) == along_x


def test_under_rtks_rule_a_surface_is_inside_and_a_clip_plane_outside(cli):
    write(cli, "a", "{ [Sphere: r=2 y<1] rho=2 } { [Sphere: x=2 r=.1] rho=3 } { [Sphere: y=1 r=.1] rho=3 }")
    assert [shape["density"] for shape in shapes_of(cli, "a", "--forbild-overlap", "rtk")] == [2, 1, 3]


MODEL = "Model : 1;\nComponents : 1;\nTimeSteps : 1;\nObject : ellipsoid 1 0 0 0 .5 .5 .5 0 0 0;\n"


def doubling(first, call=""):
    return f"#define M0{call} {first}\n" + "".join(
        f"#define M{n + 1}{call} M{n}{call} M{n}{call} M{n}{call} M{n}{call}\n" for n in range(30)) + f"M30{call}\n"


FAULTS = [
    (table(" ").replace("0.31", "O.31"), 'line 2: "O.31" is not a number'),
    (table(" ").replace("0.69", "0.6.9"), 'line 1: "0.6.9" is not a number'),
    (table(" ").replace("10.5", "10%"), 'line 2: "10%" is not a number'),
    (table(" ").replace("-0.2", "nan"), 'line 2: "nan" is not a number'),
    (table(",").replace("-0.2", "#DIV/0!"), 'line 2: "#DIV/0!" is not a number'),
    (table(" ") + "Total\n", 'line 3: "Total" is not a number'),
    (table(",").replace("0.31", ""), "line 2 has 9 numbers"),
    (table(" ")[:-9], "line 2 has 8 numbers"),
    (table(";").replace("25", "1,025"), "use one decimal mark"),
    (table(" ").replace("0.31", "-0.31"), "line 2: after scaling, each half axis must be"),
    ("e = [\n" + table(" "), "line 1: this bracket is never closed"),
    ("1.0e+02 *\n" + table(" "), "line 1: MATLAB has pulled out a common factor"),
    ("a b c x0 y0 z0 phi theta psi mu\n" + table(" "), "line 1: this header does not name each"),
    ("A,a,b,c,x0,y0,z0,phi (rad),theta,psi\n" + table(","), "line 3: theta has no unit"),
    (table(" ").encode("utf-16"), "line 1: this is not UTF-8"),
    ((BALL + "// Schädel").encode("latin-1"), "line 2: this is not UTF-8"),
    (BALL + BALL[:20], "line 2: the shape that starts here has no closing brace"),
    (BALL[:-3] + "\n" + BALL, "line 1: the shape that starts here has no closing brace"),
    (BALL + BALL[1:], "line 2: this shape has no opening brace"),
    (BALL + "/* more", "line 2: this comment has no closing"),
    ("#define B(r) " + BALL + "B(2", "line 2: the arguments of \"B\" have no closing parenthesis"),
    (BALL + "Vertebra(0,1)", 'line 2: the macro "Vertebra" is not defined'),
    (BALL.replace("Sphere", "Spere"), 'the nearest is "Sphere"'),
    (BALL.replace("Sphere", "Tetrahedron"), "Tetrahedron is not supported"),
    (BALL.replace("r=3", "r=3 dx=1"), 'has no use for "dx"'),
    (BALL.replace("r=3", "r=3 x=2"), '"x" is given twice'),
    (BALL.replace("r=3", ""), "Sphere needs r"),
    (BALL.replace("1.5", "1,5"), "write decimals with a point"),
    (BALL.replace("r=3", "r=3;"), "CONRAD"),
    (BALL.replace("r=3", "r=1/0"), "not finite"),
    (BALL.replace("r=3", "r=3" + " x<9" * 17), "the limit is 16"),
    (BALL.replace("r=3", "r=" + "(" * 5000), "32 deep"),
    ("{ [Ellipsoid_free: dx=1 dy=2 dz=3 a_x(1,0,0) a_y(1,1,0)] rho=1 }", "must be perpendicular"),
    ("#ifdef BIG\n" + BALL, 'line 1: "#ifdef" is not supported'),
    ("#define WATER 1\n", "has no shapes"),
    ("// phantomscope: overlap=first\n" + BALL, 'line 1: "overlap=first" is no rule'),
    ('#include "absent"\n', 'line 1: there is no file "absent"'),
    ('\n#include "./faulty"\n', 'line 2: "./faulty" includes itself'),
    ("#define A B\n#define B A A\nA", 'line 3: the macro "A" uses itself'),
    (doubling("Phantom"), "line 32: the macros and includes expand past the limit"),
    (doubling("", "(a)"), "line 32: the macros and includes expand past the limit"),
    ("#define F(a) a\n" + "F(" * 5000 + ")" * 5000, "32 deep"),
    (MODEL.replace("Components : 1", "Components : 2"), "line 1: Components is 2, but the objects number 1"),
    (MODEL[:-6], "line 4: the object has 8 numbers"),
    (MODEL.replace(".5", "0,5"), 'line 4: "0,5" is not a number'),
    (MODEL.replace("ellipsoid", "gaussian"), "line 4: TomoPhantom's gaussian is not of constant density"),
    (MODEL.replace("ellipsoid", "parabola1"), "line 4: TomoPhantom's parabola1 is not of constant density"),
    (MODEL.replace("ellipsoid", "rectangle"), "line 4: the 2D object has 10 numbers"),
    (MODEL + MODEL.replace("Model : 1", "Model : 08"), "choose one of 1, 8 with --model"),
]


@pytest.mark.parametrize("text, cause", FAULTS, ids=[cause for _, cause in FAULTS])
def test_a_fault_is_named(cli, text, cause):
    message = refusal(cli, write(cli, "faulty", text))
    assert message.startswith('error: "faulty": ') and cause in message


def test_includes_that_multiply_are_stopped(cli):
    write(cli, "f30", "")
    for level in range(30):
        write(cli, f"f{level}", f'#include "f{level + 1}"\n' * 2)
    assert "the includes pass the limit" in refusal(cli, "f0")


def test_what_is_assumed_or_ignored_is_said(cli):
    notes = cli("convert", OTHER / "tomophantom_rotated.dat", "-o", "a.json").stderr
    for note in ["model 1, 80 mm per unit", "lines 5, 6: the second and third angles"]:
        assert note in notes
    write(cli, "b", 'Text "Ball"\n{ "core" [Sphere: r=1] formula=H2O rho=1 }')
    notes = cli("stats", "b", "--views", 0).stderr
    for note in ["10 mm per unit", "formula= is ignored"]:
        assert note in notes
    phantom = scene_of(cli, "b", "--set", "phantom.shapes.0.density=4")["phantom"]
    assert (phantom["name"], phantom["shapes"][0]["name"], phantom["shapes"][0]["density"]) == ("Ball", "core", 4)
