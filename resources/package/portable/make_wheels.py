"""Builds a manylinux_2_28 wheel for each Python, with the libraries that it loads and their licences inside.

`./run wheel` calls it as: make_wheels.py BUILD_FOLDER OUTPUT_FOLDER PYTHON...
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import lief
from libraries import PREFIX, libraries_of, output_of, write_licences

ROOT = Path(__file__).resolve().parents[3]
# manylinux_2_28 promises only GCC 8's libstdc++, so ours is linked in, and hidden from the rest of the process.
LINKER_FLAGS = "-static-libstdc++ -Wl,--exclude-libs,ALL"


def only_entry_of(folder: Path) -> Path:
    (entry,) = folder.iterdir()
    return entry


def stage_highway(folder: Path) -> None:
    """Copies Highway's library without its need for GCC 12's libgcc, which manylinux_2_28 does not promise.

    It takes one function from there, to print 16-bit floats. We never print those, so the function becomes optional.
    """
    highway = lief.ELF.parse(PREFIX / "lib/libhwy.so.1")
    highway.get_dynamic_symbol("__extendhfdf2").binding = lief.ELF.Symbol.BINDING.WEAK
    highway.remove_version_requirement("libgcc_s.so.1")
    folder.mkdir(parents=True, exist_ok=True)
    highway.write(folder / "libhwy.so.1")


def stage_dcmtk(folder: Path) -> None:
    """Copies DCMTK's libraries without their need for GCC 9's libstdc++, which manylinux_2_28 does not promise.

    They take one constructor from there, std::ostringstream(). A small library gives it, through an older one.
    """
    stream = "_ZNSt7__cxx1119basic_ostringstreamIcSt11char_traitsIcESaIcEEC1E"
    source = (
        f"void {stream}St13_Ios_Openmode(void*, int); void {stream}v(void* s) {{ {stream}St13_Ios_Openmode(s, 16); }}"
    )
    bridge = "libostringstream.so"
    flags = ["-shared", "-fPIC", "-O2", f"-Wl,-soname,{bridge}", "-o", str(folder / bridge), "-lstdc++"]
    subprocess.run([os.environ["CXX"], "-x", "c", "-", *flags], input=source, text=True, check=True)
    for part in ["dcmdata", "oflog"]:
        library = lief.ELF.parse(PREFIX / f"lib/lib{part}.so")
        library.get_dynamic_symbol(f"{stream}v").symbol_version.as_global()
        library.find_version_requirement("libstdc++.so.6").remove_aux_requirement("GLIBCXX_3.4.26")
        path = folder / library[lief.ELF.DynamicEntry.TAG.SONAME].name
        library.write(path)
        output_of("patchelf", "--add-needed", bridge, path)
        output_of("patchelf", "--force-rpath", "--set-rpath", f"{folder}:{PREFIX}/lib", path)


def make_wheel(python: Path, build: Path, scratch: Path) -> Path:
    built, repaired, unpacked, packed = (scratch / name for name in ["built", "repaired", "unpacked", "packed"])
    stage_highway(build / "staged")
    stage_dcmtk(build / "staged")
    # Every Python shares one build folder, so only the module's own sources are compiled again.
    subprocess.run(
        [python, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", built, f"-Cbuild-dir={build}", ROOT],
        env={**os.environ, "LDFLAGS": f"-Wl,-rpath,{build}/staged {os.environ['LDFLAGS']} {LINKER_FLAGS}"},
        stdout=sys.stderr,
        check=True,
    )
    output_of(
        "auditwheel", "repair", "--plat", "manylinux_2_28_x86_64", "--only-plat", "-w", repaired, only_entry_of(built)
    )

    output_of(sys.executable, "-m", "wheel", "unpack", "--dest", unpacked, only_entry_of(repaired))
    (metadata,) = unpacked.glob("*/*.dist-info")
    write_licences(
        libraries_of([build / "bin/phantomscope-cli"]), {"dlpack", "libhwy", "pybind11"}, metadata / "licenses"
    )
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
