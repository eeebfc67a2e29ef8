"""Command lines that a manual has shown. Later releases must pass these, so add rows and change none."""
import re
import shlex
import shutil

import h5py
import numpy as np
import pytest

from conftest import ROOT
from exchange_support import setting

SAMPLES = ROOT / "tests/fuzz/samples"
# Added to a line, to keep it quick.
COARSE = setting("scanner.detector", {"columns": 60, "rows": 48, "cell_mm": [4.064, 4.064], "subsamples": 1})
FEW = [*COARSE, *setting("scanner.trajectory.views", 24)]
SMALL = [*FEW, "--size", 8]

STACK = "views rows columns quantity backend precision"
VOLUME = "size voxel_mm axes backend precision files"
FIGURES = "min max mean sum not_finite count cells"
KEYS = {
    "doctor": "passed version build cuda_toolkit cuda_architectures cuda_driver gpus simd_target checks",
    "materials": "energy_kev materials",
    "spectrum": "type mean_kev hvl1_mm_al hvl2_mm_al detected_mean_kev reference_kev water_per_mm "
                "mean_water_per_mm table",
    "project": f"{STACK} files",
    "convert": "from to shapes views files notes",
    "voxelize": f"{VOLUME} samples",
    "reconstruct": f"{VOLUME} filter views field_radius_mm notes",
    "compare": "passed max_error rms_error max_error_left rms_error_left peak causes tolerance views rows columns "
               "backend precision",
    "calibrate": "values undetermined phantom_shift_mm value_scale value_offset max_error rms_error max_error_left "
                 "rms_error_left causes backend precision files",
    "stats": f"views rows columns {FIGURES}",
}

# The line, the flags added, the input that it needs, the exit code, and part of the report.
LINES = [
    ("doctor", [], None, 0, {"passed": True}),
    ("materials teflon bone --energy 60", [], None, 0, {"energy_kev": 60}),
    ("spectrum preset:thorax -o beam.csv", [], None, 0, {"type": "tube"}),
    ("reconstruct preset:hip-implant --size 512,512,1 --unit hu -o hip.tif",
     [*setting("scanner.detector", {"columns": 84, "rows": 4, "cell_mm": [8, 8], "subsamples": 1}),
      *setting("scanner.trajectory.views", 24)], None, 0, {"unit": "hu"}),
    ("project preset:head --views 0:720:8 -o head.npy", COARSE, None, 0, {"views": 90, "files": ["head.npy"]}),
    ("compare preset:head mine.npy", FEW, "mine.npy", 0, {"passed": True, "causes": []}),
    ("project preset:triple-helix --views 150:159 -o CT####.proj", COARSE, None, 0,
     {"files": [f"CT0{view}.proj" for view in range(150, 159)]}),
    ("project preset:head --angle 30 -o head.png --set phantom.shapes.2.density=0.5", COARSE, None, 0,
     {"views": 1, "files": ["head.png"]}),
    ("stats preset:beads --views ::10 --above 5 --set 'scanner.detector.cell_mm=[0.3, 0.3]'", COARSE, None, 0,
     {"cells": 72 * 60 * 48, "min": 0}),
    ("project preset:beads --views ::10 --set scanner.trajectory.start_deg=90 -o turned.npy", COARSE, None, 0,
     {"views": 72}),
    ("compare preset:beads theirs.npy --views ::10", FEW, "theirs.npy", 1, {"passed": False, "views": 3}),
    ("stats CT####.proj --above 5 --set scanner.detector.columns=512 --set scanner.detector.rows=384", [],
     "CT0007.proj", 0, {"views": 1, "count": 512 * 384 - 6}),
    ("project preset:head -o big.npy --set scanner.trajectory.start_deg=90 "
     "--set 'scanner.detector.offset_mm=[0.127, 0]'", FEW, None, 0, {"files": ["big.npy"]}),
    ("compare preset:head big.npy", FEW, "big.npy", 0, {"passed": True}),
    ("convert ThoraxPhantom.pha -o thorax.json", [], "ThoraxPhantom.pha", 0, {"files": ["thorax.json"], "shapes": 1}),
    ("voxelize Phantom3DLibrary.dat --model 13 -o volume.tif", SMALL, "Phantom3DLibrary.dat", 0, {"axes": "native"}),
    ("project table.csv --scale 100 --geometry scan.xml -o stack.npy", COARSE, "table.csv", 0, {"views": 24}),
    ("project preset:head -o head.mha", FEW, None, 0, {"files": ["head.mha", "head.xml"]}),
    ("convert preset:head --phantom-axes rtk --forbild-overlap rtk --scale 1 -o head.pha", [], None, 0,
     {"files": ["head.pha"]}),
    ("reconstruct preset:head --size 256,256,9 -o head.npy", FEW, None, 0, {"size": [256, 256, 9], "filter": "ramp"}),
    ("reconstruct scanner.json --projections mine.npy --filter hann -o volume.mha", SMALL, "scanner.json", 0,
     {"filter": "hann", "axes": "rtk", "views": 24}),
    ("reconstruct scanner.json --projections counts.npy --input counts --flat 30000 --dark 100 -o volume.npy", SMALL,
     "counts.npy", 0, {"incomplete": False, "starved_cells": 0}),
    ("project preset:beads --views ::10 --set scanner.trajectory.start_deg=-90 -o turned.npy", COARSE, None, 0,
     {"views": 72}),
    ("project preset:beads --views ::20 --set scanner.source_to_axis_mm=1010 "
     "--set 'scanner.detector.rotation_deg=[0, 0, 3]' --set exposure.photons=100000 -o scan.npy", COARSE, None, 0,
     {"views": 36}),
    ("calibrate preset:beads scan.npy --views ::20 -o fitted.json", FEW, "scan.npy", 0, {"files": ["fitted.json"]}),
    ("reconstruct scanner.json --projections scan.nxs --geometry scan.nxs -o volume.npy", [*COARSE, "--size", 8],
     "scan.nxs", 0, {"views": 24, "incomplete": False}),
]


def make_input(cli, name):
    path = cli.folder / name
    if name == "CT0007.proj":
        np.arange(512 * 384, dtype="<f4").tofile(path)
    elif name == "ThoraxPhantom.pha":
        path.write_text("{ [Sphere: r=3] rho=1 }")
    elif name == "Phantom3DLibrary.dat":
        path.write_text((SAMPLES / "tomophantom/library.dat").read_text().replace("Model : 2;", "Model : 13;"))
    elif name == "table.csv":
        shutil.copy(SAMPLES / "table/semicolons.csv", path)
        cli("convert", "preset:head", *FEW, "-o", "scan.xml")
    elif name == "scanner.json":
        shutil.copy(ROOT / "resources/presets/head.json", path)
        make_input(cli, "mine.npy")
    elif name == "counts.npy":
        make_input(cli, "scanner.json")
        np.save(path, 100 + 29900 * np.exp(-0.02 * np.load(cli.folder / "mine.npy")))
    elif name == "scan.npy":
        cli("project", "preset:beads", *FEW, "--views", "::20", "-o", name)
    elif name == "scan.nxs":
        make_input(cli, "scanner.json")
        with h5py.File(path, "w") as file:
            file["exchange/data"] = np.load(cli.folder / "mine.npy")
            file["exchange/theta"] = np.arange(24) * 15.0
            file["exchange/theta"].attrs["units"] = "deg"
    elif name == "theirs.npy":
        cli("project", "preset:beads", *FEW, "--views", "::10", "-o", name)
        np.save(path, np.load(path) / 10)
    else:
        cli("project", "preset:head", *FEW, "-o", name)


@pytest.mark.parametrize("line, added, needed, code, expected", LINES, ids=[row[0] for row in LINES])
def test_a_line_of_the_manual_still_works(cli, line, added, needed, code, expected):
    if needed:
        make_input(cli, needed)
    command, *words = shlex.split(line)
    report = cli.json(command, *added, *words, code=code)
    assert set(KEYS[command].split()) <= set(report)
    assert {key: report[key] for key in expected} == expected
    assert set(report.get("files", [])) <= set(cli.files())


def test_every_example_of_the_manual_is_among_them():
    text = "".join(page.read_text() for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")])
    shown = re.findall(r"^    (?:build/bin/)?phantomscope-cli (.*?)(?:  +#.*)?$", text, re.MULTILINE)
    examples = {line for line in shown if not re.search("SCENE|STACK|LESSON|^presets$", line)}
    assert len(examples) > 10
    assert examples <= {row[0] for row in LINES}
