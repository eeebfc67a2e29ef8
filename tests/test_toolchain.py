"""Which compiler and libraries a build takes. `./run` is tried with stand-ins for the package managers and CMake."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
DEBIAN_12 = 'ID=debian\nVERSION_ID="12"'
DEBIAN_13 = 'ID=debian\nVERSION_ID="13"'
UBUNTU = 'ID=ubuntu\nID_LIKE=debian\nVERSION_ID="22.04"'
ROWS = re.findall(r'"([a-z][^:"]*): ', (ROOT / "resources/toolchain/debian.sh").read_text())
DEBIAN_PACKAGES = " ".join(ROWS).split()
CONDA_PACKAGES = re.findall(r"- ([^=\n]+)", (ROOT / "environment.yml").read_text().partition("dependencies:")[2])

# It makes an environment by recording its packages, and runs a command in one by setting its variables.
CONDA = """
action=$1
while [ "$1" != --prefix ]; do shift; done
prefix=$2
shift 2
[ "$action" != run ] || CONDA_PREFIX=$prefix CXX=x86_64-conda-linux-gnu-c++ exec "$@"
mkdir -p "$prefix/conda-meta"
for package in "$@"; do touch "$prefix/conda-meta/${package%%=*}-1.0.json"; done
"""


def write_script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


class Machine:
    """A checkout and a PATH of its own, whose stand-ins record how they are called."""

    def __init__(self, folder, system, installed=(), groups="student"):
        self.folder = folder
        self.tools = folder / "tools"
        self.tools.mkdir()
        for tool in "bash basename cat cksum cut dirname env grep head mkdir rm sed touch tr true".split():
            (self.tools / tool).symlink_to(shutil.which(tool))
        for name in ["run", "environment.yml"]:
            shutil.copy(ROOT / name, folder)
        scripts = shutil.copytree(ROOT / "resources/toolchain", folder / "resources/toolchain")
        (folder / "os-release").write_text(system)
        debian = scripts / "debian.sh"
        debian.write_text(debian.read_text().replace("/etc/os-release", str(folder / "os-release")))
        write_script(self.tools / "id", f'[ "$1" = -u ] && echo 1000 || echo {groups}')
        write_script(self.tools / "dpkg-query", "\n".join(f"echo 'installed {row}'" for row in ["bash", *installed]))
        self.add("cmake", f"mkdir -p {folder}/build")

    def add(self, name, body=""):
        write_script(self.tools / name, f'echo {name} "$@" >>{self.folder}/calls\n{body}')

    def build(self, code=0, **variables):
        """Returns the calls that `./run build` made."""
        calls = self.folder / "calls"
        calls.write_text("")
        environment = {"PATH": str(self.tools), "HOME": str(self.folder), **variables}
        result = subprocess.run([self.folder / "run", "build"], env=environment, capture_output=True, text=True)
        assert result.returncode == code, result.stderr
        self.message = result.stderr
        return calls.read_text()


@pytest.mark.parametrize("system", [DEBIAN_12, DEBIAN_13, "ID=debian"])
def test_debian_installs_only_what_is_missing(tmp_path, system):
    machine = Machine(tmp_path, system, set(DEBIAN_PACKAGES) - {"libglm-dev"}, groups="student sudo")
    machine.add("sudo")
    machine.add("micromamba")
    calls = machine.build()
    assert "apt-get install -y --no-install-recommends libglm-dev\n" in calls
    assert "micromamba" not in calls


def test_debian_needs_no_root_for_a_name_that_another_package_provides(tmp_path):
    installed = {*DEBIAN_PACKAGES, "qt6-everything qt6-other (= 6.8), qt6-svg-dev (= 6.8)"} - {"qt6-svg-dev"}
    machine = Machine(tmp_path, DEBIAN_13, installed, groups="student sudo")
    machine.add("sudo")
    assert {line.split()[0] for line in machine.build().splitlines()} == {"cmake"}


@pytest.mark.parametrize("system", [UBUNTU, DEBIAN_12])
@pytest.mark.parametrize("conda", ["micromamba", "mamba", "conda"])
def test_elsewhere_and_without_root_the_environment_is_made_once(tmp_path, system, conda):
    machine = Machine(tmp_path, system)
    machine.add("sudo", "exit 1")
    machine.add(conda, CONDA)
    first = machine.build()
    assert f"{conda} create" in first and "cmake --build" in first and "apt-get" not in first
    second = machine.build()
    assert f"{conda} create" not in second and "cmake --build" in second and "--fresh" not in second


def test_a_card_adds_cuda_to_the_environment_and_everything_is_built_again(tmp_path):
    machine = Machine(tmp_path, UBUNTU)
    machine.add("micromamba", CONDA)
    machine.build()
    assert list(tmp_path.rglob("cuda-nvcc-*")) == []
    machine.add("nvidia-smi")
    assert "--fresh" in machine.build()
    assert len(list(tmp_path.rglob("cuda-nvcc-*"))) == 1


@pytest.mark.parametrize("system", [UBUNTU, DEBIAN_12])
def test_inside_the_environment_nothing_is_installed(tmp_path, system):
    machine = Machine(tmp_path, system, groups="student sudo")
    machine.add("sudo")
    machine.add("micromamba")
    (tmp_path / "mine/conda-meta").mkdir(parents=True)
    for name in CONDA_PACKAGES:
        (tmp_path / f"mine/conda-meta/{name}-1.0.json").touch()
    calls = machine.build(CONDA_PREFIX=str(tmp_path / "mine"))
    assert {line.split()[0] for line in calls.splitlines()} == {"cmake"}


@pytest.mark.parametrize("system", [UBUNTU, DEBIAN_12])
def test_with_no_way_to_install_a_short_message_says_what_to_get(tmp_path, system):
    machine = Machine(tmp_path, system)
    assert machine.build(code=3) == ""
    assert "micromamba" in machine.message and len(machine.message.splitlines()) <= 3


def test_the_recipe_has_the_version_of_the_project():
    version = re.search(r"project\(Phantomscope VERSION ([\d.]+)", (ROOT / "CMakeLists.txt").read_text())[1]
    assert f'version: "{version}"' in (ROOT / "resources/package/conda/recipe.yaml").read_text()


def look_for_toolkit(folder, *flags):
    """Returns what the search for CUDA says, and the cache that it leaves."""
    (folder / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.25)\nproject(Trial CXX)\nset(PHANTOMSCOPE_CUDA ON)\n"
        f'include("{ROOT}/gpu/FindToolkit.cmake")\nset(FOUND ${{WITH_CUDA}} CACHE STRING "" FORCE)\n'
    )
    command = ["cmake", "-G", "Ninja", "-S", folder, "-B", folder / "build", *flags]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stderr, dict(re.findall(r"^(\w+):\w+=(.*)", (folder / "build/CMakeCache.txt").read_text(), re.M))


def test_a_toolkit_that_cannot_compile_gives_a_cpu_build_and_one_line(tmp_path):
    write_script(tmp_path / "nvcc", '[ "$1" != --version ] || exec echo "release 12.4,"\nseq 100 >&2\nexit 1')
    said, cache = look_for_toolkit(tmp_path, f"-DCMAKE_CUDA_COMPILER={tmp_path}/nvcc")
    assert cache["FOUND"] == "OFF" and "CMAKE_CUDA_COMPILER" not in cache
    assert re.fullmatch(r"CUDA 12.4 cannot compile .* projects on the CPU.*\n", said)


def test_an_architecture_that_the_toolkit_lacks_is_forgotten(tmp_path):
    said, cache = look_for_toolkit(tmp_path, "-DCMAKE_CUDA_ARCHITECTURES=35")
    if cache["FOUND"] == "OFF":
        pytest.skip("no CUDA toolkit works here")
    assert "cannot compile for architecture 35" in said
    assert "80-real" in cache["CMAKE_CUDA_ARCHITECTURES"]
