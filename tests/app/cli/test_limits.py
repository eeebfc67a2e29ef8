"""Every limit, just inside and just past, under a cap on memory and on processor time."""
import json
import math
import os
import resource
import subprocess

import numpy as np
import pytest
import tifffile

from conftest import PROGRAM
from exchange_support import setting, write

MB = 1 << 20
# Sanitizers reserve terabytes of addresses, and are many times slower.
SANITIZED = b"san_init" in PROGRAM.read_bytes()
large = pytest.mark.skipif(SANITIZED, reason="it measures time and memory, which sanitizers multiply")

CPU = ["--backend", "cpu", "--threads", 2]
TINY = {"columns": 4, "rows": 3, "cell_mm": [10, 10], "subsamples": 1}
BALL = {"density": 1, "half_axes_mm": [9, 9, 9]}
PLANE = {"normal": [1, 0, 0], "offset_mm": 5}
POSE = {"source_mm": [99, 0, 0], "detector_center_mm": [-9, 0, 0], "right": [0, 1, 0], "up": [0, 0, 1]}


def capped(cli, args, megabytes, seconds, **options):
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
        if not SANITIZED:
            resource.setrlimit(resource.RLIMIT_DATA, (megabytes * MB, megabytes * MB))
    environment = {**os.environ, "ASAN_OPTIONS": f"max_allocation_size_mb={megabytes}"}
    return cli(*args, preexec_fn=cap, env=environment, **options)


def accepted(cli, *args, megabytes=100, **options):
    return json.loads(capped(cli, [*args, "--json"], megabytes, 20, **options).stdout)


def refused(cli, *args, megabytes=100, **options):
    """Past two seconds the system kills it."""
    before = cli.files()
    result = capped(cli, args, megabytes, 2, code=2, **options)
    assert (result.stdout, cli.files()) == ("", before)
    return result.stderr


def scene_text(shapes=(BALL,), **trajectory):
    return json.dumps({"format": "phantomscope-scene", "version": 1, "phantom": {"shapes": list(shapes)},
                       "scanner": {"detector": TINY, "trajectory": {"views": 1, **trajectory}}})


SIZE, ANY_SIGN = (1e-6, 1e7), (-1e7, 1e7)
RANGES = {
    "phantom.shapes.0.half_axes_mm.1": SIZE,
    "phantom.shapes.0.center_mm.0": ANY_SIGN,
    "phantom.shapes.0.rotation_deg.2": ANY_SIGN,
    "phantom.shapes.0.density": ANY_SIGN,
    "phantom.shapes.0.top_scale": (0.0, 1.0),
    "phantom.shapes.0.clip_planes.0.offset_mm": ANY_SIGN,
    "scanner.source_to_axis_mm": SIZE,
    "scanner.axis_to_detector_mm": (0.0, 1e7),
    "scanner.detector.columns": (1, 16384),
    "scanner.detector.rows": (1, 16384),
    "scanner.detector.subsamples": (1, 32),
    "scanner.detector.cell_mm.0": SIZE,
    "scanner.detector.offset_mm.1": ANY_SIGN,
    "scanner.detector.rotation_deg.0": ANY_SIGN,
    "scanner.detector.curve_radius_mm": (0.0, 1e7),
    "scanner.trajectory.views": (1, 100_000),
    "scanner.trajectory.start_deg": ANY_SIGN,
    "scanner.trajectory.arc_deg": ANY_SIGN,
    "scanner.trajectory.pitch_mm": ANY_SIGN,
    "scanner.trajectory.start_z_mm": ANY_SIGN,
    "exposure.photons": (0.0, 1e12),
}


@pytest.mark.parametrize("path", RANGES)
def test_each_end_of_a_range_projects_and_the_next_number_is_refused(cli, path):
    write(cli, "a.json", scene_text([BALL | {"type": "cone", "clip_planes": [PLANE]}, BALL]))
    for end, outward in zip(RANGES[path], [-1, 1], strict=True):
        report = accepted(cli, "stats", "a.json", "--views", 0, *CPU, *setting(path, end))
        assert report["not_finite"] == 0 and report["cells"] > 0
        past = end + outward if isinstance(end, int) else math.nextafter(end, outward * math.inf)
        words = refused(cli, "project", "a.json", "-o", "a.npy", *setting(path, past)).replace(",", "").split()
        named = words[words.index("from"):]
        assert (float(named[1]), float(named[3].rstrip("°"))) == RANGES[path]


def test_attenuation_is_above_0(cli):
    command = ["stats", write(cli, "a.json", scene_text()), "--quantity", "transmission", *CPU]
    assert accepted(cli, *command, *setting("exposure.attenuation_per_mm", 5e-324))["min"] == 1
    assert "must be above 0" in refused(cli, *command, *setting("exposure.attenuation_per_mm", 0))


def forbild_text(count, planes=0):
    return ("{ [Sphere: r=0.9" + " x<0.5" * planes + "] rho=1 }\n") * count


def test_16_clip_planes(cli):
    for text in [lambda count: scene_text([BALL | {"clip_planes": [PLANE] * count}]),
                 lambda count: forbild_text(1, count)]:
        command = ["stats", "a", *CPU, "--views", 0, *setting("scanner.detector", TINY)]
        write(cli, "a", text(1))
        one = accepted(cli, *command)["sum"]
        write(cli, "a", text(16))
        assert accepted(cli, *command)["sum"] == pytest.approx(one) and one > 0
        write(cli, "a", text(17))
        assert "the limit is 16" in refused(cli, *command)


PHANTOMS = {
    "scene": lambda count: scene_text([BALL] * count),
    "forbild": forbild_text,
    "table": lambda count: "1 .1 .1 .1 0 0 0 0 0 0\n" * count,
    "tomophantom": lambda count: (f"Model : 1;\nComponents : {count};\n" +
                                  "Object : ellipsoid 1 0 0 0 .1 .1 .1 0 0 0;\n" * count),
}


@large
@pytest.mark.parametrize("kind", PHANTOMS)
def test_200000_shapes(cli, kind):
    write(cli, "a", PHANTOMS[kind](200_000))
    assert accepted(cli, "convert", "a", "-o", "a.tex", megabytes=600)["shapes"] == 200_000
    write(cli, "a", PHANTOMS[kind](200_001))
    assert "200000" in refused(cli, "convert", "a", "-o", "b.json", megabytes=250)


@large
def test_200000_shapes_are_saved_and_projected(cli):
    shapes = [BALL | {"density": 2 ** -10}] * 200_000
    accepted(cli, "convert", write(cli, "a.json", scene_text(shapes)), "-o", "b.json", megabytes=600)
    one = accepted(cli, "stats", write(cli, "one.json", scene_text(shapes[:1])), *CPU)["max"]
    # Float32 rounds each of the additions.
    assert accepted(cli, "stats", "b.json", *CPU, megabytes=600)["max"] == pytest.approx(200_000 * one, 0.01)


def rtk_text(count):
    return ('<RTKThreeDCircularGeometry version="3"><SourceToIsocenterDistance>99</SourceToIsocenterDistance>'
            "<SourceToDetectorDistance>108</SourceToDetectorDistance>" +
            "<Projection><GantryAngle>5</GantryAngle></Projection>\n" * count + "</RTKThreeDCircularGeometry>")


SCANS = {
    "angles_deg": lambda count: scene_text(angles_deg=[5] * count),
    "poses": lambda count: scene_text(poses=[POSE] * count),
    "angle lines": lambda count: "15\n" * count,
    "angle row": lambda count: "15 " * count,
    "astra": lambda count: "99 0 0 -9 0 0 0 1 0 0 0 1\n" * count,
    "rtk": rtk_text,
}


@large
@pytest.mark.parametrize("kind", SCANS)
def test_100000_listed_views(cli, kind):
    source = ["a"] if kind in ["angles_deg", "poses"] else ["preset:head", "--geometry", "a"]
    write(cli, "a", SCANS[kind](100_000))
    assert accepted(cli, "convert", *source, "-o", "a.json", megabytes=400)["views"] == 100_000
    write(cli, "a", SCANS[kind](100_001))
    assert "100000" in refused(cli, "convert", *source, "-o", "b.json", megabytes=250)


@large
@pytest.mark.parametrize("name", ["a.npy", "a.tif"])
def test_a_stack_of_100000_views_is_written_and_read_back(cli, name):
    scene = write(cli, "a.json", scene_text(views=100_000))
    accepted(cli, "project", scene, *CPU, "-o", name, megabytes=150)
    report = accepted(cli, "stats", name, megabytes=150)
    assert report["views"] == 100_000
    assert report["sum"] == pytest.approx(100_000 * accepted(cli, "stats", scene, "--views", 0, *CPU)["sum"], 1e-5)


@large
def test_a_detector_of_2_to_the_26_cells(cli):
    command = ["stats", write(cli, "a.json", scene_text()), *CPU, *setting("scanner.detector.columns", 16384)]
    assert accepted(cli, *command, *setting("scanner.detector.rows", 4096), megabytes=400)["cells"] == 2 ** 26
    assert "67108864" in refused(cli, *command, *setting("scanner.detector.rows", 4097))
    assert "out of memory" in capped(cli, [*command, *setting("scanner.detector.rows", 4096)], 100, 2, code=3).stderr


def sparse_npy(path, shape):
    np.lib.format.open_memmap(path, "w+", "u1", shape)


def sparse_metaimage(path, shape):
    with open(path, "w") as file:
        file.write("NDims = 3\nDimSize = {2} {1} {0}\nElementType = MET_UCHAR\n".format(*shape))
        file.write("ElementDataFile = LOCAL\n")
        file.truncate(file.tell() + math.prod(shape))


def sparse_tiff(path, shape):
    tifffile.imwrite(path, shape=shape, dtype="u1", photometric="minisblack", metadata=None)


@pytest.mark.parametrize("name, save", [("a.npy", sparse_npy), ("a.mha", sparse_metaimage), ("a.tif", sparse_tiff)])
def test_the_sides_of_a_stack(cli, name, save):
    for shape in [(1, 2, 16384), (1, 16384, 2)]:
        save(cli.folder / name, shape)
        assert accepted(cli, "stats", name)["cells"] == 2 * 16384
    for shape, limit in [((1, 2, 16385), "16384"), ((1, 16385, 2), "16384"), ((1, 4097, 16384), "67108864")]:
        save(cli.folder / name, shape)
        assert limit in refused(cli, "stats", name)


@pytest.mark.parametrize("name, save", [("a.npy", sparse_npy), ("a.mha", sparse_metaimage)])
def test_the_views_of_a_stack(cli, name, save):
    save(cli.folder / name, (100_000, 2, 2))
    assert accepted(cli, "stats", name, "--views", 99_999)["cells"] == 4
    save(cli.folder / name, (100_001, 2, 2))
    assert "100000 views" in refused(cli, "stats", name)


@large
def test_a_text_of_256_mb(cli):
    path = cli.folder / write(cli, "a.json", scene_text().encode().ljust(256 * MB))
    try:
        assert accepted(cli, "convert", "a.json", "-o", "b.json", megabytes=1200)["shapes"] == 1
        os.truncate(path, 256 * MB + 1)
        assert "256 MB" in refused(cli, "convert", "a.json", "-o", "c.json")
        assert "256 MB" in refused(cli, "convert", "preset:head", "--geometry", "a.json", "-o", "c.json")
        with subprocess.Popen(["cat", path], stdout=subprocess.PIPE) as pipe:
            assert "256 MB" in refused(cli, "convert", "/dev/stdin", "-o", "c.json", stdin=pipe.stdout, megabytes=500)
    finally:
        path.unlink()


@large
def test_macros_and_includes_that_expand_to_256_mb(cli):
    megabyte = "a" * (MB - 100)
    write(cli, "part.h", f"// {megabyte}\n")
    for start, line in [("", '#include "part.h"\n'),
                        (f"#define M {megabyte}\n", "{ [Sphere: r=1] rho=1 formula=M }\n")]:
        write(cli, "a", forbild_text(1) + start + line * 255)
        assert accepted(cli, "convert", "a", "-o", "a.json", "--force", megabytes=600)["shapes"] > 0
        write(cli, "a", forbild_text(1) + start + line * 257)
        assert "256 MB" in refused(cli, "convert", "a", "-o", "b.json", megabytes=600)


def nested_includes(cli, depth):
    for level in range(depth):
        write(cli, f"h{level}", f'#include "h{level + 1}"\n' if level + 1 < depth else forbild_text(1))
    return '#include "h0"\n'


def nested_macros(cli, depth):
    chain = "".join(f"#define M{level} M{level + 1}\n" for level in range(depth - 1))
    return f"{chain}#define M{depth - 1} 1\n{{ [Sphere: r=M0] rho=1 }}\n"


def nested_parentheses(cli, depth):
    return f"{{ [Sphere: r={'(' * depth}1{')' * depth}] rho=1 }}\n"


@pytest.mark.parametrize("text", [nested_includes, nested_macros, nested_parentheses])
def test_forbild_nests_32_deep(cli, text):
    assert accepted(cli, "convert", write(cli, "a", text(cli, 32)), "-o", "a.json")["shapes"] == 1
    assert "32 deep" in refused(cli, "convert", write(cli, "a", text(cli, 33)), "-o", "b.json")


def test_json_nests_32_deep(cli):
    """No field is that deep, so the first is refused too, but for its type."""
    for depth, cause in [(32, "exposure is a list of 1"), (33, "limit of 32 levels")]:
        write(cli, "a", scene_text()[:-1] + f', "exposure": {"[" * (depth - 1)}{"]" * (depth - 1)}}}')
        assert cause in refused(cli, "convert", "a", "-o", "a.json")


@pytest.mark.parametrize("command", ["voxelize", "reconstruct"])
def test_a_volume_has_2048_a_side(cli, command):
    start = [command, write(cli, "a.json", scene_text(views=4)), *CPU, "--voxel", 0.01, "-o", "a.npy", "--force"]
    for size in [[2048, 1, 1], [1, 2048, 1], [1, 1, 2048]]:
        accepted(cli, *start, "--size", ",".join(map(str, size)))
        volume = np.load(cli.folder / "a.npy")
        assert volume.shape == tuple(size[::-1]) and np.isfinite(volume).all() and volume.max() > 0
    for size in ["2049,1,1", "1,2049,1", "1,1,2049", "0"]:
        assert "from 1 to 2048" in refused(cli, *start, "--size", size)


def test_a_voxel_has_16_samples_a_side(cli):
    start = ["voxelize", write(cli, "a.json", scene_text()), *CPU, "--size", 1, "--voxel", 18, "-o", "a.npy", "--force"]
    for samples in [1, 16]:
        accepted(cli, *start, "--samples", samples)
        points = (2 * np.indices([samples] * 3) + 1) / samples - 1
        assert np.load(cli.folder / "a.npy").item() == np.mean((points ** 2).sum(0) <= 1)
    for samples in [0, 17]:
        assert "from 1 to 16" in refused(cli, *start, "--samples", samples)
