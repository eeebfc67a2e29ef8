"""A ball in a body, and its projections by chords in NumPy, so that the stacks are not the product's own."""
import numpy as np
import pytest

from exchange_support import setting

CENTER = np.array([31.3, -22.4, 0.7])
GRID = ["--size", "96,72,16", "--voxel", 1]
DETECTOR = {"columns": 200, "rows": 48, "cell_mm": [1.2, 1.2], "subsamples": 2}
WIDE = {"source_to_axis_mm": 150, "axis_to_detector_mm": 100}


def scene(detector=None, trajectory=None, center=CENTER, body=0, **scanner):
    """A ball of density 1, in a body that makes a wrong weight show."""
    shapes = [{"name": "Ball", "density": 1, "center_mm": list(center), "half_axes_mm": [6, 6, 6]},
              {"name": "Body", "density": body, "type": "cylinder", "half_axes_mm": [58, 50, 100]}]
    trajectory = trajectory or {}
    scanner.update(detector={**DETECTOR, **(detector or {})},
                   trajectory=trajectory if {"angles_deg", "poses"} & {*trajectory} else {"views": 180, **trajectory})
    return ["preset:head", *setting("phantom.shapes", shapes if body else shapes[:1]), *setting("scanner", scanner)]


def chords(balls, angles_deg=range(0, 360, 2), columns=200, offset_mm=0):
    """The line integrals of balls, each (density, centre, radius), on the scanner of `scene`."""
    angle = np.radians(angles_deg)[:, None, None, None]
    outward = np.concatenate([np.cos(angle), np.sin(angle), 0 * angle], -1)
    across = ((np.arange(columns) - (columns - 1) / 2) * 1.2 + offset_mm)[:, None]
    up = ((23.5 - np.arange(48)) * 1.2)[:, None, None]
    rays = -1230 * outward + across * np.cross([0, 0, 1], outward) + up * np.array([0, 0, 1])
    rays /= np.linalg.norm(rays, axis=-1, keepdims=True)
    total = 0
    for density, center, radius in balls:
        miss = np.linalg.norm(np.cross(center - 1000 * outward, rays), axis=-1)
        total = total + 2 * density * np.sqrt(np.maximum(radius ** 2 - miss ** 2, 0))
    return total


def volume_of(cli, *args):
    cli("reconstruct", *args, "-o", "v.npy", "--force")
    return np.load(cli.folder / "v.npy")


def saved(cli, stack, name="p.npy"):
    np.save(cli.folder / name, stack)
    return name


def refusal_of(cli, *args):
    """The message. Nothing may be written."""
    before = cli.files()
    message = cli("reconstruct", *args, "-o", "refused.npy", code=2).stderr
    assert cli.files() == before
    return message


def places(volume, voxel=1):
    axes = [(np.arange(n) - (n - 1) / 2) * voxel for n in volume.shape]
    return np.stack(np.meshgrid(*axes, indexing="ij")[::-1], -1)


def assert_ball_comes_back(volume, center=CENTER, body=0, voxel=1):
    points = places(volume, voxel)
    distance = np.linalg.norm(points - center, axis=-1)
    assert volume[distance < 3.5].mean() == pytest.approx(1 + body, abs=0.005)
    near = distance < 8
    assert np.linalg.norm(np.average(points[near], 0, volume[near] - body) - center) < 0.1
