"""Files and flags that are easy to misread: each gives the right values, or is refused with its cause."""

import gzip
import json
import zipfile

import numpy as np
import pytest

from exchange_support import OTHER, RTK, projections, read_metaimage, refusal, scene_of, setting, write

CASES = RTK.parent / "exchange-cases"
HEADER = "A,a,b,c,x0,y0,z0,phi,theta,psi"
ROW = "1,.6,.5,.4,0,0,0,0,0,0"


def shapes(cli, *source):
    return scene_of(cli, *source)["phantom"]["shapes"]


def angles(cli, *geometry):
    return scene_of(cli, "preset:head", "--geometry", *geometry)["scanner"]["trajectory"]["angles_deg"]


@pytest.mark.parametrize(
    "name, expected",
    [
        ("table-hash-in-name.csv", {"name": ["Insert #1", "body"]}),
        ("table-two-line-name.csv", {"name": ["Skull\nouter", "body"]}),
        ("table-in-mm.csv", {"half_axes_mm": [[50, 40, 30]]}),
        (
            "table-tigre.txt",
            {
                "density": [1.5, -0.4],
                "half_axes_mm": [[56, 72, 64], [16, 24, 20]],
                "center_mm": [[8, 0, 0], [16, 8, -24]],
            },
        ),
        ("forbild-axis.pha", {"half_axes_mm": [[60, 30, 45]], "rotation_deg": [[0, 0, 0]]}),
    ],
)
def test_a_phantom_is_read_whole(cli, name, expected):
    found = shapes(cli, CASES / name)
    assert {key: [shape[key] for shape in found] for key in expected} == expected


@pytest.mark.parametrize(
    "name, cause",
    [
        ("table-centre-first.csv", '"rot_x", "rot_y", "rot_z"'),
        ("table-total-row.csv", "line 4 looks like a summary"),
        ("table-with-type.csv", 'line 2: this shape is "box"'),
        ("forbild-rho-outside.pha", "line 1: this Sphere has no rho"),
        ("forbild-percent.pha", 'line 1: "%" stands outside'),
        ("forbild-union.pha", "--forbild-overlap last"),
        ("angles-bare-radians.txt", "--angle-unit"),
        ("angles-numpy-pairs.txt", "line 1 has 2 numbers"),
        ("angles-decimal-comma.txt", "line 2 has 2 numbers"),
        ("angles-empty-column.csv", 'line 2: the column "angle" is empty'),
        ("astra-parallel3d-vec.txt", "--set scanner.beam=parallel"),
    ],
)
def test_an_ambiguous_file_is_refused(cli, name, cause):
    before = [] if name.startswith(("table", "forbild")) else ["preset:head", "--geometry"]
    assert cause in refusal(cli, *before, CASES / name)


@pytest.mark.parametrize(
    "name",
    [
        "Insert #1",
        "# 2",
        "5 % iodine",
        "fat % high",
        'rod 2" long',
        "lung [left]",
        "a; b",
        "cone 30°",
        "1 2 3",
        "left – upper",
        "e = [x]",
    ],
)
@pytest.mark.parametrize("between", [",", "\t"])
def test_a_name_stays_as_it_is_written(cli, name, between):
    first = f'"{name}"' if name.startswith("#") else name
    for text in [f"name,{HEADER}\n{first},{ROW}\n{first},{ROW}\n", f"{HEADER},name\n{ROW},{name}\n{ROW},{name}\n"]:
        assert [shape["name"] for shape in shapes(cli, write(cli, "t", text.replace(",", between)))] == [name, name]


def headed(length, angle):
    names = HEADER.split(",")
    return ",".join(["A", *(length.format(name) for name in names[1:7]), *(angle.format(name) for name in names[7:])])


IN_CM = "1,5,4,3,0,0,2,0.5235987755982988,0,0"


@pytest.mark.parametrize(
    "text",
    [
        *[
            f"{headed(length, angle)}\n{IN_CM}"
            for length, angle in [
                ("{} (cm)", "{} (rad)"),
                ("{}[CM]", "{}[Radians]"),
                ("{}_cm", "{}_rad"),
                ("{}/cm", "{} / rad"),
                ("{} in centimetres", "{} in radians"),
                ("{}Cm", "{}Rad"),
            ]
        ],
        f"{headed('{} (cm)', '{} (rad)')}\n{IN_CM}".replace(",", " "),
        f"# {headed('{}_cm', '{}_rad')}\n{IN_CM}",
        f"{HEADER}\ng/cm³,cm,cm,cm,cm,cm,cm,rad,rad,rad\n{IN_CM}",
        f"{HEADER}\n[-],[cm],[cm],[cm],[cm],[cm],[cm],[rad],[rad],[rad]\n{IN_CM}".replace(",", " "),
        f"Lengths in cm; angles in radians\n{HEADER}\n{IN_CM}",
        f"% units: cm\n% angles (rad)\n{IN_CM}",
        "1,5 cm,40mm,0.03 m,0,0,2cm,30°,0,0",
        "A,a (mm),b (cm),c (µm),x0 (m),y0 (m),z0 (m),phi (°),theta,psi\n1,50,4,30000,0,0,.02,30,0,0",
    ],
)
def test_a_tables_units_are_honoured(cli, text):
    [shape] = shapes(cli, write(cli, "t", text))
    found = [*shape["half_axes_mm"], *shape["center_mm"], *shape["rotation_deg"]]
    assert found == pytest.approx([50, 40, 30, 0, 0, 20, 0, 0, 30], abs=1e-9)


def test_a_row_of_units_and_a_size_in_a_title(cli):
    [shape] = shapes(cli, CASES / "table-units-row.csv")
    assert shape["half_axes_mm"] == [0.6, 0.5, 0.4] and shape["rotation_deg"] == pytest.approx([0, 0, 30], abs=1e-3)
    assert shapes(cli, write(cli, "t", f"Head with 5 mm beads\n{ROW}"))[0]["half_axes_mm"] == [48, 40, 32]
    assert shapes(cli, write(cli, "f", "// Lengths in mm\n{ [Sphere: r=5] rho=1 }"))[0]["half_axes_mm"] == [5, 5, 5]
    assert "states a unit of 1 mm" in refusal(cli, CASES / "table-in-mm.csv", "--scale", 80)


@pytest.mark.parametrize(
    "comment", [f"% {ROW}", "# " + "- " * 12, "# This is a table of 3 or 4 shapes that I made in 2024"]
)
def test_a_comment_that_is_no_header_is_passed_over(cli, comment):
    assert [shape["half_axes_mm"] for shape in shapes(cli, write(cli, "t", f"{comment}\n{ROW}"))] == [[48, 40, 32]]


def test_a_shape_that_we_wrote_may_have_any_name(cli):
    names = [*setting("phantom.shapes.11.name", "Total"), *setting("phantom.name", "Beads in cm")]
    cli("convert", "preset:beads", *names, "-o", "t.csv")
    assert shapes(cli, "t.csv")[11]["name"] == "Total"


@pytest.mark.parametrize(
    "text, cause",
    [
        (f"mu,l1,l2,l3,p1,p2,p3,e1,e2,e3\n{ROW}", "line 1: this header does not name each"),
        (f"# mu l1 l2 l3 p1 p2 p3 e1 e2 e3\n{ROW}", "line 1: this header does not name each"),
        (f"A,a,b,c,x0,y0,z0,roll,pitch,yaw\n{ROW}", '"roll", "pitch", "yaw"'),
        (f"{HEADER},enabled\n{ROW},no", 'line 1: the column "enabled" is unknown'),
        (f"{HEADER.replace('A', 'A (HU)')}\n{ROW}", 'the density is in "HU"'),
        (f"{HEADER.replace(',a,', ',a (voxels),')}\n{ROW}", '"voxels" is not understood'),
        (f"{HEADER.replace(',a,', ',a (mm),')}\n{ROW}", "line 2: b has no unit"),
        (f"{HEADER}\n1,?,?,?,?,?,?,0,0,0\n{ROW}", "line 2"),
        (f"name,{HEADER}\n#1,{ROW}\nb,{ROW}", "line 2 may be a comment"),
        (f"name,{HEADER}\nb,{ROW}\n#1,{ROW}", "line 3 may be a comment"),
        (f'name,{HEADER}\n"open,{ROW}\nb,{ROW}', "line 2: this quotation has no end"),
        (f"{ROW}\n{ROW}\n{ROW}\n3,1.8,1.5,1.2,0,0,0,0,0,0", "line 4 looks like a summary"),
        (f"name,{HEADER}\nb,{ROW}\nEND", 'line 3: "END" is not a number'),
        (f"old = [{ROW}]\nnew = [{ROW}]", "line 2: a second array"),
        ("-0.02 0.41 0.16 0.21 -0.22 0 -0.25 108 0 0", "--centers as-written"),
        ("# a b c x0 y0 z0 phi1 phi2 phi3 A\n.1 .3 .2 .22 0 0 -18 0 10 -.2", "line 2: TIGRE turns"),
        ("{ [Sphere: r=1] rho=1 }\nRIBS\n", 'line 2: "RIBS" stands outside'),
        ("{ [Cylinder_z: r=1 l=2 axis(1,0,0)] rho=1 }", "use the type Cylinder"),
    ],
)
def test_what_a_phantom_leaves_in_doubt_is_refused(cli, text, cause):
    assert cause in refusal(cli, write(cli, "t", text))


QUARTERS = ["0", "1.5707963267948966", "3.141592653589793"]
COLUMN = "\n".join(QUARTERS)
PAIRS = "\n".join(f"{view},{angle}" for view, angle in enumerate(QUARTERS))


@pytest.mark.parametrize(
    "text",
    [
        *[
            f"{title}\n{COLUMN}"
            for title in [
                "angle (rad)",
                "Angle [RAD]",
                "theta_rad",
                "angleRad",
                "Angles in radians",
                "rad",
                "# radians",
                "# unit: rad",
                "angle/rad",
                "Angle, rad",
                "angle\n(rad)",
            ]
        ],
        *[
            f"{title}\n{PAIRS}"
            for title in [
                "view,angle (rad)",
                "view,angle\n,rad",
                "# view theta_rad",
                "view,rad",
                "Angles in radians\nview,angle",
            ]
        ],
        COLUMN.replace("\n", " rad\n") + " rad",
        f"angles_rad = np.array([{', '.join(QUARTERS)}])",
        "angle (turns)\n0\n.25\n.5",
        "file,angle,time\na.tif,0,1\nb.tif,90,2\nc.tif,180,3",
        "file,angle\na.tif,0\nb.tif,90\nc.tif,180",
        "# view angle\n[[0 0]\n [1 90]\n [2 180]]",
    ],
)
def test_the_unit_and_the_column_of_angles_are_honoured(cli, text):
    assert angles(cli, write(cli, "g", text)) == pytest.approx([0, 90, 180], abs=1e-9)


def test_angle_unit_says_what_the_file_does_not(cli):
    bare = CASES / "angles-bare-radians.txt"
    assert angles(cli, bare, "--angle-unit", "rad")[:3] == pytest.approx([0, 15, 30], abs=1e-3)
    assert angles(cli, bare, "--angle-unit", "deg")[:2] == [0, 0.2618]
    assert angles(cli, CASES / "angles-rad.txt")[:2] == pytest.approx([90, 105], abs=1e-3)
    assert angles(cli, write(cli, "g", "0°\n1°\n2°")) == [0, 1, 2]
    assert angles(cli, write(cli, "g", str(np.arange(0, 360, 5.0)))) == list(range(0, 360, 5))
    contradiction = refusal(cli, "preset:head", "--geometry", CASES / "angles-rad.txt", "--angle-unit", "deg")
    assert "the file states radians" in contradiction


@pytest.mark.parametrize(
    "text, cause",
    [
        ("\n".join(map(str, np.linspace(0, 6 * np.pi, 50, endpoint=False))), "--angle-unit"),
        ("view;angle\n0;0,5\n1;1.080,5", "no thousands mark"),
        ("[0 0; 1 60; 2 120]", "has 2 numbers"),
        ("[0 0\n 1 60\n 2 120]", "has 2 numbers"),
        ("a = np.deg2rad([0, 30, 60])", '"np.deg2rad" is not worked out'),
        ("view\n0\n10\n20", 'line 1: "view" is not understood'),
        ("angle (steps)\n0\n10\n20", '"steps" is not understood'),
        ("view,angle\n0,0,5\n1,90,5", "line 2 has 3 cells"),
        ("view,angle\n0,0\n1,\n2,90", 'line 3: the column "angle" is empty'),
        ("gantry angle,tilt angle\n0,0\n90,0", "several columns"),
        ("4\n0\n90\n180\n270", "may be the number of angles"),
        ("0,,90", "a cell is empty"),
        ("Dx,Dy,Dz,Sx,Sy,Sz,ux,uy,uz,vx,vy,vz\n-50,0,0,900,0,0,0,2,0,0,0,3", 'the column "Dx" is not understood'),
    ],
)
def test_what_a_geometry_leaves_in_doubt_is_refused(cli, text, cause):
    assert cause in refusal(cli, "preset:head", "--geometry", write(cli, "g", text))


def test_astras_parallel_vectors_give_a_balls_chords(cli):
    ball = [
        write(cli, "ball", "{ [Sphere: x=2 y=-1 z=1.5 r=3] rho=1 }"),
        *setting("scanner.detector.columns", 15),
        *setting("scanner.detector.rows", 13),
        *setting("scanner.detector.subsamples", 1),
    ]
    source = [*ball, "--geometry", CASES / "astra-parallel3d-vec.txt", "--set", "scanner.beam=parallel"]
    ours = projections(cli, *source)
    vectors = np.loadtxt(CASES / "astra-parallel3d-vec.txt").reshape(-1, 4, 3)
    row, column = np.mgrid[-6:7, -7:8][..., None]
    for image, (ray, center, u, v) in zip(ours, vectors, strict=True):
        miss = np.linalg.norm(np.cross(center + column * u + row * v - [20, -10, 15], ray / 4), axis=-1)
        np.testing.assert_allclose(image, 2 * np.sqrt(np.maximum(0, 900 - miss**2)), atol=1e-4)
    assert "poses" not in scene_of(cli, *source)["scanner"]["trajectory"]
    cli("convert", *source, "--to", "astra-vectors", "-o", "v.txt")
    np.testing.assert_allclose(
        np.loadtxt(cli.folder / "v.txt").reshape(-1, 4, 3), vectors / [[4], [1], [1], [1]], atol=1e-9
    )


@pytest.mark.parametrize("sign", [1, -1])
def test_astras_cylinder_is_rtks(cli, sign):
    theirs, fields = read_metaimage(RTK / "cylindrical.mha.gz")
    radius = scene_of(cli, "preset:head", "--geometry", RTK / "cylindrical.xml")["scanner"]["detector"][
        "curve_radius_mm"
    ]
    vectors = np.loadtxt(OTHER / "astra_cone_vec.txt") * ([1] * 9 + [sign] * 3)
    np.savetxt(cli.folder / "v.txt", np.c_[vectors, [radius] * len(vectors)])
    source = [
        RTK / "ellipsoids.forbild.txt",
        "--scale",
        1,
        "--phantom-axes",
        "rtk",
        "--geometry",
        "v.txt",
        *setting("scanner.detector.columns", int(fields["DimSize"][0])),
        *setting("scanner.detector.rows", int(fields["DimSize"][1])),
        *setting("scanner.detector.subsamples", 1),
    ]
    assert abs(projections(cli, *source)[:, ::-1] - theirs).max() < 1e-3
    assert ("ASTRA's last" in cli("convert", *source, "-o", "a.json").stderr) == (sign == 1)
    if sign == 1:
        np.save(cli.folder / "theirs.npy", theirs)
        assert "negate v" in cli("reconstruct", *source, "--projections", "theirs.npy", "-o", "v.npy", code=2).stderr


def test_astras_vectors_may_be_printed_by_numpy_or_state_a_unit(cli):
    vectors = np.loadtxt(OTHER / "astra_cone_vec.txt")
    np.savetxt(cli.folder / "metres", vectors / 1000, header="cone_vec, in metres")
    for name in ["metres", write(cli, "printed", str(vectors))]:
        found = scene_of(cli, "preset:head", "--geometry", name)["scanner"]
        assert [found["source_to_axis_mm"], *found["detector"]["cell_mm"]] == pytest.approx([1000, 2.54, 2.54])


LIST = setting("scanner.trajectory.angles_deg", [0, 90])


@pytest.mark.parametrize(
    "flags, cause",
    [
        ([*LIST, "--set", "scanner.trajectory.start_deg=5"], "start_deg has no effect beside a list of angles"),
        (["--set", "scanner.trajectory.views=2", "--geometry", CASES / "angles-rad.txt"], "views has no effect"),
        (setting("scanner.trajectory", {"angles_deg": [0], "arc_deg": 90}), "arc_deg has no effect"),
        (["--geometry", RTK / "zcircular.xml", "--set", "scanner.detector.offset_mm.0=1"], "beside a list of poses"),
        (["--set", "scanner.source_to_axis_mm=500", "--set", "scanner.beam=parallel"], "on a parallel beam"),
        (["--set", "phantom.shapes.0.top_scale=0.5"], "not a cone"),
        (["--set", "phantom.shapes.0.enabled=false", "--set", "phantom.shapes.0.density=2"], "switched off"),
        (["--set", "exposure.seed=2"], "set exposure.photons too"),
        (["--set", "scanner.detector.rows=5", *setting("scanner.detector", {"columns": 5})], "then replaced whole"),
        (["--geometry", OTHER / "astra_cone_vec.txt", *setting("scanner.detector", {"rows": 5})], "would undo"),
        (["--geometry", CASES / "angles-rad.txt", *setting("scanner.trajectory", {"views": 5})], "would undo"),
        (["--scale", 2], "--scale has no effect on a scene"),
        (["--model", 2], "--model has no effect"),
        (["--centers", "turned"], "--centers has no effect"),
        (["--angle-unit", "deg"], "--angle-unit has no effect"),
        (["--geometry", RTK / "helix.xml", "--angle-unit", "rad"], "--angle-unit has no effect on RTK's XML"),
    ],
)
def test_a_flag_that_can_have_no_effect_is_refused(cli, flags, cause):
    assert cause in refusal(cli, "preset:head", *flags)


def test_an_object_copied_from_a_scene_may_be_set_whole(cli):
    scene = scene_of(cli, "preset:head", *LIST)
    assert (
        scene_of(
            cli,
            "preset:head",
            *(word for key in ["scanner", "exposure", "phantom"] for word in setting(key, scene[key])),
        )
        == scene
    )


def test_a_new_exposure_keeps_the_seed(cli):
    write(cli, "seeded.json", json.dumps({**scene_of(cli, "preset:head"), "exposure": {"seed": 77}}))
    assert scene_of(cli, "seeded.json", *setting("exposure", {"photons": 50}))["exposure"]["seed"] == 77
    assert scene_of(cli, "seeded.json", *setting("exposure", {"photons": 50, "seed": 3}))["exposure"]["seed"] == 3


def test_a_file_of_another_format_is_called_that(cli):
    np.save(cli.folder / "a.npy", np.arange(5.0))
    with zipfile.ZipFile(cli.folder / "b", "w") as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")
    for name, title in [
        ("a.npy", "a NumPy .npy file"),
        ("b", "an Excel workbook"),
        (write(cli, "c", "solid a\nfacet normal 0 0 1\n"), "an STL mesh"),
        (write(cli, "d", gzip.compress(bytes(344) + b"n+1\0")), "a NIfTI file"),
    ]:
        assert f"this is {title}, and not" in refusal(cli, name)
        assert f"this is {title}, and not" in refusal(cli, "preset:head", "--geometry", name)
