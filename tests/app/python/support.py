"""Runs the command line, which the module must agree with, and other interpreters."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[3]
PROGRAM = Path(os.environ.get("PHANTOMSCOPE_BIN", ROOT / "build/bin")).resolve() / "phantomscope-cli"


def cli(line: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([PROGRAM, *shlex.split(line)], capture_output=True, text=True)


def report_of(*words: str) -> Any:
    result = cli(" ".join([*words, "--json"]))
    assert result.returncode in (0, 1), result.stderr
    return json.loads(result.stdout)


def python(source: str, **environment: str) -> str:
    """What a new interpreter prints."""
    command = [sys.executable, "-c", source]
    return subprocess.check_output(command, text=True, timeout=300, env={**os.environ, **environment})
