"""The libraries of the active conda environment that a program needs, and their licences."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

PREFIX = Path(os.environ["CONDA_PREFIX"]).resolve()

# These are compiled into the programs, so no shared library stands for them.
COMPILED_IN = {"cli11", "cuda-cccl_linux-64", "cuda-cudart-static", "eigen", "glm", "nlohmann_json"}


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def libraries_of(binaries: Iterable[Path]) -> set[Path]:
    """Lists all that the binaries load from the environment, each under the name that they ask for."""
    listing = output_of("env", f"LD_LIBRARY_PATH={PREFIX / 'lib'}", "ldd", *binaries)
    if missing := re.findall(r"(\S+) => not found", listing):
        raise SystemExit(f"The environment lacks {', '.join(sorted(set(missing)))}.")
    found = {Path(path).parent.resolve() / Path(path).name for path in re.findall(r"=> (.+) \(0x", listing)}
    return {path for path in found if path.is_relative_to(PREFIX)}


def write_licences(files: Iterable[Path], also: set[str], folder: Path) -> None:
    """Copies the licences of the packages that own the files, and of those that are named, and lists them all."""
    wanted = {path.resolve().relative_to(PREFIX).as_posix() for path in files}
    rows = ["| Package | Version | Licence | Source |", "|---|---|---|---|"]
    folder.mkdir(parents=True, exist_ok=True)
    for record in sorted((PREFIX / "conda-meta").glob("*.json")):
        package = json.loads(record.read_text())
        name = package["name"]
        if name not in COMPILED_IN | also and wanted.isdisjoint(package["files"]):
            continue
        info = Path(package["extracted_package_dir"]) / "info"
        if not info.is_dir():
            raise SystemExit(f"conda's cache has lost the licence of {name}. Delete {PREFIX}, and run this again.")
        texts = [*info.glob("licenses/**/*"), *(PREFIX / path for path in package["files"] if "/licenses/" in path)]
        for number, text in enumerate(path for path in texts if path.is_file()):
            (folder / name).mkdir(exist_ok=True)
            target = folder / name / text.name
            shutil.copyfile(text, target.with_stem(f"{text.stem}-{number}") if target.exists() else target)
        about = json.loads((info / "about.json").read_text())
        source = about.get("dev_url") or about.get("home", "")
        rows.append(f"| {name} | {package['version']} | {package['license']} | {source} |")
    heading = "# Libraries\n\nThese are conda-forge's builds. Each folder here holds the licence of one.\n\n"
    (folder / "README.md").write_text(heading + "\n".join(rows) + "\n")
