"""`stats` and `doctor`."""
import os

import numpy as np
import pytest


@pytest.mark.parametrize("precision", ["single", "double"])
def test_stats_equal_numpys(cli, backend, small, precision, optimised):
    step = 1 if optimised else 10
    scan = ["preset:triple-helix", "--views", f"100:400:{step}", "--precision", precision, *small, *backend]
    cli("project", *scan, "-o", "a.npy")
    stack = np.load(cli.folder / "a.npy")
    row, column = np.indices(stack.shape[1:])
    inside = np.broadcast_to((column - 40.0) ** 2 + (row - 30.0) ** 2 < 25.0 ** 2, stack.shape)
    # A threshold that is one of the cells, typed with the few digits that NumPy prints.
    tie = float(str(stack[140 // step, 30, 48]))
    for flags, expected in [
        ([], np.ones(stack.shape, bool)),
        (["--above", 0], stack > 0),
        (["--below", tie], stack < tie),
        (["--above", tie], stack > tie),
        (["--circle", "40,30,25"], inside),
        (["--above", 10, "--below", 33.3, "--circle", "40,30,25"], (stack > 10) & (stack < 33.3) & inside),
    ]:
        report = cli.json("stats", *scan, *flags)
        assert report["count"] == np.count_nonzero(expected), flags
    assert (report["min"], report["max"], report["not_finite"]) == (stack.min(), stack.max(), 0)
    assert report["sum"] == pytest.approx(stack.sum(dtype=np.float64), rel=1e-12)
    assert report["mean"] == pytest.approx(stack.mean(dtype=np.float64), rel=1e-12)
    assert report["backend"] == backend[1]


def test_stats_count_cells_that_are_not_finite(cli, backend, small):
    report = cli.json("stats", "preset:head", "--views", 0, "--quantity", "transmission", "--set",
                      "phantom.shapes.0.density=-1e6", *small, *backend)
    assert 0 < report["not_finite"] < report["cells"]
    assert report["max"] == 1


def test_the_text_report_has_each_figure(cli, small):
    lines = cli("stats", "preset:head", "--views", 0, *small).stdout.splitlines()
    assert [line.split()[0] for line in lines] == ["min", "max", "mean", "sum", "not_finite", "count", "cells"]


def test_doctor_checks_each_back_end_in_both_precisions(cli, has_gpu):
    report = cli.json("doctor")
    cuda = "passed" if has_gpu else "skipped"
    assert report["passed"]
    assert [(check["backend"], check["precision"], check["result"]) for check in report["checks"]] == [
        ("cuda", "single", cuda), ("cuda", "double", cuda), ("cpu", "single", "passed"), ("cpu", "double", "passed")]


def test_without_a_gpu_auto_says_why_and_cuda_fails(cli, small):
    hidden = {"env": {**os.environ, "CUDA_VISIBLE_DEVICES": ""}}
    view = ["stats", "preset:head", "--views", 0, *small]
    assert "using the CPU, because" in cli(*view, **hidden).stderr
    assert cli(*view, "--backend", "cpu", **hidden).stderr == ""
    assert "--backend cpu" in cli(*view, "--backend", "cuda", code=3, **hidden).stderr
    assert not cli.json("doctor", "--backend", "cuda", code=1, **hidden)["passed"]
