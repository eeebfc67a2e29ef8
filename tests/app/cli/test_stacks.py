"""Every form of stack gives the same views, and a broken one gives its cause."""

import gzip
import json
import shutil
import zlib

import numpy as np
import pytest
import tifffile
from PIL import Image

from conftest import ROOT
from planted_mistakes import project, random_scene

ROWS, COLUMNS, VIEWS = 22, 36, 5
SIZE = ["--set", f"scanner.detector.columns={COLUMNS}", "--set", f"scanner.detector.rows={ROWS}"]
ASTRA = ["--order", "row-view-column"]


def small_scene(scanner="circle"):
    scene = random_scene(np.random.default_rng(5), scanner, columns=COLUMNS, rows=ROWS)
    scene["scanner"]["trajectory"]["views"] = VIEWS
    return scene


SCENE = small_scene()
STACK = project(SCENE, {})
WIDTH, HEIGHT = SCENE["scanner"]["detector"]["cell_mm"]
LEFT, BOTTOM = -WIDTH * (COLUMNS - 1) / 2, -HEIGHT * (ROWS - 1) / 2


@pytest.fixture(autouse=True)
def in_folder(cli, monkeypatch):
    monkeypatch.chdir(cli.folder)
    (cli.folder / "scene.json").write_text(json.dumps(SCENE))


def write(name, *parts):
    with open(name, "wb") as file:
        file.writelines(part if isinstance(part, bytes) else part.tobytes() for part in parts)


def header(cells=STACK, file="LOCAL", **keys):
    keys = {
        "NDims": cells.ndim,
        "DimSize": cells.shape[::-1],
        "ElementType": "MET_FLOAT",
        "ElementSpacing": (WIDTH, HEIGHT, 1)[: cells.ndim],
        "Offset": (LEFT, BOTTOM, 0)[: cells.ndim],
        **keys,
        "ElementDataFile": file,
    }
    return "".join(
        f"{key} = {' '.join(map(str, np.ravel(value)))}\n" for key, value in keys.items() if value is not None
    ).encode()


def tiff(name, cells, **options):
    tifffile.imwrite(name, cells, **{"photometric": "minisblack", **options})


def each_view(save):
    return lambda name: [save(name.replace("##", f"{view:02}"), cells) for view, cells in enumerate(STACK)]


def npy_version_3(name):
    with open(name, "wb") as file:
        np.lib.format.write_array(file, STACK, (3, 0))


def listed(entry, names, suffix=b"", **keys):
    """A header, and a file for each view."""

    def save(name):
        write(name, header(file=entry, **keys), suffix)
        for view, cells in zip(names, UPWARD, strict=False):
            write(view, cells)

    return save


UPWARD = STACK[:, ::-1]
NAMES = [f"view {letter}.raw" for letter in "ecabd"]
FORMS = [
    ("a.npy", lambda name: np.save(name, STACK.astype(">f8")), []),
    ("a.npy", lambda name: np.save(name, np.asfortranarray(STACK)), []),
    ("a.npy", lambda name: np.save(name, STACK[None, ..., None]), []),
    ("a.npy", npy_version_3, []),
    ("a.npy", lambda name: np.save(name, np.asfortranarray(STACK[3])), ["--views", 3]),
    ("a.npy", lambda name: np.save(name, STACK[::-2]), ["--views", "::-2"]),
    ("a.npy", lambda name: np.save(name, STACK.swapaxes(0, 1).copy()), ASTRA),
    ("a.npy", lambda name: np.save(name, np.asfortranarray(STACK.swapaxes(0, 1))), ASTRA),
    ("a.raw", lambda name: write(name, STACK), []),
    (
        "a.RAW",
        lambda name: write(name, b"1234567", STACK.astype(">f8")),
        ["--dtype", "float64", "--big-endian", "--header-bytes", 7],
    ),
    ("a.raw", lambda name: write(name, STACK.swapaxes(0, 1)), ASTRA),
    ("CT##.proj", each_view(write), []),
    ("CT##.proj", each_view(write), ["--views", "4:0:-2"]),
    ("7##7.npy", each_view(np.save), []),
    ("v##.tif", each_view(lambda name, cells: Image.fromarray(cells).save(name, compression="tiff_lzw")), []),
    ("v##.mha", each_view(lambda name, cells: write(name, header(cells), cells[::-1])), []),
    ("a.tif", lambda name: tiff(name, STACK, byteorder=">", bigtiff=True, rowsperstrip=5), []),
    ("a.tiff", lambda name: tiff(name, STACK.astype("f8"), tile=(16, 16), compression="zlib"), []),
    ("a.tif", lambda name: tifffile.imwrite(name, STACK, imagej=True), []),
    ("a.tif", lambda name: tiff(name, STACK[:3], photometric="rgb", planarconfig="separate"), ["--views", ":3"]),
    ("a.tif", lambda name: tiff(name, UPWARD, extratags=[(274, "H", 1, 4)]), []),
    ("a.tif", lambda name: tiff(name, UPWARD.swapaxes(1, 2), extratags=[(274, "H", 1, 8)]), []),
    ("a.tif", lambda name: tiff(name, STACK.swapaxes(0, 1), rowsperstrip=2), ASTRA),
    ("a.mha", lambda name: write(name, header(Comment="a = b").replace(b"\n", b"\r\n"), UPWARD), []),
    ("a.mha", lambda name: write(name, header(CompressedData=True), zlib.compress(UPWARD.tobytes())), []),
    (
        "a.mha",
        lambda name: write(name, header(ElementType="MET_DOUBLE", ElementByteOrderMSB=True), UPWARD.astype(">f8")),
        [],
    ),
    (
        "a.mha",
        lambda name: write(name, header(TransformMatrix="1 0 0 0 -1 0 0 0 1", Offset=(LEFT, -BOTTOM, 0)), STACK),
        [],
    ),
    (
        "a.mha",
        lambda name: write(
            name, header(ElementSpacing=(-WIDTH, HEIGHT, 1), Offset=None, Origin=(-LEFT, BOTTOM, 0)), UPWARD[..., ::-1]
        ),
        [],
    ),
    (
        "a.mha",
        lambda name: write(
            name,
            header(DimSize=(ROWS, COLUMNS, VIEWS), ElementSpacing=(HEIGHT, WIDTH, 1), Orientation="0 1 0 1 0 0 0 0 1"),
            UPWARD.swapaxes(1, 2),
        ),
        [],
    ),
    ("a.mhd", lambda name: (write(name, header(file="b c.raw", HeaderSize=3)), write("b c.raw", b"abc", UPWARD)), []),
    ("a.mhd", lambda name: (write(name, header(file="b.raw", HeaderSize=-1)), write("b.raw", b"abcde", UPWARD)), []),
    ("a.mha", lambda name: write(name, header().replace(b" = ", b": "), UPWARD), []),
    (
        "a.mha",
        lambda name: write(name, header(BinaryData="T", CompressedData="F", ElementByteOrderMSB="F"), UPWARD),
        [],
    ),
    ("a.mha", lambda name: write(name, header(), UPWARD, b"\r\n"), []),
    ("a.mha", lambda name: write(name, header(BinaryData=False), " ".join(map(str, UPWARD.ravel())).encode()), []),
    (
        "a.mha",
        lambda name: write(
            name,
            header(DistanceUnits="cm", ElementSpacing=(WIDTH / 10, HEIGHT / 10, 1), Offset=(LEFT / 10, BOTTOM / 10, 0)),
            UPWARD,
        ),
        [],
    ),
    ("a.mhd", listed("LIST", NAMES, "\n".join(NAMES).encode()), []),
    ("a.mhd", listed("LIST 2D", NAMES, "\r\n".join([*NAMES, ""]).encode()), []),
    ("a.mhd", listed("v%03d.raw 2 10 2", [f"v{number:03}.raw" for number in range(2, 11, 2)]), []),
    ("a.mhd", listed("v%d.raw", [f"v{number}.raw" for number in range(1, 6)]), []),
    ("a.mhd", lambda name: (write(name, header(file="50%.raw")), write("50%.raw", UPWARD)), []),
    ("a.mhd", lambda name: (write(name, header(file="b.raw")), write("b.raw.gz", gzip.compress(UPWARD.tobytes()))), []),
    ("a.tif", lambda name: tiff(name, STACK, truncate=True), []),
    ("a.tif", lambda name: tifffile.imwrite(name, STACK, imagej=True, truncate=True, byteorder=">"), []),
    ("scan #2.npy", lambda name: np.save(name, STACK), []),
    ("scan #2 ##.npy", each_view(np.save), []),
]


@pytest.mark.parametrize("name, save, flags", FORMS)
def test_every_form_gives_the_same_views(cli, name, save, flags):
    save(name)
    report = cli.json("compare", "scene.json", name, *flags)
    assert report["max_error"] < 1e-4 * report["peak"]


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("kind", ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"])
def test_stats_of_every_number_type_equal_numpys(cli, kind, order):
    cells = (STACK.astype("f8") * 1.1 - (0 if kind[0] == "u" else 20)).astype(order + kind)
    if kind[0] == "f":
        cells[1, 2, :3] = np.nan, np.inf, 1e-7
    else:
        cells[1, 2, 3] = np.iinfo(kind).max
    np.save("a.npy", cells)
    tiff("a.tif", cells, byteorder=order)
    finite = cells[1:4][np.isfinite(cells[1:4])].astype("f8")
    row, column = np.indices(cells.shape[1:])
    count = np.count_nonzero((cells[1:4] > 4.5) & (np.hypot(column - 20, row - 8) < 7.5))
    for name in ["a.npy", "a.tif"]:
        assert cli.json("stats", name, "--views", "1:4", "--above", 4.5, "--circle", "20,8,7.5") == {
            "views": 3,
            "rows": ROWS,
            "columns": COLUMNS,
            "min": finite.min(),
            "max": finite.max(),
            "mean": pytest.approx(finite.mean(), 1e-12),
            "sum": pytest.approx(finite.sum(), 1e-12),
            "not_finite": cells[1:4].size - finite.size,
            "count": count,
            "cells": cells[1:4].size,
        }


def test_stats_of_a_pattern_go_by_the_files_numbers(cli):
    for view, cells in enumerate(STACK.astype("u2")):
        write(f"CT{150 + view:04}.proj", cells)
    command = ["stats", "CT####.proj", "--dtype", "uint16", *SIZE]
    assert cli.json(*command)["sum"] == STACK.astype("u2").sum()
    assert cli.json(*command, "--views", 152)["sum"] == STACK[2].astype("u2").sum()
    assert "no file for view 3" in cli(*command, "--views", 3, code=2).stderr


def test_a_long_compressed_stack_is_read_in_any_order(cli):
    cells = np.random.default_rng(0).integers(0, 999, (9, 400, 500)).astype("i4")
    write("a.mha", header(cells, ElementType="MET_LONG", CompressedData=True), zlib.compress(cells.tobytes(), 1))
    assert cli.json("stats", "a.mha", "--views", "8::-3")["sum"] == cells[8::-3].sum()


@pytest.mark.parametrize("scanner", ["circle", "offset", "curved"])
def test_a_metaimage_sets_the_detector_and_set_wins(cli, scanner):
    scene = small_scene(scanner)
    part = project(scene, {})[:, ::-1][:, 4:, 10:]
    write("a.mha", header(part, Offset=(LEFT + 10 * WIDTH, BOTTOM + 4 * HEIGHT, 0)), part)
    scene["scanner"]["detector"].update(columns=100, rows=100, cell_mm=[1, 1])
    write("scene.json", json.dumps(scene).encode())
    assert 'note: "a.mha" sets the detector to 26 columns × 18 rows' in cli("compare", "scene.json", "a.mha").stderr
    assert (
        "26 columns × 18 rows, and the scene has 5 of 26 × 7"
        in cli("compare", "scene.json", "a.mha", "--set", "scanner.detector.rows=7", code=2).stderr
    )


def test_files_numbered_from_1_are_taken_in_order_with_a_note(cli):
    for view, cells in enumerate(STACK):
        write(f"v{view + 1}.proj", cells)
    assert "numbered 1 to 5 are taken, in order, for views 0 to 4" in cli("compare", "scene.json", "v#.proj").stderr


def write_series(numbers, views=range(VIEWS)):
    for number, view in zip(numbers, views, strict=False):
        np.save(f"v{number}.npy", STACK[view])


@pytest.mark.parametrize("first", [0, 1, 8])
@pytest.mark.parametrize("views", ["1:3", "2", "1:", "::2", "::-1"])
def test_views_of_a_whole_series_are_the_same_wherever_it_starts_counting(cli, first, views):
    write_series(range(first, first + VIEWS))
    assert cli.json("compare", "scene.json", "v#.npy", "--views", views)["passed"]


def test_part_of_a_series_that_starts_at_1_is_taken_whole_or_refused(cli):
    write_series([1, 2, 3])
    message = cli("compare", "scene.json", "v#.npy", "--views", "1:3", code=2).stderr
    assert "--views 0:3 if file 1 is view 0, or --views 1:4 if it is view 1" in message
    assert cli.json("compare", "scene.json", "v#.npy", "--views", "0:3")["passed"]
    write_series([1, 2, 3], [1, 2, 3])
    assert cli.json("compare", "scene.json", "v#.npy", "--views", "1:4")["passed"]


def test_stats_does_not_guess_whether_file_1_is_view_0(cli):
    write_series(range(1, VIEWS + 1))
    flag = f"scanner.trajectory.views={VIEWS}"
    assert flag in cli("stats", "v#.npy", "--views", 2, code=2).stderr
    assert cli.json("stats", "v#.npy", "--views", 2, "--set", flag)["sum"] == pytest.approx(STACK[2].sum(dtype="f8"))


def test_imagejs_stack_with_one_directory_has_all_its_views(cli):
    shutil.copy(ROOT / "tests/data/imagej-one-directory.tif", "a.tif")
    report = cli.json("stats", "a.tif")
    assert (report["views"], report["sum"]) == (12, 42462720)
    write("a.tif", (cli.folder / "a.tif").read_bytes()[:-100])
    assert "counts 12 images, and it holds fewer" in cli("stats", "a.tif", code=2).stderr


def test_imagejs_signed_cells_are_calibrated(cli):
    cells = np.arange(-12, 12).reshape(2, 3, 4)
    tifffile.imwrite("a.tif", (cells + 32768).astype("u2"), imagej=True, metadata={"cf": 0, "c0": -32768.0, "c1": 1.0})
    report = cli.json("stats", "a.tif")
    assert (report["min"], report["max"]) == (-12, 11)


@pytest.mark.parametrize(
    "flags",
    [
        ["--angle", 0],
        ["--quantity", "line-integral"],
        ["--geometry", "a.xml"],
        ["--angle-unit", "deg"],
        ["--scale", 2],
        ["--model", 1],
        ["--set", "exposure.photons=100"],
        ["--set", "scanner.detector.rows=7"],
    ],
)
def test_stats_of_a_stack_refuses_flags_that_can_have_no_effect(cli, flags):
    np.save("a.npy", STACK)
    message = cli("stats", "a.npy", *flags, code=2).stderr
    assert flags[0] in message and "leave it out" in message
    assert cli.json("stats", "a.npy", "--threads", 2, "--precision", "double") == cli.json("stats", "a.npy")


def test_stats_of_a_scene_refuses_a_stacks_layout(cli):
    assert "--dtype is for a stack" in cli("stats", "scene.json", "--dtype", "float32", code=2).stderr


NRRD = b"NRRD0004\ntype: float\ndimension: 3\nsizes: 36 22 5\nendian: little\nencoding: raw\n\n" + STACK.tobytes()
NIFTI = np.array(348, "<i4").tobytes() + bytes(340) + b"n+1\0" + bytes(4) + STACK.tobytes()


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("a.nrrd", NRRD, "an NRRD file"),
        ("a.mha", NRRD, "an NRRD file"),
        ("a.raw", NRRD, "an NRRD file"),
        ("a.nii", NIFTI, "a NIfTI file"),
        ("a.nii.gz", gzip.compress(NIFTI), "a NIfTI file"),
        ("a.tif", NIFTI, "a NIfTI file"),
        ("a.npy", header() + STACK.tobytes(), "a name that ends in .mha"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_of_another_format_is_called_that(cli, name, content, cause):
    write(name, content)
    assert cause in cli("compare", "scene.json", name, code=2).stderr
    assert cause in cli("stats", name, code=2).stderr


def test_a_codec_that_libtiff_lacks_is_named(cli):
    tiff("a.tif", STACK[0])
    with tifffile.TiffFile("a.tif", mode="r+b") as file:
        file.pages[0].tags["Compression"].overwrite(34712)
    assert "compressed with JPEG 2000" in cli("stats", "a.tif", code=2).stderr


@pytest.mark.parametrize("stem, entry", [("dose50%", "dose50percent.raw"), ("LISTING", "./LISTING.raw")])
def test_our_header_names_its_cells_so_that_itk_sees_no_pattern_or_list(cli, stem, entry):
    assert entry.removeprefix("./") in cli.json("project", "scene.json", "-o", f"{stem}.mhd")["files"]
    assert (cli.folder / f"{stem}.mhd").read_text().endswith(f"ElementDataFile = {entry}\n")
    assert cli.json("compare", "scene.json", f"{stem}.mhd")["passed"]


def npy_with(text):
    return lambda name: write(name, b"\x93NUMPY\x01\x00", np.array(len(text), "<u2"), text, STACK)


@pytest.mark.parametrize(
    "name, save, flags, causes",
    [
        (
            "a.npy",
            lambda name: np.save(name, STACK[:2]),
            [],
            ["2 views of 36 columns × 22 rows", "5 of 36 × 22", "--views 0:2"],
        ),
        ("a.npy", lambda name: np.save(name, STACK[..., 1:]), [], ["--set scanner.detector.columns=35"]),
        ("a.npy", lambda name: np.save(name, STACK.T), ASTRA, ["--order column-row-view"]),
        ("a.npy", lambda name: np.save(name, STACK), ["--big-endian"], ["leave out --dtype, --big-endian"]),
        ("a.npy", lambda name: np.save(name, STACK.astype("c8")), [], ['"<c8" is not a real number']),
        ("a.npy", lambda name: np.save(name, STACK.astype(object)), [], ["is not a real number"]),
        ("a.npy", lambda name: np.save(name, STACK.ravel()), [], ['"(3960,)"']),
        ("a.npy", lambda name: np.save(name, STACK[:0]), [], ["no cells"]),
        ("a.npy", lambda name: np.save(name, np.zeros((1, 20000), "u1")), [], ["16384 a side"]),
        (
            "a.npy",
            npy_with(b"{'descr': '<f4', 'fortran_order': False, 'shape': (4294967296, 4294967296, 4)}"),
            [],
            ["limits"],
        ),
        ("a.npy", npy_with(b"{'descr': '<f4', 'shape': (5, 22, 36)}"), [], ['no "fortran_order"']),
        ("a.npy", lambda name: write(name, STACK), [], ["name it .raw"]),
        (
            "a.raw",
            lambda name: write(name, STACK.astype("f8")),
            [],
            ["31680 bytes", "would have 15840", "--dtype float64"],
        ),
        ("a.raw", lambda name: write(name, bytes(512), STACK), [], ["--header-bytes 512"]),
        ("a.raw", lambda name: write(name, STACK[:3]), [], ["--views 0:3"]),
        ("a.raw", lambda name: write(name), [], ["the file is empty"]),
        ("a.raw", lambda name: None, [], ["No such file"]),
        ("a.png", write, [], ['not in ".png"']),
        ("v#.proj", lambda name: None, [], ["no file has such a name"]),
        ("v#.proj", lambda name: [write(f"v{view}.proj", STACK[0]) for view in (0, 2, 4)], [], ["--views 0:5:2"]),
        (
            "v#.proj",
            lambda name: [write(f"v{view}.proj", STACK[0]) for view in (0, 1, 2, 4)],
            [],
            ["no file for view 3"],
        ),
        (
            "v##.proj",
            lambda name: (each_view(write)(name), write("v03.proj", b"ab")),
            [],
            ['"v03.proj": it has 2 bytes'],
        ),
        (
            "v##.npy",
            lambda name: (each_view(np.save)(name), np.save("v03.npy", STACK[0, 1:])),
            [],
            ['"v03.npy": its size'],
        ),
        ("a.tif", lambda name: Image.new("RGB", (COLUMNS, ROWS)).save(name), [], ["colour picture"]),
        ("a.tif", lambda name: Image.new("1", (COLUMNS, ROWS)).save(name), [], ["1 bits"]),
        ("a.tif", lambda name: (tiff(name, STACK[0]), tiff(name, STACK[0, 1:], append=True)), [], ["page 1 differs"]),
        ("a.mha", lambda name: write(name, header(DimSize="36 22"), STACK), [], ["line 2: DimSize", "3 numbers"]),
        (
            "a.mha",
            lambda name: write(name, header(ElementSpacing="0,5 0,5 1"), STACK),
            [],
            ["line 4", "decimal points"],
        ),
        ("a.mha", lambda name: write(name, header(ElementSpacing="0 1 1"), STACK), [], ["line 4", "from 1e-06"]),
        ("a.mha", lambda name: write(name, header(ElementType=None), STACK), [], ["no ElementType"]),
        (
            "a.mha",
            lambda name: write(name, header(ElementType="MET_SHORT"), STACK),
            [],
            ["7920 bytes", "there are 15840"],
        ),
        (
            "a.mha",
            lambda name: write(name, header(TransformMatrix="0.8 0.6 0 -0.6 0.8 0 0 0 1"), STACK),
            [],
            ["quarter turns"],
        ),
        ("a.mha", lambda name: write(name, header(CompressedData=True), STACK + 1), [], ["damaged"]),
        (
            "a.mha",
            lambda name: write(name, header(CompressedData=True), zlib.compress(STACK.tobytes() * 2)),
            [],
            ["more than"],
        ),
        ("a.mhd", lambda name: write(name, header(file="gone.raw")), [], ['"gone.raw"', "No such file"]),
        ("a.mhd", lambda name: write(name, header(file="LIST"), b"b.raw"), [], ["1 names follow", "needs 5"]),
        ("a.mhd", lambda name: write(name, header(file="v%s.raw")), [], ["nor a pattern with one number"]),
        ("a.mhd", lambda name: write(name, header(file="v%d.raw 1 3 1")), [], ["must give 5 files"]),
        ("a.mhd", listed("v%d.raw", ["v1.raw", "v2.raw"]), [], ['"v3.raw"', "No such file"]),
        ("a.mha", lambda name: write(name, header(), STACK, STACK[0]), [], ["check the header's size"]),
        ("a.mha", lambda name: write(name, header(CompressedData="Yes"), STACK), [], ["True or False"]),
        ("a.mha", lambda name: write(name, header(ElementToIntensityFunctionSlope=2), STACK), [], ["do not apply"]),
        ("a.tif", lambda name: tiff(name, np.stack([STACK, STACK])), [], ["2 × 5 images"]),
        ("a.tif", lambda name: tifffile.imwrite(name, np.stack([STACK, STACK]), imagej=True), [], ["hyperstack"]),
        ("a.tif", lambda name: Image.new("RGB", (COLUMNS, ROWS), "red").quantize().save(name), [], ["palette"]),
        ("v#.npy", lambda name: write_series([1, 2, 3, 5, 6]), [], ["number 4 is missing"]),
        ("v#.npy", lambda name: write_series(range(6), [0] * 6), [], ["6 files", "the scan has 5 views"]),
        ("v#.npy", lambda name: write_series([2, 3]), ["--views", "0:2"], ["numbered as --views 2:4"]),
        ("v##.npy", lambda name: write_series(range(8, 13)), [], ['leaves out "v9.npy"', "one #"]),
        ("v#.npy", lambda name: (write_series(range(5)), np.save(name, STACK)), [], ["also the pattern of others"]),
    ],
)
def test_an_odd_stack_exits_2_with_the_cause(cli, name, save, flags, causes):
    save(name)
    result = cli("compare", "scene.json", name, *flags, code=2, timeout=20)
    assert [cause for cause in [f'"{name}"', *causes] if cause not in result.stderr] == [], result.stderr
    assert result.stdout == ""


@pytest.mark.parametrize(
    "name, save",
    [
        ("a.npy", lambda name: np.save(name, STACK)),
        ("a.raw", lambda name: write(name, STACK)),
        ("a.tif", lambda name: tiff(name, STACK)),
        ("a.tif", lambda name: tiff(name, STACK, compression="zlib")),
        ("a.mha", lambda name: write(name, header(), STACK)),
        ("a.mha", lambda name: write(name, header(CompressedData=True), zlib.compress(STACK.tobytes()))),
    ],
)
def test_a_truncated_stack_exits_2(cli, name, save):
    save(name)
    whole = (cli.folder / name).read_bytes()
    for length in [7, 60, len(whole) // 2, len(whole) - 300]:
        write(name, whole[:length])
        result = cli("stats", name, *SIZE, code=2, timeout=20)
        assert "cut short" in result.stderr or length == 60 and "line" in result.stderr
