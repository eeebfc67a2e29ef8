"""What `project` writes, read back by NumPy, tifffile and Pillow."""
import json
import subprocess

import numpy as np
import pytest
import tifffile
from PIL import Image


def test_a_range_of_views_writes_one_file_each(cli, backend):
    cli("project", "preset:triple-helix", "--views", "150:159", "-o", "CT####.proj", *backend)
    assert cli.files() == [f"CT{view:04}.proj" for view in range(150, 159)]
    image = np.fromfile(cli.folder / "CT0150.proj", "<f4").reshape(768, 960)
    assert image[163, 245] == pytest.approx(32.482961019, abs=0.0025)
    assert image[432, 323] == 0


@pytest.mark.parametrize("precision, dtype", [("single", np.float32), ("double", np.float64)])
def test_every_format_holds_the_same_views(cli, backend, small, precision, dtype):
    for name in ["a.npy", "a.raw", "a.tif", "a###.proj", "a###.npy"]:
        cli("project", "preset:beads", "--views", "5:200:90", "--precision", precision, "-o", name, *small, *backend)
    stack = np.load(cli.folder / "a.npy")
    assert stack.shape == (3, 61, 97) and stack.dtype == dtype and stack.max() > 10
    rounded = stack.astype(np.float32)
    np.testing.assert_array_equal(np.fromfile(cli.folder / "a.raw", "<f4"), rounded.ravel())
    np.testing.assert_array_equal(np.fromfile(cli.folder / "a095.proj", "<f4"), rounded[1].ravel())
    np.testing.assert_array_equal(np.load(cli.folder / "a185.npy"), stack[2:])
    with tifffile.TiffFile(cli.folder / "a.tif") as tiff:
        np.testing.assert_array_equal([page.asarray() for page in tiff.pages], rounded)
        tags = tiff.pages[2].tags
        assert tags["ResolutionUnit"].value == 3  # centimetres
        assert np.divide(*tags["XResolution"].value) == pytest.approx(10 / 2.5)
        assert np.divide(*tags["YResolution"].value) == pytest.approx(10 / 3.2)


def test_pictures_share_one_grey_window(cli, backend, small):
    views = ["preset:triple-helix", "--views", "80:241:80", *small, *backend]
    cli("project", *views, "-o", "a.npy")
    report = cli.json("project", *views, "-o", "a#.png")
    stack = np.load(cli.folder / "a.npy").astype(float)
    assert report["grey_window"] == [stack.min(), stack.max()]
    assert report["files"] == ["a80.png", "a160.png", "a240.png"]
    pictures = np.array([np.asarray(Image.open(cli.folder / name)) for name in report["files"]])
    assert np.abs(pictures - 255 * stack / stack.max()).max() <= 0.5001


def test_the_image_is_the_detector_as_the_source_sees_it(cli, backend, small):
    ball = {"density": 1, "half_axes_mm": [5, 5, 5], "center_mm": [0, 50 / 1.23, 32 / 1.23]}
    cli("project", "preset:head", "--set", f"phantom.shapes={json.dumps([ball])}", "--angle", 0, "-o", "a.npy",
        *small, *backend)
    image = np.load(cli.folder / "a.npy")[0]
    assert np.unravel_index(image.argmax(), image.shape) == (30 - 10, 48 + 20)


def test_an_angle_is_its_fractional_view(cli, backend, small):
    cli("project", "preset:triple-helix", "--angle", 100.25, "-o", "angle.npy", *small, *backend)
    cli("project", "preset:triple-helix", "--set", "scanner.trajectory.views=2880", "--views", 401, "-o", "view.npy",
        *small, *backend)
    np.testing.assert_array_equal(np.load(cli.folder / "angle.npy"), np.load(cli.folder / "view.npy"))


def test_transmission(cli, backend, small):
    view = ["preset:head", "--angle", -30, *small, *backend]
    cli("project", *view, "-o", "value.npy")
    cli("project", *view, "-o", "t.npy", "--quantity", "transmission", "--set", "exposure.attenuation_per_mm=0.05")
    expected = np.exp(-0.05 * np.load(cli.folder / "value.npy").astype(float))
    np.testing.assert_allclose(np.load(cli.folder / "t.npy"), expected, rtol=1e-7)


def test_a_view_does_not_depend_on_the_others_or_on_threads(cli, backend, small):
    cli("project", "preset:beads", "--views", "0:300", "-o", "all.npy", *small, *backend)
    cli("project", "preset:beads", "--views", 290, "--threads", 1, "-o", "one.npy", *small, *backend)
    np.testing.assert_array_equal(np.load(cli.folder / "all.npy")[290], np.load(cli.folder / "one.npy")[0])


def test_memory_does_not_grow_with_the_views(cli, backend):
    def peak_megabytes(views):
        process = subprocess.Popen(cli.command("project", "preset:beads", "--views", views, "-o", "a.raw", "--force",
                                               *backend), cwd=cli.folder, stdout=subprocess.DEVNULL)
        peak = 0
        while process.poll() is None:
            with open(f"/proc/{process.pid}/status") as status:
                peak = max([peak] + [int(line.split()[1]) for line in status if line.startswith("VmHWM")])
        assert process.returncode == 0
        (cli.folder / "a.raw").unlink()
        return peak / 1024

    assert peak_megabytes("0:200") < peak_megabytes("0:40") + 10  # 160 more views are 450 MB.


def test_all_presets_cast_a_shadow(cli, small):
    names = [preset["name"] for preset in cli.json("presets")["presets"]]
    assert names == ["head", "triple-helix", "shepp-logan", "shepp-logan-yu-ye-wang", "shepp-logan-modified",
                     "defrise", "beads", "contrast-detail", "resolution", "foam", "head-tissues", "hip-implant",
                     "thorax", "quality"]
    for name in names:
        assert name in cli("presets").stdout
        assert cli.json("stats", f"preset:{name}", "--views", 240, *small)["max"] > 5


@pytest.mark.parametrize("preset, table, turn_centres", [
    ("shepp-logan", "kak_slaney", False),
    ("shepp-logan-yu-ye-wang", "yu_ye_wang", False),
    ("shepp-logan-modified", "toft_schabel", True),
])
def test_shepp_logan_presets_are_their_tables(cli, small, shared, preset, table, turn_centres):
    shapes = []
    for row in np.loadtxt(shared / f"data/tables/{table}.txt"):
        assert row[8] == 0  # So both turns are about z.
        turn = row[7] + row[9]
        centre = complex(*row[4:6]) * (np.exp(1j * np.radians(turn)) if turn_centres else 1)
        shapes.append({"density": row[0], "half_axes_mm": list(80 * row[1:4]), "rotation_deg": [0, 0, turn],
                       "center_mm": [80 * centre.real, 80 * centre.imag, 80 * row[6]]})
    view = [f"preset:{preset}", "--views", "0:200:70", "--precision", "double", *small]
    cli("project", *view, "-o", "preset.npy")
    cli("project", *view, "-o", "table.npy", "--set", f"phantom.shapes={json.dumps(shapes)}")
    np.testing.assert_allclose(np.load(cli.folder / "preset.npy"), np.load(cli.folder / "table.npy"), atol=1e-8)


def test_pictures_carry_the_version_and_the_geometry(cli, small):
    name = 'K\u00f6pfe "shape": <b>'
    for output in ["a.tif", "a###.png"]:
        cli("project", "preset:head", *small, "--set", f"phantom.name={name}", "--views", "0:360:180", "-o", output)
    with tifffile.TiffFile(cli.folder / "a.tif") as tiff:
        assert tiff.asarray().shape == (2, 61, 97)
        metadata = json.loads(tiff.pages[1].description)
    assert metadata == json.loads(Image.open(cli.folder / "a180.png").text["Description"])
    assert (metadata["version"], metadata["phantom"]["name"]) == (1, name)
    assert metadata["scanner"]["detector"]["cell_mm"] == [2.5, 3.2]
    assert metadata["view"] == {"number": 180, "angle_deg": 90, "source_mm": [0, 1000, 0],
                                "detector_center_mm": [0, -230, 0], "right": [-1, 0, 0], "up": [0, 0, 1]}
