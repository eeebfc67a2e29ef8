"""Every kind of output under a full disk, a read-only folder and signals, and in another language."""
import fcntl
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from exchange_support import setting

PAGE = os.sysconf("SC_PAGESIZE")
CPU = ["--backend", "cpu"]


def scan(views):
    """A view is 4 KiB, so that the cells alone fill whole pages of the disk."""
    detector = {"columns": 32, "rows": 32, "cell_mm": [8, 8], "subsamples": 1}
    return ["preset:beads", *setting("scanner.detector", detector), *setting("scanner.trajectory.views", views)]


SCAN = scan(3)
# The command, the output's name, and the other files that come with it.
JOBS = [
    *[("convert", name, []) for name in ["a.json", "a.csv", "a.tex", "a.pha", "a.xml"]],
    *[("project", name, []) for name in ["a.raw", "a.npy", "a.tif", "a#.proj", "a#.png"]],
    ("project", "a.mha", ["a.xml"]),
    ("project", "a.mhd", ["a.raw", "a.xml"]),
    ("voxelize", "a.mhd", ["a.raw"]),
    ("reconstruct", "a.mhd", ["a.raw"]),
    ("reconstruct", "a.tif", []),
    ("compare", "a.npy", []),
]


def label(row):
    return f"{row[0]} {row[1]}"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


class Job:
    """Replaces old files in the folder `out`."""

    def __init__(self, cli, command, name, others, images=3):
        # A MetaImage's slices lie across x.
        volume = [*SCAN, *CPU, "--size", f"{images},32,32" if name == "a.mhd" else f"32,32,{images}"]
        args = {"convert": SCAN, "project": [*scan(images), *CPU], "compare": [*scan(images), "../stack.npy", *CPU]}
        self.name = name
        self.command = cli.command(command, *args.get(command, volume), "-o", name, "--force")
        self.out = cli.folder / "out"
        self.out.mkdir()
        if command == "compare":
            cli("project", *args["project"], "-o", "stack.npy")
        assert self.run().returncode == 0
        self.new = contents(self.out)
        assert set(self.new) == {name.replace("#", str(image)) for image in range(images)} | set(others)
        self.old = {file: b"old " + file.encode() for file in self.new}
        self.put_back(self.out)

    def put_back(self, folder):
        for file, content in self.old.items():
            (folder / file).write_bytes(content)

    def run(self, *wrapper, **options):
        return subprocess.run([*wrapper, *self.command], cwd=self.out, capture_output=True, text=True, timeout=60,
                              **options)

    def check_nothing_lost(self, folder):
        assert contents(folder) == self.old


@pytest.fixture(params=JOBS, ids=label)
def job(request, cli):
    return Job(cli, *request.param)


class SmallDisk:
    """A file system in memory on top of `folder`, which only this test's commands see."""

    def __init__(self, folder, holder):
        self.mount_point = folder
        self.folder = Path(f"/proc/{holder.pid}/root{folder}")
        self.enter = ["nsenter", f"--target={holder.pid}", "--user", "--mount", "--wd", "--preserve-credentials"]

    def remount(self, options):
        subprocess.run([*self.enter, "mount", "--options-mode", "ignore", "-o", f"remount,{options}", self.mount_point],
                       check=True)


@pytest.fixture
def disk(job):
    script = 'mount -t tmpfs -o size=1m,nr_inodes=64 none "$0" && cd "$0" && echo mounted && exec cat'
    with subprocess.Popen(["unshare", "--map-root-user", "--mount", "sh", "-c", script, job.out],
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if holder.stdout.readline() != b"mounted\n":
            pytest.skip("this user cannot mount a small disk")
        small = SmallDisk(job.out, holder)
        job.put_back(small.folder)
        yield small


@pytest.mark.parametrize("limit, unit, taken", [("size", PAGE, 0), ("nr_inodes", 1, 1)])
def test_a_disk_that_fills_at_any_point_exits_3_and_loses_nothing(job, disk, limit, unit, taken):
    for room in range(20):
        job.put_back(disk.folder)
        disk.remount(f"{limit}={(len(job.old) + taken + room) * unit}")
        result = job.run(*disk.enter)
        if result.returncode == 0:
            break
        assert result.returncode == 3, result.stderr
        assert "No space left on device" in result.stderr or "MiB free" in result.stderr
        assert result.stdout == ""
        job.check_nothing_lost(disk.folder)
    assert room > 0
    assert contents(disk.folder) == job.new


def test_a_read_only_disk_exits_3(job, disk):
    disk.remount("ro")
    result = job.run(*disk.enter)
    assert (result.returncode, contents(disk.folder)) == (3, job.old)
    assert "Read-only file system" in result.stderr


def test_a_read_only_folder_or_file_exits_3(job):
    # Root passes over permissions only by this capability.
    as_a_user = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] if os.geteuid() == 0 else []
    if subprocess.run([*as_a_user, "true"]).returncode != 0:
        pytest.skip("root cannot give up its privileges here")
    for protected in [job.out, *job.out.iterdir()]:
        protected.chmod(0o555)
        result = job.run(*as_a_user)
        protected.chmod(0o755)
        assert result.returncode == 3, protected
        assert "Permission denied" in result.stderr
        job.check_nothing_lost(job.out)


def signalled_at(event, sent):
    """Popen's options to have the kernel signal the process the moment that it first does this in its folder."""
    def arm():
        folder = os.open(".", os.O_RDONLY)
        os.set_inheritable(folder, True)
        fcntl.fcntl(folder, fcntl.F_SETSIG, sent)
        fcntl.fcntl(folder, fcntl.F_NOTIFY, event)
    return {"preexec_fn": arm, "close_fds": False}


@pytest.fixture
def exact_signals(tmp_path):
    probe = "import os; os.write(os.open('.', os.O_TMPFILE | os.O_WRONLY), b'a')"
    try:
        code = subprocess.run([sys.executable, "-Sc", probe], cwd=tmp_path,
                              **signalled_at(fcntl.DN_MODIFY, signal.SIGKILL)).returncode
    except subprocess.SubprocessError:
        code = None
    if code != -signal.SIGKILL:
        pytest.skip("this system has no nameless files, or cannot signal a write to one")


@pytest.mark.parametrize("row", JOBS, ids=label)
def test_a_signal_at_the_first_write_loses_nothing(exact_signals, cli, row):
    # More than one batch, since one alone might be written before the main thread takes the signal.
    job = Job(cli, *row, images=260)
    for sent, code in [(signal.SIGINT, 130), (signal.SIGTERM, 130), (signal.SIGKILL, -9)]:
        result = job.run(**signalled_at(fcntl.DN_MODIFY, sent))
        assert (result.returncode, result.stdout) == (code, ""), result.stderr
        assert ("interrupted" in result.stderr) == (code == 130)
        job.check_nothing_lost(job.out)


@pytest.mark.parametrize("row", [row for row in JOBS if row[2]], ids=label)
def test_no_companion_appears_while_the_main_file_is_still_flushed(exact_signals, cli, row):
    job = Job(cli, *row)
    for other in row[2]:
        (job.out / other).unlink()
    # A file takes the old one's permissions just before it is flushed.
    assert job.run(**signalled_at(fcntl.DN_ATTRIB, signal.SIGKILL)).returncode == -9
    assert contents(job.out) == {job.name: job.old[job.name]}


@pytest.mark.parametrize("row", JOBS, ids=label)
def test_of_two_jobs_with_one_name_only_one_succeeds(exact_signals, cli, row):
    job = Job(cli, *row, images=260)
    job.command.remove("--force")
    for path in job.out.iterdir():
        path.unlink()
    with subprocess.Popen(job.command, cwd=job.out, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
                          **signalled_at(fcntl.DN_MODIFY, signal.SIGSTOP)) as slower:
        assert os.waitid(os.P_PID, slower.pid, os.WSTOPPED | os.WEXITED).si_code == os.CLD_STOPPED
        faster = job.run()
        slower.send_signal(signal.SIGCONT)
        message = slower.communicate(timeout=60)[1]
    # The job that is held may have named its first file by then, and so have won.
    assert sorted([faster.returncode, slower.returncode]) == [0, 2]
    assert "already exists" in faster.stderr + message
    assert contents(job.out) == job.new


def test_a_save_that_is_killed_200_times_is_always_whole(exact_signals, cli):
    job = Job(cli, "convert", "a.json", [])
    delays = random.Random(1)
    stages = [fcntl.DN_MODIFY, fcntl.DN_ATTRIB, fcntl.DN_CREATE, fcntl.DN_RENAME]
    kept = []
    while len(kept) < 200:
        job.put_back(job.out)
        # Held at one stage of the save, and in most rounds let go for up to a millisecond.
        with subprocess.Popen(job.command, cwd=job.out, stdout=subprocess.DEVNULL,
                              **signalled_at(stages[len(kept) % 4], signal.SIGSTOP)) as process:
            assert os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED).si_code == os.CLD_STOPPED
            if delays.random() < 0.7:
                process.send_signal(signal.SIGCONT)
                time.sleep(delays.uniform(0, 1e-3))
            process.kill()
        found = contents(job.out)
        saved = found.pop("a.json")
        assert saved in (job.old["a.json"], job.new["a.json"])
        # A kill between the two last calls leaves the new file under a hidden name.
        for name, content in found.items():
            assert name.startswith(".phantomscope-") and content == job.new["a.json"]
            (job.out / name).unlink()
        if process.returncode == -signal.SIGKILL:
            kept.append(saved)
    assert len(set(kept)) == 2


def test_a_report_that_cannot_be_written_exits_3(cli):
    with open("/dev/full", "w") as full:
        result = subprocess.run(cli.command("presets", "--json"), stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr) == (3, "error: cannot write to standard output\n")


def test_a_german_locale_changes_no_byte(job, german):
    english = job.run(env={**os.environ, "LC_ALL": "C"})
    job.put_back(job.out)
    result = job.run(env=german)
    assert (result.returncode, result.stdout, result.stderr) == (0, english.stdout, english.stderr)
    assert contents(job.out) == job.new


def test_a_german_locale_reads_decimal_points(cli, german):
    for name in ["a.json", "a.csv", "a.pha"]:
        cli("convert", *SCAN, "-o", name)
        command = ["stats", name, *SCAN[1:], *CPU, "--angle", "12.5", "--above", "0.5", "--circle", "15.5,15.5,9.5",
                   "--set", "scanner.source_to_axis_mm=700.5"]
        assert cli.json(*command, env=german) == cli.json(*command)
    assert "not a finite number" in cli("stats", *SCAN, "--angle", "12,5", code=2, env=german).stderr


def test_a_name_typed_in_latin_1_is_bad_input(cli):
    result = cli("convert", *SCAN, "-o", "a.json", "--set", os.fsdecode("phantom.name=Schädel".encode("latin-1")),
                 code=2)
    assert "is not UTF-8 text" in result.stderr


@pytest.mark.parametrize("stem", ["Mein Prüfkörper 50% 日本", os.fsdecode("Schädel".encode("latin-1"))])
def test_paths_may_have_spaces_and_any_letters(cli, stem):
    (cli.folder / stem).mkdir()
    base = f"{stem}/{stem}"
    for ending in [".json", ".csv", ".pha"]:
        cli("convert", *SCAN, "-o", base + ending)
    (cli.folder / stem / "Größe 1.h").write_text("#define R 2\n")
    (cli.folder / f"{base}.txt").write_text('#include "Größe 1.h"\n{ [Sphere: r=R] rho=1 }\n')
    for ending, shapes in [(".csv", 12), (".pha", 12), (".txt", 1)]:
        assert cli.json("convert", base + ending, "-o", f"{base} 2.json", "--force")["shapes"] == shapes
    for ending in [".npy", ".tif", ".mha", ".mhd", " ##.proj"]:
        cli("project", f"{base}.json", *CPU, "-o", base + ending, "--force")
        report = cli.json("compare", f"{base}.json", base + ending, *CPU)
        assert (report["views"], report["max_error"]) == (3, 0)
    assert cli.json("compare", f"{base}.json", f"{base}.mhd", "--geometry", f"{base}.xml", *CPU)["passed"]


@pytest.mark.parametrize("name", [" a.mhd", "a\nb.mhd"])
def test_a_header_that_could_not_name_its_cells_is_not_written(cli, name):
    assert "a header cannot name" in cli("project", *SCAN, *CPU, "-o", name, code=2).stderr
    assert cli.files() == []
