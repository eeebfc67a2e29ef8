"""A card that is nearly full. These tests take its memory, so ctest runs them while nothing else runs."""
import ctypes

import numpy as np
import pytest

from exchange_support import setting

MB = 1 << 20
SCAN = ["preset:head", *setting("scanner.trajectory.views", 2), *setting("scanner.detector.subsamples", 1)]
LARGE = [*SCAN, *setting("scanner.detector.columns", 8192), *setting("scanner.detector.rows", 8192)]
JOBS = {
    "project": [*LARGE, "-o", "a.npy"],
    "stats": LARGE,
    "reconstruct": [*SCAN, "--size", 500, "--allow-incomplete", "-o", "a.npy"],
}


class Card:
    def __init__(self):
        self.driver = ctypes.CDLL("libcuda.so.1")
        context = ctypes.c_void_p()
        assert self.driver.cuInit(0) == 0
        assert self.driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0) == 0
        assert self.driver.cuCtxSetCurrent(context) == 0
        self.taken = ctypes.c_uint64()

    def free_bytes(self):
        free, total = ctypes.c_size_t(), ctypes.c_size_t()
        assert self.driver.cuMemGetInfo_v2(ctypes.byref(free), ctypes.byref(total)) == 0
        return free.value

    def leave(self, size):
        self.release()
        assert self.driver.cuMemAlloc_v2(ctypes.byref(self.taken), ctypes.c_size_t(self.free_bytes() - size)) == 0

    def release(self):
        if self.taken:
            assert self.driver.cuMemFree_v2(self.taken) == 0
        self.taken = ctypes.c_uint64()


@pytest.fixture
def card(has_gpu):
    if not has_gpu:
        pytest.skip("no GPU")
    card = Card()
    yield card
    card.release()


@pytest.mark.parametrize("command", JOBS)
def test_a_job_that_does_not_fit_the_card_is_done_on_the_cpu(cli, card, command):
    # The least room in which the program can start on the card.
    for room in range(100 * MB, 3000 * MB, 100 * MB):
        card.leave(room)
        if cli.json("stats", *SCAN)["backend"] == "cuda":
            break
    refusal = cli(command, *JOBS[command], "--backend", "cuda", code=3)
    assert "out of memory" in refusal.stderr and cli.files() == []

    result = cli(command, *JOBS[command], "--json")
    assert "starting again on the CPU" in result.stderr and "out of memory" in result.stderr
    arrays = [np.load(cli.folder / name) for name in cli.files()]
    force = ["--force"] if arrays else []
    assert result.stdout == cli(command, *JOBS[command], *force, "--json", "--backend", "cpu").stdout
    assert all(np.array_equal(array, np.load(cli.folder / "a.npy")) for array in arrays)
