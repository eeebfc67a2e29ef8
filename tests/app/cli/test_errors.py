"""Bad input and failing machines: the exit code, the cause, and no partial file."""
import glob
import os
import resource
import signal
import subprocess
import time

import pytest

HEAD = ["project", "preset:head"]


@pytest.mark.parametrize("args, cause", [
    ([], "a command is needed"),
    (["compute", "preset:head"], 'no command "compute"; it has presets, doctor, project, voxelize, reconstruct'),
    (HEAD, "--output is required"),
    (["project", "missing.json", "-o", "a.npy"], '"missing.json": cannot open the file: No such file'),
    (["project", ".", "-o", "a.npy"], "Is a directory"),
    (["project", "preset:foot", "-o", "a.npy"], "the presets are head, triple-helix"),
    ([*HEAD, "-o", "a.jpg"], 'the ending ".jpg"'),
    ([*HEAD, "-o", "no/a.npy"], 'there is no folder "no"'),
    ([*HEAD, "-o", "CT.proj"], "CT####.proj"),
    ([*HEAD, "-o", "CT.png", "--views", "0:2"], "CT####.png"),
    ([*HEAD, "-o", "a.npy", "--views", "700:721"], "view 720 lies outside the scan"),
    ([*HEAD, "-o", "a.npy", "--views", "1-5"], "A:B:STEP"),
    ([*HEAD, "-o", "a.npy", "--views", "1", "--angle", "3"], "excludes"),
    ([*HEAD, "-o", "a.npy", "--angle", "nan"], "not a finite number"),
    ([*HEAD, "-o", "a.npy", "--angle", "1,5"], "not a finite number"),
    ([*HEAD, "-o", "a.npy", "--angle", "1_5"], "not a finite number"),
    ([*HEAD, "-o", "a.npy", "--threads", "1,5"], "not a whole number"),
    (["voxelize", "preset:head", "-o", "a.npy", "--samples", "1,0"], "not a whole number"),
    (["voxelize", "preset:head", "-o", "a.npy", "--size", "1'6"], "not a whole number"),
    (["stats", "scan.raw", "--header-bytes", "1,024"], "not a whole number"),
    (["project", "preset:triple-helix", "-o", "a.npy", "--angle", "800"], "outside the helix"),
    ([*HEAD, "-o", "a.npy", "--threads", "0"], "--threads"),
    ([*HEAD, "-o", "a.npy", "--backend", "opencl"], "opencl"),
    ([*HEAD, "-o", "a.npy", "--geometry", "g.xml"], '"g.xml": cannot open the file'),
    ([*HEAD, "-o", "a.npy", "--pitch", "3"], 'does not accept "--pitch"'),
    ([*HEAD, "-o", "a.npy", "--model", "1.5"], "a whole number"),
    (["convert", "preset:head", "-o", "a.pha", "--scale", "0"], "the scale must be from"),
    (["convert", "preset:head", "-o", "a.obj", "--to", "obj"], "rtk-geometry"),
    ([*HEAD, "-o", "a.npy", "--set", "scanner.detector.rows=16385"], "rows must be from 1 to 16384, not 16385"),
    (["stats", "preset:head", "--circle", "1,2"], "COLUMN,ROW,RADIUS"),
    (["stats", "scan.npy"], '"scan.npy"'),
])
def test_bad_input_exits_2_with_the_cause(cli, args, cause):
    result = cli(*args, code=2)
    assert cause in result.stderr
    assert result.stdout == ""
    assert cli.files() == []


def test_users_text_cannot_drive_the_terminal(cli):
    assert "\x1b" not in cli(*HEAD, "-o", "a.npy", "--set", "phantom.\x1b[2J=1", code=2).stderr


def test_existing_output_needs_force(cli, small):
    (cli.folder / "v2.proj").write_text("old")
    command = [*HEAD, "--views", "0:3", "-o", "v#.proj", *small]
    assert "--force" in cli(*command, code=2).stderr
    assert cli.files() == ["v2.proj"]
    cli(*command, "--force")
    assert (cli.folder / "v2.proj").stat().st_size == 97 * 61 * 4


@pytest.mark.parametrize("name", ["a.raw", "a.npy", "a.tif", "a.png", "a.mha"])
def test_a_failed_write_exits_3_and_keeps_the_old_file(cli, name):
    (cli.folder / name).write_text("old")
    result = cli(*HEAD, "--views", 0, "-o", name, "--force", code=3,
                 preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)))
    assert f'cannot write "{name}": File too large' in result.stderr
    assert cli.files() == [name]
    assert (cli.folder / name).read_text() == "old"


def test_an_export_larger_than_the_disk_is_refused_at_once(cli):
    result = cli(*HEAD, "-o", "a.raw", "--set", "scanner.trajectory.views=100000", "--set",
                 'scanner.detector={"rows": 8192, "columns": 8192}', code=3, timeout=10)
    assert "MiB free" in result.stderr
    assert cli.files() == []


def target_of(link):
    try:
        return os.readlink(link)
    except OSError:  # It was closed meanwhile.
        return ""


@pytest.mark.parametrize("sent, code", [(signal.SIGINT, 130), (signal.SIGTERM, 130), (signal.SIGKILL, -9)])
def test_a_signal_leaves_nothing(cli, sent, code):
    process = subprocess.Popen(cli.command(*HEAD, "--views", "0:50", "-o", "a.npy", "--backend", "cpu", "--precision",
                                           "double"), cwd=cli.folder, stderr=subprocess.PIPE)
    deadline = time.monotonic() + 20
    while not any(target_of(link).startswith(f"{cli.folder.resolve()}/")
                  for link in glob.glob(f"/proc/{process.pid}/fd/*")):
        assert time.monotonic() < deadline, "the output was never opened"
        time.sleep(0.01)
    time.sleep(0.2)
    named = cli.files()
    process.send_signal(sent)
    assert process.wait(timeout=10) == code
    assert "a.npy" not in named
    if named and sent == signal.SIGKILL:
        pytest.skip("this file system cannot make a file with no name")
    assert cli.files() == []


@pytest.mark.parametrize("name", ["a.npy", "a#.png", "a.mha"])
def test_a_transmission_that_overflows_is_refused(cli, small, name):
    result = cli(*HEAD, "--views", "4:6", "-o", name, "--quantity", "transmission", "--set",
                 "phantom.shapes.0.density=-1000", *small, code=2)
    assert "in view 4, a negative density makes the transmission too large for float32" in result.stderr
    assert cli.files() == []


def test_noise_that_overflows_is_refused(cli, small):
    result = cli(*HEAD, "--views", 0, "-o", "a.raw", "--precision", "double", "--set", "exposure.photons=100", "--set",
                 "exposure.attenuation_per_mm=1e-60", *small, code=2)
    assert "the noise makes a line integral too large for float32" in result.stderr
    assert cli.files() == []


def test_a_leading_zero_does_not_make_a_number_octal(cli):
    cli("voxelize", "preset:head", "-o", "a.raw", "--size", "010", "--samples", "01")
    assert (cli.folder / "a.raw").stat().st_size == 10**3 * 4
