"""Stacks in files that h5py, SciPy, nxtomo and hdf5storage wrote."""

import fcntl
import json
import struct
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest
import scipy.io

from exchange_support import setting

SAMPLES = Path(__file__).resolve().parents[2] / "fuzz/samples"
# nxtomo 3.1 wrote the frames arange(160).reshape(8, 4, 5): dark, flat, 0°, 60°, invalid, 120°, flat, and alignment.
BY_NXTOMO = SAMPLES / "hdf5/nxtomo.nx"
# hdf5storage 0.2 wrote proj(:, :, k) = arange(60).reshape(3, 4, 5)[k], geo.flat, angles and title, as version 7.3.
BY_HDF5STORAGE = SAMPLES / "matlab/hdf5storage.mat"

ANGLES = np.arange(12) * 30.0 + 10
RANDOM = np.random.default_rng(3)
DARKS = RANDOM.integers(90, 110, (2, 4, 5)).astype("u2")
FLATS = RANDOM.integers(3900, 4100, (3, 4, 5)).astype("u2")
COUNTS = (RANDOM.uniform(0.95, 1, (12, 4, 5)) * [4000, 2000, 1000, 2000, 4000]).astype("u2")
SCENE = ["preset:head", *setting("scanner.detector", {"columns": 5, "rows": 4, "cell_mm": [1, 1]})]
TURN = setting("scanner.trajectory", {"views": 12, "start_deg": 10})
GRID = ["--size", "4,4,2", "--voxel", 0.7, "--allow-incomplete", "--backend", "cpu", "-o", "v.npy", "--force"]


@pytest.fixture(autouse=True)
def in_folder(cli, monkeypatch):
    monkeypatch.chdir(cli.folder)


def write(name, arrays, **options):
    with h5py.File(name, "a") as file:
        for path, array in arrays.items():
            file.create_dataset(path, data=array, **options)
    return name


def label(name, path, **attributes):
    with h5py.File(name, "a") as file:
        file[path].attrs.update(attributes)


def nxtomo(name="s.nxs", entry="entry", angles=ANGLES, units="degree", keys=None):
    frames = np.concatenate([DARKS, FLATS[:2], COUNTS[:5], 0 * FLATS[:1], FLATS[2:], COUNTS[5:]])
    keys = keys or [2, 2, 1, 1, *[0] * 5, 3, 1, *[0] * 7]
    write(name, {f"{entry}/instrument/detector/data": frames}, chunks=(4, 2, 5), compression="gzip")
    write(name, {f"{entry}/instrument/detector/image_key": keys})
    write(name, {f"{entry}/sample/rotation_angle": np.insert(angles, [0, 0, 0, 0, 5, 5], 0)})
    if units:
        label(name, f"{entry}/sample/rotation_angle", units=units)
    return name


def exchange(name="s.h5", axes=(0, 1, 2)):
    arrays = {"data": COUNTS, "data_white": FLATS, "data_dark": DARKS}
    write(name, {f"exchange/{key}": array.transpose(axes) for key, array in arrays.items()})
    return write(name, {"exchange/theta": ANGLES})


def reconstruct(cli, stack, *flags, scan=TURN, code=0):
    """Returns the volume, if there is one, and the messages."""
    said = cli("reconstruct", *SCENE, *scan, "--projections", stack, *flags, *GRID, code=code).stderr
    return (None if code else np.load("v.npy")), said


def volume_from_npy(cli, *flags):
    for name, array in {"counts": COUNTS, "flats": FLATS, "darks": DARKS}.items():
        np.save(name, array)
    volume, _ = reconstruct(cli, "counts.npy", *flags)
    assert volume.std() > 0
    return volume


def assert_holds_counts(cli, stack, *flags):
    """The reconstruction depends on every cell's place."""
    flags_of_counts = ["--input", "counts", "--flat", 4000]
    volume, _ = reconstruct(cli, stack, *flags, *flags_of_counts)
    np.testing.assert_array_equal(volume, volume_from_npy(cli, *flags_of_counts))


def refusal(cli, stack, *flags):
    message = cli("stats", stack, *flags, code=2).stderr
    assert message.startswith(f'error: "{stack}": ') and message.count("\n") == 1, message
    return message


def test_a_scan_is_corrected_with_its_own_frames(cli):
    wanted = volume_from_npy(cli, "--input", "counts", "--flat", "flats.npy", "--dark", "darks.npy")
    sinograms = exchange("sinograms.h5", (1, 0, 2))
    for key, first in {"data": "theta", "data_white": "theta_white", "data_dark": "theta_dark"}.items():
        label(sinograms, f"exchange/{key}", axes=np.bytes_(f"y:{first}:x"))
    unlabelled = [exchange("unlabelled.h5", (1, 0, 2)), "--order", "row-view-column"]
    for stack in [[nxtomo()], [exchange()], [sinograms], unlabelled]:
        volume, said = reconstruct(cli, *stack)
        np.testing.assert_array_equal(volume, wanted)
        assert "corrected with its own 2 dark frames and 3 flat frames" in said


@pytest.mark.parametrize(
    "flags, same_as, noted",
    [
        (["--flat", 4000], ["--input", "counts", "--flat", 4000, "--dark", "darks.npy"], "own 2 dark frames\n"),
        (["--dark", 0], ["--input", "counts", "--flat", "flats.npy"], "own 3 flat frames\n"),
        (["--input", "line-integral"], ["--input", "line-integral"], None),
        (["--input", "transmission", "--flat", 4000], ["--input", "transmission", "--flat", 4000], None),
    ],
)
def test_flags_win_over_the_file(cli, flags, same_as, noted):
    volume, said = reconstruct(cli, nxtomo(), *flags)
    np.testing.assert_array_equal(volume, volume_from_npy(cli, *same_as))
    assert noted in said if noted else "its own" not in said


def test_a_flat_and_a_dark_field_may_be_named_arrays(cli):
    scipy.io.savemat("f.mat", {"flat": FLATS.transpose(1, 2, 0), "other": FLATS})
    named = ["--flat", "f.mat:flat", "--dark", exchange() + ":/exchange/data_dark"]
    wanted = volume_from_npy(cli, "--input", "counts", "--flat", "flats.npy", "--dark", "darks.npy")
    np.testing.assert_array_equal(volume_from_npy(cli, "--input", "counts", *named), wanted)


def test_only_the_projections_of_nxtomos_own_file_count(cli):
    assert cli.json("stats", BY_NXTOMO)["sum"] == np.arange(160).reshape(8, 20)[[2, 3, 5]].sum()
    assert cli.json("stats", f"{BY_NXTOMO}:/entry0000/data/data")["views"] == 8
    cli("convert", "preset:head", "--geometry", BY_NXTOMO, "-o", "s.json")
    assert json.loads(Path("s.json").read_text())["scanner"]["trajectory"]["angles_deg"] == [0, 60, 120]


def test_the_angles_are_a_recorded_geometry(cli):
    stack = nxtomo(angles=np.radians(ANGLES - 360), units="rad")
    _, said = reconstruct(cli, stack, scan=setting("scanner.trajectory.views", 12), code=2)
    assert "its view 0 is at -350°, and the scene's at 0°" in said and 'Use --geometry "s.nxs"' in said
    volume, _ = reconstruct(cli, stack, scan=["--geometry", stack])
    np.testing.assert_allclose(volume, reconstruct(cli, stack)[0], rtol=1e-4)


def test_angles_that_may_be_radians_need_their_unit(cli):
    stack = nxtomo(angles=np.radians(ANGLES), units=None)
    assert "may be radians or degrees" in reconstruct(cli, stack, scan=["--geometry", stack], code=2)[1]
    assert "in radians" in reconstruct(cli, stack, scan=["--geometry", stack, "--angle-unit", "rad"])[1]


@pytest.mark.parametrize(
    "flaw, cause",
    [
        ({"units": "mm"}, "neither degrees nor"),
        ({"angles": ANGLES[:9]}, "15 angles for 18"),
        ({"angles": ANGLES * np.nan}, "NaN"),
    ],
)
def test_flawed_angles_stop_only_what_needs_them(cli, flaw, cause):
    stack = nxtomo(**flaw)
    assert cli.json("stats", stack)["sum"] == COUNTS.sum()
    assert cause in reconstruct(cli, stack, code=2)[1]
    assert cause in reconstruct(cli, stack, scan=["--geometry", stack], code=2)[1]


def test_frames_that_cannot_be_told_apart_are_refused(cli):
    assert "has 17 keys" in refusal(cli, nxtomo("a.nxs", keys=[0] * 17))
    assert "frame 17 has the image_key 7" in refusal(cli, nxtomo("b.nxs", keys=[0] * 17 + [7]))
    assert "no frame as a projection" in refusal(cli, nxtomo("c.nxs", keys=[1] * 18))
    assert "leave out --order" in refusal(cli, nxtomo(), "--order", "row-view-column")


def test_one_of_several_scans_is_named_by_its_group(cli):
    nxtomo(entry="first")
    nxtomo(entry="second/tomo_entry", keys=[0] * 18)
    assert 'choose one, as in "s.nxs:/first"' in refusal(cli, "s.nxs")
    assert [cli.json("stats", f"s.nxs:{entry}")["views"] for entry in ["/first", "second/"]] == [12, 18]


def test_another_file_gives_its_only_stack_or_a_list(cli):
    write("a.h5", {"deep/scan": COUNTS.astype(">f8")[None], "mask": FLATS[0], "angles": ANGLES, "title": "head"})
    with h5py.File("a.h5", "a") as file:
        file["hard"], file["soft"] = file["deep/scan"], h5py.SoftLink("/deep/scan")
    assert_holds_counts(cli, "a.h5")
    write("a.h5", {"second": COUNTS.transpose(2, 1, 0).astype("f4")}, chunks=(2, 3, 5), compression="gzip")
    assert '"/deep/scan" (1 × 12 × 4 × 5), "/mask" (4 × 5), "/second" (5 × 4 × 12)' in refusal(cli, "a.h5")
    assert_holds_counts(cli, "a.h5:/second", "--order", "column-row-view")
    assert 'named "/third"; it has "/deep/scan"' in refusal(cli, "a.h5:/third")
    assert "two or three axes" in refusal(cli, "a.h5:/angles")
    assert "real numbers" in refusal(cli, write("c.h5", {"z": COUNTS * 1j}) + ":/z")


def test_a_stack_longer_than_one_run_of_pages_is_read_in_any_order(cli):
    stack = np.arange(10, dtype="u1")[:, None, None] * np.ones((400, 400), "u1")
    write("a.h5", {"scan": stack}, chunks=(2, 400, 400))
    assert cli.json("stats", "a.h5", "--views", "1,4,9")["sum"] == 14 * 400 * 400


def test_a_series_may_name_the_array_in_each_file(cli):
    for number, view in enumerate(COUNTS):
        write(f"p{number:02}.h5", {"view": view, "other": 0 * view})
    assert_holds_counts(cli, "p##.h5:/view")


@pytest.mark.parametrize("compressed", [False, True])
def test_each_page_of_a_matlab_array_is_a_view(cli, compressed):
    variables = {"proj": COUNTS.transpose(1, 2, 0), "angles": ANGLES, "title": "head", "z": FLATS * 1j}
    scipy.io.savemat("a.mat", variables, do_compression=compressed)
    assert_holds_counts(cli, "a.mat")
    scipy.io.savemat("b.mat", {**variables, "scan": {"first": 1.0 * COUNTS}}, do_compression=compressed)
    assert '"proj" (4 × 5 × 12), "scan.first" (12 × 4 × 5); choose one, as in "b.mat:proj"' in refusal(cli, "b.mat")
    assert_holds_counts(cli, "b.mat:scan.first", "--order", "column-view-row")


def test_version_7_3_has_the_same_axes(cli):
    np.save("same", np.arange(60.0).reshape(3, 4, 5))
    flags = {"scan": setting("scanner.trajectory.views", 3)}
    volumes = [
        reconstruct(cli, stack, "--input", "line-integral", **flags)[0] for stack in [BY_HDF5STORAGE, "same.npy"]
    ]
    np.testing.assert_array_equal(*volumes)
    assert cli.json("stats", f"{BY_HDF5STORAGE}:geo.flat")["max"] == 119
    assert "no array of real numbers" in refusal(cli, f"{BY_HDF5STORAGE}:title")


def test_cells_that_are_not_there_are_never_read_as_zeros(cli):
    with h5py.File("a.h5", "w") as file:
        file.create_dataset("huge", (2**40, 2**40, 9), "f4", chunks=(1, 9, 9))
        file.create_dataset("declared", (90_000, 8000, 8000), "f4")
        file.create_dataset("aborted", (12, 4, 5), "f4", chunks=(1, 4, 5))[:7] = 1
        file["linked"] = h5py.ExternalLink("part.h5", "/data")
        layout = h5py.VirtualLayout(COUNTS.shape, "u2")
        layout[:] = h5py.VirtualSource("part.h5", "/data", COUNTS.shape)
        file.create_virtual_dataset("virtual", layout)
    assert "past the limits" in refusal(cli, "a.h5:/huge")
    assert "none of its cells have been written" in refusal(cli, "a.h5:/declared")
    assert "only 7 of the 12 chunks" in refusal(cli, "a.h5:/aborted")
    assert 'link into "part.h5"' in refusal(cli, "a.h5:/linked")
    assert 'from "part.h5": cannot open' in refusal(cli, "a.h5:/virtual")
    write("part.h5", {"data": COUNTS})
    assert [cli.json("stats", f"a.h5:/{name}")["sum"] for name in ["linked", "virtual"]] == [COUNTS.sum()] * 2


def test_a_missing_filter_is_named(cli, monkeypatch):
    monkeypatch.setenv("HDF5_PLUGIN_PATH", str(cli.folder / "none"))
    assert 'filter 32000 ("lzf")' in refusal(cli, write("a.h5", {"a": np.ones((9, 9, 9))}, compression="lzf"))


def test_a_damaged_file_gets_one_line(cli):
    noise = RANDOM.random((9, 20, 20))
    scipy.io.savemat("a.mat", {"a": noise}, do_compression=True)
    for path in [Path(write("a.h5", {"a": noise}, compression="gzip")), Path("a.mat")]:
        whole = path.read_bytes()
        path.write_bytes(whole[:-900] + bytes(8) + whole[-892:])
        assert "damaged" in refusal(cli, path)
        path.write_bytes(whole[:-900])
        assert "cut short" in refusal(cli, path)
        path.write_text("1 2 3\n" * 99)
        assert "does not start as" in refusal(cli, path)


def test_a_matlab_array_cannot_declare_more_than_its_file_holds(cli):
    scipy.io.savemat("a.mat", {"a": COUNTS})
    whole = Path("a.mat").read_bytes()
    for sides, cause in [((8000, 8000, 90_000), "declares 8000 × 8000 × 90000 cells"), ((9, 9, 2**30), "limits")]:
        Path("a.mat").write_bytes(whole.replace(struct.pack("3i", *COUNTS.shape), struct.pack("3i", *sides)))
        assert cause in refusal(cli, "a.mat")


def test_the_ending_must_be_that_of_the_format(cli):
    Path("a.h5").write_bytes(BY_HDF5STORAGE.read_bytes())
    assert "ends in .mat" in refusal(cli, "a.h5")
    assert "ends in .h5" in refusal(cli, write("a.raw", {"a": COUNTS}))


def test_a_lock_does_not_stop_a_read(cli, monkeypatch):
    monkeypatch.delenv("HDF5_USE_FILE_LOCKING", raising=False)
    Path("a.mat").write_bytes(BY_HDF5STORAGE.read_bytes())
    with h5py.File("master.h5", "w") as file:
        layout = h5py.VirtualLayout(COUNTS.shape, "u2")
        layout[:] = h5py.VirtualSource(write("a.h5", {"a": COUNTS}), "/a", COUNTS.shape)
        file.create_virtual_dataset("virtual", layout)
        file["linked"] = h5py.ExternalLink("a.h5", "/a")
    with open("a.h5") as first, open("a.mat") as second:
        for file in [first, second]:
            fcntl.flock(file, fcntl.LOCK_EX)
        assert cli.json("stats", "a.mat")["max"] == 59
        for stack in ["a.h5", "master.h5:/linked"]:
            assert cli.json("stats", stack)["sum"] == COUNTS.sum()
        # HDF5 1.10 locks the sources of a virtual array all the same, and gives zeros where it cannot.
        result = subprocess.run(cli.command("stats", "master.h5:/virtual"), capture_output=True, text=True)
        assert f" {COUNTS.sum()}.0" in result.stdout or "set HDF5_USE_FILE_LOCKING=FALSE" in result.stderr
        monkeypatch.setenv("HDF5_USE_FILE_LOCKING", "FALSE")
        assert cli.json("stats", "master.h5:/virtual")["sum"] == COUNTS.sum()


def test_a_file_is_read_while_its_writer_admits_readers(cli):
    with h5py.File("a.h5", "w", libver="latest") as file:
        file.create_dataset("a", data=COUNTS, maxshape=(None, 4, 5))
        file.swmr_mode = True
        assert cli.json("stats", "a.h5")["sum"] == COUNTS.sum()
