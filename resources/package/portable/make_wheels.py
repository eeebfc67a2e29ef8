"""Builds a manylinux_2_28 wheel for each Python, with the libraries that it loads and their licences inside.

`./run wheel` calls it as: make_wheels.py BUILD_FOLDER OUTPUT_FOLDER PYTHON...
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from libraries import libraries_of, output_of, write_licences

ROOT = Path(__file__).resolve().parents[3]
# manylinux_2_28 promises only GCC 8's libstdc++, so ours is linked in, and hidden from the rest of the process.
LINKER_FLAGS = "-static-libstdc++ -Wl,--exclude-libs,ALL"


def only_entry_of(folder: Path) -> Path:
    (entry,) = folder.iterdir()
    return entry


def make_wheel(python: Path, build: Path, scratch: Path) -> Path:
    built, repaired, unpacked, packed = (scratch / name for name in ["built", "repaired", "unpacked", "packed"])
    # Every Python shares one build folder, so only the module's own sources are compiled again.
    subprocess.run(
        [python, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", built, f"-Cbuild-dir={build}", ROOT],
        env={**os.environ, "LDFLAGS": f"{os.environ['LDFLAGS']} {LINKER_FLAGS}"},
        stdout=sys.stderr,
        check=True,
    )
    output_of("auditwheel", "repair", "--plat", "manylinux_2_28_x86_64", "--only-plat", "-w", repaired, only_entry_of(built))

    output_of(sys.executable, "-m", "wheel", "unpack", "--dest", unpacked, only_entry_of(repaired))
    (metadata,) = unpacked.glob("*/*.dist-info")
    write_licences(libraries_of([build / "bin/phantomscope-cli"]), {"pybind11"}, metadata / "licenses")
    packed.mkdir()
    output_of(sys.executable, "-m", "wheel", "pack", "--dest-dir", packed, metadata.parent)
    return only_entry_of(packed)


def main(build: Path, output: Path, pythons: list[Path]) -> None:
    output.mkdir(exist_ok=True)
    for python in pythons:
        with tempfile.TemporaryDirectory() as scratch:
            wheel = make_wheel(python, build, Path(scratch))
            print(shutil.move(wheel, output / wheel.name))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), [Path(python) for python in sys.argv[3:]])
