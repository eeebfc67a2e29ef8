"""Stacks in each order of their axes, and sinograms."""

import json
from itertools import permutations

import numpy as np
import pytest
import tifffile

from planted_mistakes import project, random_scene

AXES = ["view", "row", "column"]
ORDERS = ["-".join(order) for order in permutations(AXES)]


@pytest.fixture(autouse=True)
def in_folder(cli, monkeypatch):
    monkeypatch.chdir(cli.folder)


def scan(cli, views, rows, columns):
    """Writes scene.json, and returns its stack."""
    scene = random_scene(np.random.default_rng(5), "circle", columns=columns, rows=rows)
    scene["scanner"]["trajectory"]["views"] = views
    (cli.folder / "scene.json").write_text(json.dumps(scene))
    stack = project(scene, {}).astype("f4")
    assert stack.any()
    return stack


def in_order(stack, order):
    return np.ascontiguousarray(stack.transpose([AXES.index(axis) for axis in order.split("-")]))


def save(name, cells, keys=""):
    if name.endswith(".mha"):
        sides = " ".join(map(str, cells.shape[::-1]))
        header = f"NDims = {cells.ndim}\nDimSize = {sides}\n{keys}ElementType = MET_FLOAT\nElementDataFile = LOCAL\n"
        with open(name, "wb") as file:
            file.write(header.encode() + cells.tobytes())
    elif name.endswith(".tif"):
        tifffile.imwrite(name, cells, photometric="minisblack")
    elif name.endswith(".npy"):
        np.save(name, np.asfortranarray(cells) if name.startswith("fortran") else np.ascontiguousarray(cells))
    else:
        cells.tofile(name)
    return name


def passes(cli, *arguments):
    return cli.json("compare", "scene.json", *arguments, "--backend", "cpu")["passed"]


@pytest.mark.parametrize("order", ORDERS)
def test_each_order_is_read_from_each_form(cli, order):
    cells = in_order(scan(cli, 5, 9, 14), order)
    for name in ["a.npy", "fortran.npy", "a.tif", "a.raw", "a.bin"]:
        assert passes(cli, save(name, cells), "--order", order), name
    if order not in ("view-row-column", "view-column-row"):
        assert f"fit with --order {order}\n" in cli("calibrate", "scene.json", "a.npy", code=2).stderr


def test_a_single_view_and_a_series_may_have_their_columns_first(cli):
    for view, cells in enumerate(scan(cli, 5, 9, 14)):
        save(f"v{view}.npy", cells.T)
    assert passes(cli, "v3.npy", "--views", 3, "--order", "column-row-view")
    assert passes(cli, "v#.npy", "--order", "view-column-row")
    assert "leave it out" in cli("compare", "scene.json", "v#.npy", "--order", "column-row-view", code=2).stderr


def test_a_tiffs_orientation_applies_before_the_order(cli):
    cells = in_order(scan(cli, 5, 9, 14), "row-column-view")
    tifffile.imwrite("a.tif", cells[:, ::-1, ::-1], photometric="minisblack", extratags=[(274, "H", 1, 3, False)])
    assert passes(cli, "a.tif", "--order", "row-column-view")


@pytest.mark.parametrize("name", ["a.npy", "fortran.npy", "a.tif", "a.mha"])
def test_a_sinogram_is_read_either_way_round(cli, name):
    sinogram = scan(cli, 7, 1, 14)[:, 0]
    assert passes(cli, save(name, sinogram))
    assert passes(cli, save(name, sinogram.T))
    assert passes(cli, save(name, sinogram[::3].T), "--views", "::3")
    assert "has 6 views of 14 columns × 1 rows" in cli("compare", "scene.json", save(name, sinogram[1:]), code=2).stderr


@pytest.mark.parametrize("name", ["a.npy", "a.mha"])
def test_a_square_sinogram_has_its_views_first_unless_the_order_says(cli, name):
    sinogram = scan(cli, 14, 1, 14)[:, 0]
    assert passes(cli, save(name, sinogram))
    assert passes(cli, save(name, sinogram.T), "--order", "column-row-view")


def test_a_metaimage_sinogram_gives_its_cells_width(cli):
    sinogram = scan(cli, 7, 1, 14)[:, 0]
    scene = json.loads((cli.folder / "scene.json").read_text())
    cell = scene["scanner"]["detector"]["cell_mm"]
    width, cell[0] = cell[0], 0.5
    (cli.folder / "scene.json").write_text(json.dumps(scene))
    assert passes(cli, save("a.mha", sinogram, f"ElementSpacing = {width} 51.4\n"))
    assert passes(cli, save("a.mha", sinogram.T[::-1], f"ElementSpacing = 51.4 {-width}\nOffset = 0 {6.5 * width}\n"))


def test_a_list_picks_views_in_its_own_order(cli):
    stack = scan(cli, 7, 9, 14)
    assert passes(cli, save("a.npy", stack[[5, 0, 1, 3]]), "--views", "5,0:2,3")
    assert "view 1 is listed twice" in cli("stats", "scene.json", "--views", "0:3,1", code=2).stderr
