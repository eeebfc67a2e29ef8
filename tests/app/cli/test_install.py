"""What `cmake --install` lays out, used away from the build folder."""
import configparser
import gzip
import re
import subprocess

import numpy as np
import pytest
from conftest import PROGRAM, ROOT

VERSION = re.search(r"project\(Phantomscope VERSION ([\d.]+)", (ROOT / "CMakeLists.txt").read_text())[1]


def output_of(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def flags_in(text):
    return set(re.findall(r"--[a-z][a-z-]*", text))


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    # A named component has a manifest of its own, so that of a user's real installation stays.
    output_of("cmake", "--install", PROGRAM.parents[1], "--prefix", folder, "--component", "Unspecified")
    return folder


def installed(prefix, name):
    if not PROGRAM.with_name(name).exists():
        pytest.skip("this build has no window")
    return prefix / "bin" / name


def test_the_installed_program_projects(prefix, cli, small, tmp_path):
    job = ["project", "preset:head", "--backend", "cpu", "--views", "5", *small, "-o"]
    output_of(installed(prefix, "phantomscope-cli"), *job, "installed.npy", cwd=tmp_path, env={})
    cli(*job, "built.npy")
    assert np.load(tmp_path / "installed.npy").any()
    assert np.array_equal(np.load(tmp_path / "installed.npy"), np.load(tmp_path / "built.npy"))


@pytest.mark.parametrize("name", ["phantomscope", "phantomscope-cli"])
def test_the_man_page_has_the_version_and_just_the_flags_of_help(prefix, name):
    program = installed(prefix, name)
    page = gzip.decompress((prefix / f"share/man/man1/{name}.1.gz").read_bytes()).decode().replace("\\-", "-")
    assert output_of(program, "--version") == f"Phantomscope {VERSION}\n"
    assert f'"Phantomscope {VERSION}"' in page

    text = output_of(program, "--help")
    commands = re.findall(r"^  (\w[\w-]*)", text.lower().partition("subcommands:")[2], re.MULTILINE)
    assert ("project" in commands) == (name == "phantomscope-cli")
    for command in commands:
        assert re.search(rf"^\.TP\n\.BI? {command}\b", page.replace("\\-", "-"), re.MULTILINE)
        text += output_of(program, command, "--help")
    assert flags_in(page) == flags_in(text)
    for choices in re.findall(r"\{(.*?)\}", text):
        assert choices.replace(",", "|") in page


def test_the_desktop_entry_names_installed_files(prefix):
    program = installed(prefix, "phantomscope")
    parser = configparser.ConfigParser(interpolation=None)
    parser.read(prefix / "share/applications/phantomscope.desktop")
    entry = parser["Desktop Entry"]
    assert entry["Exec"].split()[0] == program.name and program.is_file()
    assert (prefix / f"share/icons/hicolor/scalable/apps/{entry['Icon']}.svg").is_file()


def test_the_licences_name_every_library_that_the_build_finds(prefix):
    def plain(text):
        return re.sub("[^a-z ]", "", text.lower())

    lists = [ROOT / "CMakeLists.txt", *(ROOT / "gpu").glob("*.txt"), *(ROOT / "app").rglob("CMakeLists.txt")]
    found = {name for path in lists for name in re.findall(r"find_package\((\w+)", path.read_text())}
    found |= {name for path in lists for name in re.findall(r"find_library\((\w+)_LIBRARY", path.read_text())}
    rows = re.findall(r"^\| (.*?) \|", (prefix / "share/doc/phantomscope/copyright").read_text(), re.MULTILINE)
    libraries = found - {"Threads", "Python", "pybind11"}
    assert len(libraries) > 10
    assert [name for name in libraries if plain(name.replace("hwy", "Highway")) not in plain(" ".join(rows))] == []
