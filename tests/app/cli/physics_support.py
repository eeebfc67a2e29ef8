"""Scenes with materials, and their values worked out in NumPy from the formulas of docs/physics.md."""
import json

import numpy as np

TUBE = {"type": "tube"}


def write(cli, shapes, exposure=None, columns=64, rows=1, cell=4, subsamples=2, views=4, beam="parallel", scanner=(),
          name="scene.json", **phantom):
    detector = {"columns": columns, "rows": rows, "cell_mm": [cell, cell], "subsamples": subsamples}
    (cli.folder / name).write_text(json.dumps({
        "format": "phantomscope-scene", "version": 1, "phantom": {"shapes": shapes, **phantom},
        "scanner": {"beam": beam, "detector": detector, "trajectory": {"views": views}, **dict(scanner)},
        "exposure": {"spectrum": TUBE} if exposure is None else exposure}))
    return name


def rod(material, radius, x=0, y=0, **more):
    return {"type": "cylinder", "material": material, "half_axes_mm": [radius, radius, 50], "center_mm": [x, y, 0],
            **more}


def slab(material, thickness, x=0, **more):
    return {"type": "box", "material": material, "half_axes_mm": [thickness / 2, 500, 500], "center_mm": [x, 0, 0],
            **more}


def run(cli, command, *flags, scene="scene.json"):
    cli(command, scene, "-o", "a.npy", "--force", *flags)
    return np.load(cli.folder / "a.npy").astype(float)


def per_mm(cli, material, energies, *flags):
    """At a density of 1."""
    reports = [cli.json("materials", material, "--energy", kev, *flags) for kev in energies]
    return np.array([report["materials"][0]["mass_attenuation_cm2_per_g"] for report in reports]) / 10


def chords(radius, center, places):
    return 2 * np.sqrt(np.maximum(radius ** 2 - (places - center) ** 2, 0))


def water_thickness(transmission, weights, water):
    low, high = np.zeros_like(transmission), np.full_like(transmission, 1e4)
    for _ in range(70):
        middle = (low + high) / 2
        too_thin = np.exp(-middle[..., None] * water) @ weights > transmission
        low, high = np.where(too_thin, middle, low), np.where(too_thin, high, middle)
    return low
