import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
PROGRAM = Path(os.environ.get("PHANTOMSCOPE_BIN", ROOT / "build/bin")).resolve() / "phantomscope-cli"


class Cli:
    """Runs the program in a folder of its own."""

    def __init__(self, folder):
        self.folder = folder

    def command(self, *args):
        return [str(PROGRAM), *map(str, args)]

    def __call__(self, *args, code=0, **options):
        result = subprocess.run(self.command(*args), cwd=self.folder, capture_output=True, text=True, **options)
        assert result.returncode == code, result.stderr
        return result

    def json(self, *args, **options):
        return json.loads(self(*args, "--json", **options).stdout)

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path)


@pytest.fixture(scope="session")
def machine():
    """The report of `doctor`, which is quickest when it has no projector to check."""
    return Cli(ROOT).json("doctor", "--backend", "cuda", "--device", 999, code=1)


@pytest.fixture(scope="session")
def has_gpu(machine):
    return bool(machine["gpus"])


@pytest.fixture(params=["cpu", "cuda"])
def backend(request, has_gpu):
    if request.param == "cuda" and not has_gpu:
        pytest.skip("no GPU")
    return ["--backend", request.param]


@pytest.fixture(scope="session")
def optimised(machine):
    return machine["build"].startswith("optimised")


@pytest.fixture
def searching(optimised):
    if not optimised:
        pytest.skip("a search takes too long without optimisation")


@pytest.fixture
def small():
    """Flags for a coarse detector of odd size, 97 columns by 61 rows."""
    return ["--set", 'scanner.detector={"columns": 97, "rows": 61, "cell_mm": [2.5, 3.2], "subsamples": 2}']


@pytest.fixture
def shared():
    folder = ROOT.parent / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("the folder of other people's phantom files is absent")
    return folder


@pytest.fixture(scope="session")
def german(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locales")
    if not shutil.which("localedef") or not Path("/usr/share/i18n/locales/de_DE").exists():
        pytest.skip("the package locales is not installed")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", folder / "de_DE.UTF-8"], check=True)
    environment = {**os.environ, "LOCPATH": str(folder), "LC_ALL": "de_DE.UTF-8"}
    assert subprocess.check_output(["locale", "decimal_point"], env=environment) == b",\n"
    return environment
