"""Projectors in plain NumPy that make mistakes on request. They share nothing with the program but docs/geometry.md.

Mistakes are a dict from a cause's id to its setting. As a script this runs a seeded campaign:
planted_mistakes.py FIRST_SEED END_SEED
"""
import itertools
import json
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

from conftest import Cli

ATTENUATION = 0.02
MISTAKES = ["transmission", "value-scale", "value-offset", "flip-rows", "flip-columns", "transposed", "reversed-turn",
            "start-angle", "end-angle-repeated", "arc", "pitch", "detector-shift", "axis-offset", "detector-roll",
            "detector-tilt", "beam", "curved-detector", "distances", "size-scale", "phantom-shift", "phantom-axes",
            "rays-end-at-detector", "one-ray-per-cell"]
OF_CONE_BEAMS = {"axis-offset", "detector-tilt", "curved-detector", "distances"}
SCANNERS = ["circle", "helix", "angles", "offset", "parallel", "curved"]
DISTANCES = {"too far": lambda s, d: (s, s + d), "too near": lambda s, d: (s, d - s), "exchanged": lambda s, d: (d, s),
             "exchanged at source": lambda s, d: (s + d, -d), "source moved": lambda s, d: (s + 60, d - 60)}


def rotation(degrees):
    (ca, cb, cc), (sa, sb, sc) = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return (np.array([[1, 0, 0], [0, ca, -sa], [0, sa, ca]]) @ np.array([[cb, 0, sb], [0, 1, 0], [-sb, 0, cb]])
            @ np.array([[cc, -sc, 0], [sc, cc, 0], [0, 0, 1]]))


def random_shapes(rng):
    """Six scattered shapes, which half the time lie within a body."""
    def shape(kind, density, reach, least, most):
        return {"type": kind, "density": density, "center_mm": list(rng.uniform(-reach, reach, 3)),
                "half_axes_mm": list(rng.uniform(least, most, 3)), "rotation_deg": list(rng.uniform(-90, 90, 3))}
    shapes = [shape("box" if index == 0 else "ellipsoid", rng.uniform(0.3, 1), 35, 7, 24) for index in range(6)]
    return shapes + [shape("ellipsoid", 0.4, 5, 50, 70)] * int(rng.random() < 0.5)


def random_scene(rng, scanner="circle", cutting=False, columns=64, rows=52):
    """`cutting` puts the detector through the phantom."""
    source, detector = rng.uniform(600, 1000), rng.uniform(5, 15) if cutting else rng.uniform(250, 400)
    cell = 190 * (1 if scanner == "parallel" else 1 + detector / source) / columns
    views = int(rng.integers(9, 17))
    trajectory = {"views": views, "start_deg": float(rng.choice([0, 25]))}
    if scanner == "helix":
        trajectory.update(arc_deg=600, pitch_mm=40, start_z_mm=-30)
    if scanner == "angles":
        trajectory = {"angles_deg": list(np.sort(rng.uniform(0, 300, views)))}
    return {"format": "phantomscope-scene", "version": 1, "phantom": {"shapes": random_shapes(rng)},
            "scanner": {"beam": "parallel" if scanner == "parallel" else "cone", "source_to_axis_mm": source,
                        "axis_to_detector_mm": detector, "trajectory": trajectory,
                        "detector": {"columns": columns, "rows": rows, "cell_mm": [cell, cell * 1.1], "subsamples": 2,
                                     "offset_mm": [17, -9] if scanner == "offset" else [0, 0],
                                     "curve_radius_mm": source + detector if scanner == "curved" else 0}}}


def random_setting(rng, name):
    if name == "phantom-axes":
        matrix = np.eye(3)[rng.permutation(3)] * rng.choice([-1, 1], 3)
        return matrix if np.trace(matrix) < 3 else -matrix
    choices = {"transmission": [1, 30000], "value-scale": [0.1, 10, 0.02, 1.07, -1],
               "start-angle": [90, -90, 180, rng.uniform(3, 177), -rng.uniform(3, 177)],
               "detector-shift": [(0.5, 0), (0, -0.5), (0.5, 0.5), tuple(rng.uniform(-6, 6, 2))],
               "value-offset": [2.5, -0.7], "axis-offset": [2, -rng.uniform(1, 8)],
               "arc": [("times", factor) for factor in (0.5, 180 / np.pi, rng.uniform(0.6, 0.95), 1.03)],
               "pitch": [-40, rng.uniform(5, 30)], "detector-roll": [0.5, -rng.uniform(1, 5)],
               "detector-tilt": [(3, 0), tuple(rng.uniform(2, 6, 2) * (1, -1))],
               "phantom-shift": [(1, 1, 1), tuple(rng.uniform(-10, 10, 3))],
               "distances": list(DISTANCES),
               "size-scale": [("cells", 1.04), ("cells", rng.uniform(0.6, 0.9)), ("cells", 1.4), ("phantom", 0.5)],
               }.get(name, [True])
    return choices[rng.integers(len(choices))]


def rays(scene, mistakes):
    """For each view, the sub-rays' points on the detector, their unit directions, and how far back they start."""
    scanner = scene["scanner"]
    detector, trajectory = scanner["detector"], scanner["trajectory"]
    if "angles_deg" in trajectory:
        first, turned = trajectory["angles_deg"][0], np.array(trajectory["angles_deg"]) - trajectory["angles_deg"][0]
    else:
        first = trajectory["start_deg"]
        turned = np.linspace(0, trajectory.get("arc_deg", 360), trajectory["views"], endpoint=False)
    kind, arc = mistakes.get("arc", ("times", 1))
    arc = arc if kind == "times" else arc / trajectory.get("arc_deg", turned[-1] if "angles_deg" in trajectory else 360)
    first, turned = (first * 180 / np.pi if arc > 50 else first), turned * arc
    heights = trajectory.get("start_z_mm", 0) + turned / 360 * mistakes.get(
        "pitch", trajectory.get("pitch_mm", 0) / arc)
    if "end-angle-repeated" in mistakes:
        turned = turned * len(turned) / (len(turned) - 1)
    angles = np.radians(first + mistakes.get("start-angle", 0) + (-turned if "reversed-turn" in mistakes else turned))
    to_source, to_detector = scanner["source_to_axis_mm"], scanner["axis_to_detector_mm"]
    if "distances" in mistakes:
        taken = mistakes["distances"]
        to_source, to_detector = DISTANCES[taken](to_source, to_detector) if isinstance(taken, str) else taken

    n = 1 if "one-ray-per-cell" in mistakes else detector["subsamples"]
    sized, size = mistakes.get("size-scale", ("cells", 1))
    width, height = np.array(detector["cell_mm"]) / (size if sized == "cells" else 1)
    across, down = mistakes.get("detector-shift", (0, 0))
    s = ((np.arange(detector["columns"] * n) + 0.5) / n - across - detector["columns"] / 2) * width
    t = (detector["rows"] / 2 - (np.arange(detector["rows"] * n) + 0.5) / n + down) * height
    radius = mistakes.get("curved-detector", detector["curve_radius_mm"])
    if radius is True:
        radius = 0 if detector["curve_radius_mm"] else to_source + to_detector
    turn = rotation(np.add(detector.get("rotation_deg", 0),
                           [*mistakes.get("detector-tilt", (0, 0)), mistakes.get("detector-roll", 0)]))
    along, inward = (radius * np.sin(s / radius), radius * (1 - np.cos(s / radius))) if radius else (s, 0 * s)
    wobble = mistakes.get("wobble", np.zeros((len(angles), 3)))
    for angle, z, (aside, above, late) in zip(angles, heights, wobble, strict=True):
        out, side, upward = rotation([0, 0, np.degrees(angle) + late]).T
        right, up, normal = (np.stack([side, upward, out], 1) @ turn).T
        middle = z * upward - mistakes.get("axis-offset", 0) * side - mistakes.get("phantom-shift", np.zeros(3))
        center = (middle - to_detector * out + (detector["offset_mm"][0] + aside) * side
                  + (detector["offset_mm"][1] + above) * upward)
        points = center + np.outer(along, right) + np.outer(inward, normal) + np.outer(t, up)[:, None]
        if (scanner["beam"] == "parallel") != ("beam" in mistakes):
            yield points, np.broadcast_to(-out, points.shape), np.inf
        else:
            steps = points - (middle + to_source * out)
            lengths = np.linalg.norm(steps, axis=-1)
            yield points, steps / lengths[..., None], lengths


def local(shape, points):
    return (points - shape["center_mm"]) @ rotation(shape["rotation_deg"]) / shape["half_axes_mm"]


def dot(a, b):
    return np.einsum("...i,...i", a, b)


def exact_integrals(shapes, points, directions, nearest, furthest):
    total = 0
    for shape in shapes:
        start, step = local(shape, points), directions @ rotation(shape["rotation_deg"]) / shape["half_axes_mm"]
        if shape["type"] == "box":
            enter, leave = (-start / step - 1 / abs(step)).max(-1), (-start / step + 1 / abs(step)).min(-1)
        else:
            middle = -dot(start, step) / dot(step, step)
            half = np.sqrt(np.maximum(middle ** 2 - (dot(start, start) - 1) / dot(step, step), 0))
            enter, leave = middle - half, middle + half
        total = total + shape["density"] * np.maximum(np.minimum(leave, furthest) - np.maximum(enter, nearest), 0)
    return total


def voxel_projector(shapes, side, smooth):
    """Tests each voxel's centre, and marches through the volume with trilinear or nearest-voxel samples."""
    voxel = 190 / side
    axis = (np.arange(side) - (side - 1) / 2) * voxel
    grid = np.stack(np.meshgrid(axis, axis, axis, indexing="ij"), -1)
    volume = np.pad(sum(shape["density"] * (np.linalg.norm(local(shape, grid), np.inf if shape["type"] == "box" else 2,
                                                           axis=-1) <= 1) for shape in shapes), 2)

    def integrals(_shapes, points, directions, _nearest, _furthest):
        middles, total = points - dot(points, directions)[..., None] * directions, 0
        for distance in np.arange(-95, 95, voxel * 0.7):
            place = np.clip((middles + distance * directions) / voxel + (side + 3) / 2, 0, side + 2)
            low = (place if smooth else place + 0.5).astype(int).transpose(2, 0, 1)
            shares = (1 - place % 1, place % 1)
            for i, j, k in itertools.product([0, 1], repeat=3) if smooth else [(0, 0, 0)]:
                weight = shares[i][..., 0] * shares[j][..., 1] * shares[k][..., 2] if smooth else 1
                total = total + weight * volume[low[0] + i, low[1] + j, low[2] + k]
        return total * voxel * 0.7
    return integrals


def project(scene, mistakes, photons=0, integrals=exact_integrals):
    sized, size = mistakes.get("size-scale", ("cells", 1))
    size = size if sized == "phantom" else 1
    axes = mistakes.get("phantom-axes", np.eye(3))
    rows, columns = scene["scanner"]["detector"]["rows"], scene["scanner"]["detector"]["columns"]
    views = []
    for points, directions, back in rays(scene, mistakes):
        furthest = 0 if "rays-end-at-detector" in mistakes else np.inf
        sub_rays = size * integrals(scene["phantom"]["shapes"], points @ axes / size, directions @ axes, -back / size,
                                    furthest)
        views.append(sub_rays.reshape(rows, -1, columns, len(sub_rays) // rows).mean((1, 3)))
    stack = np.array(views)
    if photons:
        counts = np.random.default_rng(1).poisson(photons * np.exp(-ATTENUATION * stack))
        stack = -np.log(counts / photons) / ATTENUATION
    stack = stack * mistakes.get("value-scale", 1) + mistakes.get("value-offset", 0)
    if "transmission" in mistakes:
        stack = mistakes["transmission"] * np.exp(-ATTENUATION * stack)
    if "transposed" in mistakes:
        stack = stack.transpose(0, 2, 1)
    return stack[:, ::-1 if "flip-rows" in mistakes else 1, ::-1 if "flip-columns" in mistakes else 1].astype("f4")


def compare(cli, scene, stack, *flags, code=1):
    """On one thread, since these pictures are too small to share out."""
    (cli.folder / "scene.json").write_text(json.dumps(scene))
    np.save(cli.folder / "theirs.npy", stack)
    return cli.json("compare", "scene.json", "theirs.npy", "--threads", 1, *flags, code=code)


def ids(report):
    return [cause["id"] for cause in report["causes"]]


def setting_named(cause):
    """The setting that a cause's value and message give."""
    name, value, message = cause["id"], cause["value"], cause["message"]
    if name == "phantom-axes":
        words = re.search(r"lies at \((.*?)\)", message)[1].split(", ")
        return np.array([np.eye(3)["xyz".index(word[-1])] * (-1 if word[0] == "-" else 1) for word in words])
    if name == "transmission":
        return float(re.search(r"with (\S+) where", message)[1])
    if name == "size-scale":
        return "phantom" if "The phantom is" in message else "cells", value
    if name == "arc":
        return ("times", 180 / np.pi) if "taken as radians" in message else ("degrees", value)
    return True if value is None else value


def check_diagnosis(cli, scene, planted, photons=0, flags=()):
    """The causes named must be no more than those planted, and making them must give the planted stack."""
    report = compare(cli, scene, project(scene, planted, photons), *flags)
    causes = [cause for cause in report["causes"] if cause["id"] in MISTAKES]
    story = f"planted {planted}, named {[(cause['id'], cause['value']) for cause in report['causes']]}"
    assert [name for name in ids(report) if name not in MISTAKES] == ["noise"] * bool(photons), story
    # A phantom that is turned and mirrored along z is told as two likelier mistakes.
    told_as_two = "phantom-axes" in planted and {"flip-rows", "start-angle"} <= set(ids(report))
    assert len(causes) <= len(planted) + told_as_two, story

    clean = project(scene, planted)
    named = project(scene, {cause["id"]: setting_named(cause) for cause in causes})
    error = np.sqrt(np.mean((named - clean) ** 2)) / np.ptp(clean) if named.shape == clean.shape else 1
    assert error < (5e-4 if photons else 1e-4), f"{story}, off by {error}"
    return report


def random_case(seed, names):
    """A scene in which these mistakes can be made, and a setting for each. A number picks that many at random."""
    rng = np.random.default_rng(seed)
    if isinstance(names, int):
        names = [str(name) for name in rng.choice(MISTAKES, names, replace=False)]
    cutting = "rays-end-at-detector" in names
    if "transmission" in names:
        names = [name for name in names if name != "value-offset"]
    if "beam" in names or cutting:
        barred = OF_CONE_BEAMS if "beam" in names else OF_CONE_BEAMS - {"distances"}
        names = [name for name in names if name not in barred]
    if "arc" in names:
        names = [name for name in names if name not in ("end-angle-repeated", "pitch")]
    scanners = [name for name in SCANNERS if not (name == "parallel" and OF_CONE_BEAMS & set(names))
                and not (name == "curved" and "beam" in names)]
    scene = random_scene(rng, scanners[seed % len(scanners)], cutting)
    planted = {name: random_setting(rng, name) for name in names}
    if cutting and "distances" in planted:
        planted["distances"] = "exchanged at source"  # The others clear the phantom, or put the source in it.
    if "transmission" in planted and "value-scale" in planted:
        planted["value-scale"] = 1.5
    return scene, planted


def campaign(seeds):
    tally = Counter()
    for seed in seeds:
        count, photons = seed // 12 % 5 + 1, seed // 6 % 2 * 100_000
        with tempfile.TemporaryDirectory() as folder:
            try:
                check_diagnosis(Cli(Path(folder)), *random_case(seed, count), photons)
                tally[count, photons, "right"] += 1
            except AssertionError as error:
                tally[count, photons, "unexplained" if "unexplained" in str(error) else "wrong"] += 1
                print(f"seed {seed}, {photons} photons: {error}", flush=True)
    for (count, photons, outcome), cases in sorted(tally.items()):
        print(f"{count} planted, {photons} photons: {cases} {outcome}")


if __name__ == "__main__":
    campaign(range(int(sys.argv[1]), int(sys.argv[2])))
