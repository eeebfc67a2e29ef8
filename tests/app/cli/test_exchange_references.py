"""Other tools' phantoms and geometry, against what those tools made of them."""
import json
import re

import numpy as np
import pytest

from exchange_support import OTHER, RTK, projections, read_metaimage, refusal, scene_of, setting, shapes_of, write

CASES = json.loads((RTK / "cases.json").read_text())
LAST_WINS_HEAD = {"image": "original_head_last_wins.mha", "geometry": "zcircular.xml", "scale": 10,
                  "phantom": "../../data/forbild/original/HeadPhantom.pha"}


def detector_for(fields):
    return setting("scanner.detector.columns", 96) + setting("scanner.detector.rows", 80) + setting(
        "scanner.detector.cell_mm", fields["ElementSpacing"][:2]) + setting("scanner.detector.subsamples", 1)


@pytest.mark.parametrize("case", [*CASES, LAST_WINS_HEAD], ids=lambda case: case["image"])
def test_rtks_projections_are_reproduced(cli, request, case):
    folder, image = RTK, RTK / (case["image"] + ".gz")
    rule = "rtk"
    if "data/forbild" in case["phantom"]:
        folder, rule = request.getfixturevalue("shared") / "reference/rtk", "last"
        image = folder / case["image"]
    source = [folder / case["phantom"], "--scale", case["scale"], "--phantom-axes", "rtk", "--forbild-overlap", rule]
    if case.get("kind") == "shepp":
        # RTK's own has Kak and Slaney's y along its z, and z along its y. In our axes, that exchanges x and y.
        shapes = scene_of(cli, "preset:shepp-logan")["phantom"]["shapes"]
        for shape in shapes:
            for key in ["center_mm", "half_axes_mm"]:
                shape[key][:2] = shape[key][1::-1]
            shape["rotation_deg"][2] *= -1
        source = ["preset:head", *setting("phantom.shapes", shapes)]
    if case["image"] == "shapes.mha":
        source[-1] = "last"  # It has a union=.
    theirs, fields = read_metaimage(image)
    ours = projections(cli, *source, "--geometry", folder / case["geometry"], *detector_for(fields))
    error = abs(ours[:, ::-1] - theirs).max()
    print(f"largest error {error:.2g}")
    assert error < 1e-3


def test_our_metaimage_stack_is_rtks_own(cli):
    theirs, fields = read_metaimage(RTK / "offsets.mha.gz")
    source = [RTK / "ellipsoids.forbild.txt", "--scale", 1, "--phantom-axes", "rtk", "--geometry", RTK / "offsets.xml",
              *detector_for(fields), "--precision", "double"]
    assert cli.json("project", *source, "-o", "p.mha")["files"] == ["p.mha", "p.xml"]
    ours, our_fields = read_metaimage(cli.folder / "p.mha")
    assert abs(ours - theirs).max() < 1e-3
    assert our_fields == {key: pytest.approx(value) for key, value in fields.items()}

    def matrices(path):
        return np.array([text.split() for text in re.findall("<Matrix>([^<]*)", path.read_text())], float)
    np.testing.assert_allclose(matrices(cli.folder / "p.xml"), matrices(RTK / "offsets.xml"), rtol=0, atol=1e-6)


def assert_same_voxels(cli, source, path, scale):
    """Draws the phantom on the file's grid. A voxel may differ only if shapes a millionth larger or smaller mend it."""
    theirs, fields = read_metaimage(path)
    size, spacing = np.array(fields["DimSize"], int), np.array(fields["ElementSpacing"]) * scale
    middle = np.array(fields["Offset"]) * scale + (size - 1) / 2 * spacing
    shapes = shapes_of(cli, *source)

    def draw(growth):
        moved = [{**shape, "center_mm": list(shape["center_mm"] - middle),
                  "half_axes_mm": [half * growth for half in shape["half_axes_mm"]]} for shape in shapes]
        cli("voxelize", "preset:head", *setting("phantom.shapes", moved), "--size", size[0], "--voxel", spacing[0],
            "-o", "v.npy", "--force")
        return abs(np.load(cli.folder / "v.npy") - theirs) < 1e-6

    same = draw(1)
    print(f"{(~same).sum()} of {same.size} voxels differ")
    assert theirs.any() and (same | draw(1 + 1e-6) | draw(1 - 1e-6)).all()


@pytest.mark.parametrize("source, volume", [
    (OTHER / "phantom3d_rotated.txt", "phantom3d_rotated"), (OTHER / "tomophantom_rotated.dat", "tomophantom_rotated"),
])
def test_turned_shapes_fill_their_tools_voxels(cli, source, volume):
    assert_same_voxels(cli, [source], OTHER / f"{volume}.mha.gz", 80)


def test_the_modified_shepp_logan_table_fills_phantom3ds_voxels(cli, shared):
    volume = OTHER / "phantom3d_modified_shepp_logan.mha.gz"
    assert_same_voxels(cli, [shared / "data/tables/toft_schabel.txt"], volume, 80)


def test_model_13_fills_tomophantoms_voxels(cli, shared):
    source = [shared / "data/tomophantom/Phantom3DLibrary.dat", "--model", 13, "--scale", 50]
    assert_same_voxels(cli, source, shared / "reference/other/tomophantom_model13.mha", 50)


@pytest.mark.parametrize("name, centers, preset", [
    ("kak_slaney", "as-written", "shepp-logan"), ("yu_ye_wang", "as-written", "shepp-logan-yu-ye-wang"),
    ("toft_schabel", "turned", "shepp-logan-modified"),
])
def test_published_tables_give_the_presets(cli, shared, small, name, centers, preset):
    scan = [*small, "--views", "0:720:250"]
    ours = projections(cli, shared / f"data/tables/{name}.txt", "--centers", centers, *scan)
    np.testing.assert_allclose(ours, projections(cli, f"preset:{preset}", *scan), rtol=0, atol=1e-6)


@pytest.mark.parametrize("name, shapes", [
    ("original/HeadPhantom.pha", 479), ("original/ThoraxPhantom.pha", 271), ("rtk-pha/HeadPhantom.pha", 479),
    ("rtk-pha/ThoraxPhantom.pha", 271), ("rtk-pha/AbdomenPhantom.pha", 154), ("rtk/Head", 482), ("rtk/Thorax", 271),
    ("rtk/Abdomen", 154),
])
def test_forbilds_phantoms_open(cli, shared, name, shapes):
    path = shared / "data/forbild" / name
    tuned = name.startswith("rtk") and name != "rtk-pha/HeadPhantom.pha"
    report = cli.json("convert", path, "-o", "a.json", *["--forbild-overlap", "last"] * tuned)
    assert report["shapes"] == shapes and report["from"]["scale_mm"] == 10
    assert any("tuned for RTK" in note for note in report["notes"]) == tuned
    if tuned:
        assert "union=" in refusal(cli, path) and "union=" in refusal(cli, path, "--forbild-overlap", "rtk")


def test_the_original_abdomen_is_refused_for_its_macro(cli, shared):
    message = refusal(cli, shared / "data/forbild/original/AbdomenPhantom.pha")
    assert 'line 23: the macro "Wirbelkoerper" is given 6 arguments, but is defined with 4' in message


def test_the_original_thorax_survives_a_round_trip(cli, shared, small):
    path = shared / "data/forbild/original/ThoraxPhantom.pha"
    cli("convert", path, "-o", "a.pha")
    scan = [*small, "--views", 50, *setting("scanner.detector.cell_mm", [7, 9]),
            *setting("scanner.detector.subsamples", 1)]
    np.testing.assert_allclose(projections(cli, "a.pha", *scan), projections(cli, path, *scan), rtol=0, atol=1e-6)


def test_each_tomophantom_model_opens_or_is_refused_by_name(cli, shared):
    path = shared / "data/tomophantom/Phantom3DLibrary.dat"
    counts = {1: 15, 2: 7, 5: 33, 7: 94, 8: 62, 11: 10, 12: 10, 13: 10, 14: 12, 15: 4, 17: 4, 18: 62}
    assert {model: len(shapes_of(cli, path, "--model", f"{model:02}")) for model in counts} == counts
    for model in [3, 4, 6, 9, 10, 16]:
        assert re.search("(gaussian|paraboloid|cone) is not of constant density", refusal(cli, path, "--model", model))
    for model in [100, 101, 102]:
        assert "time steps" in refusal(cli, path, "--model", model)
    assert f"choose one of {', '.join(map(str, counts))} with --model" in refusal(cli, path)


def test_a_2d_model_fills_tomophantoms_pixels_at_any_height(cli):
    theirs = np.load(OTHER / "tomophantom_2d.npy")
    cli("voxelize", OTHER / "tomophantom_2d.dat", "--scale", 24, "--size", "48,48,47", "--voxel", 1,
        "--center=-0.5,-0.5,0", "-o", "v.npy")
    assert theirs.any() and (np.load(cli.folder / "v.npy") == theirs).all()


def test_each_2d_model_opens_or_is_refused_by_name(cli, shared):
    path = shared / "data/tomophantom/Phantom2DLibrary.dat"
    assert "choose one of 1, 3, 4, 6, 11, 12, 13, 15 with --model" in refusal(cli, path)
    assert "gaussian is not of constant density" in refusal(cli, path, "--model", 2)


def test_rtks_documented_geometry_is_tangent_at_the_images_centre(cli, shared):
    scanner = scene_of(cli, "preset:head", "--geometry", shared / "data/rtk/doc_example_geometry.xml")["scanner"]
    assert scanner["detector"]["curve_radius_mm"] == 1536
    for pose in scanner["trajectory"]["poses"]:
        ray = np.subtract(pose["detector_center_mm"], pose["source_mm"])
        assert np.hypot(*ray[:2]) == pytest.approx(1536) and ray @ pose["right"] == pytest.approx(0, abs=1e-9)
        central = -np.array(pose["source_mm"]) / 1000
        assert 1536 * np.arcsin(central @ pose["right"]) == pytest.approx(117.0567, abs=1e-3)


def test_astras_vectors_are_rtks_scan_with_its_rows(cli):
    theirs, fields = read_metaimage(RTK / "circular.mha.gz")
    source = [RTK / "ellipsoids.forbild.txt", "--scale", 1, "--phantom-axes", "rtk", *detector_for(fields)[:4],
              "--set", "scanner.detector.subsamples=1", "--geometry", OTHER / "astra_cone_vec.txt"]
    assert abs(projections(cli, *source) - theirs).max() < 1e-3
    cli("convert", *source, "--to", "astra-vectors", "-o", "v.txt")
    np.testing.assert_allclose(np.loadtxt(cli.folder / "v.txt"), np.loadtxt(OTHER / "astra_cone_vec.txt"), atol=1e-9)


def test_a_file_is_known_by_its_content(cli):
    for path, kind in [(RTK / "ellipsoids.forbild.txt", "forbild"), (OTHER / "phantom3d_rotated.txt", "table"),
                       (OTHER / "tomophantom_rotated.dat", "tomophantom"), (RTK.parent / "version-1.json", "scene")]:
        name = write(cli, "misnamed.xml", path.read_bytes())
        assert cli.json("convert", name, "-o", "a.json", "--force")["from"]["format"] == kind
    assert "--geometry" in refusal(cli, RTK / "helix.xml")
    assert "--geometry" in refusal(cli, OTHER / "astra_cone_vec.txt")
    assert "this is not a scene" in refusal(cli, write(cli, "letter.txt", "Dear reader,\nthere is no phantom here.\n"))
