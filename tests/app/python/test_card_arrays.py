"""Arrays on the card."""

import gc
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import phantomscope as ps
import pytest


@pytest.fixture(params=["torch", "cupy"])
def library(request: pytest.FixtureRequest, has_gpu: bool) -> Any:
    if not has_gpu:
        pytest.skip("no GPU")
    return pytest.importorskip(request.param)


def on_host(array: Any) -> Any:
    return array.cpu().numpy() if hasattr(array, "cpu") else array.get()


def on_card(library: Any, cells: Any) -> Any:
    cells = np.ascontiguousarray(cells, np.float32)
    return library.as_tensor(cells, device="cuda") if library.__name__ == "torch" else library.asarray(cells)


@pytest.mark.filterwarnings("ignore::phantomscope.NoteWarning")
def test_arrays_stay_on_the_card(scene: ps.Scene, library: Any) -> None:
    stack = library.from_dlpack(ps.project(scene, on_device=True))
    volume = library.from_dlpack(ps.voxelize(scene, size=32, on_device=True))
    gc.collect()
    assert np.array_equal(on_host(stack), ps.project(scene))
    assert np.array_equal(on_host(volume), ps.voxelize(scene, size=32))
    calls: list[tuple[Any, Any]] = [
        (lambda cells: ps.reconstruct(scene, projections=cells, size=32, unit="hu"), stack),
        (lambda cells: ps.reconstruct(scene, projections=cells, size=32, method="tv", iterations=3), stack),
        (lambda cells: ps.adjoint(scene, cells, size=32), stack),
        (lambda cells: ps.forward(scene, cells), volume),
    ]
    for call, given in calls:
        expected = call(on_host(given))
        np.testing.assert_allclose(on_host(library.from_dlpack(call(given))), expected, atol=1e-5 * expected.max())
    assert ps.compare(scene, stack)["passed"]
    with pytest.raises(ValueError, match="contiguous"):
        ps.forward(scene, volume[:, ::2])
    with pytest.raises(ValueError, match="view 0 holds NaN"):
        ps.reconstruct(scene, projections=stack * np.nan, size=8)


@pytest.mark.filterwarnings("ignore::phantomscope.NoteWarning")
@pytest.mark.parametrize("frames", [1, 40])
def test_counts_are_corrected_on_the_card(scene: ps.Scene, library: Any, frames: int) -> None:
    scene = ps.load(scene, set={"scanner.trajectory.views": 40, "exposure.photons": 1e4})
    counts = ps.project(scene, quantity="transmission") * 1e4 + 50
    flat = np.full((frames, *counts.shape[1:]), 1e4 + 50, np.float32)
    for cells in (counts, flat):
        cells[:, 20] = cells[:, :, 33] = 50
    counts[1, 25, 30] = 49
    given = [on_card(library, cells) for cells in (counts, flat)]
    with pytest.warns(ps.NoteWarning, match="reached 1 starved cell"):
        volume = ps.reconstruct(scene, projections=given[0], flat=given[1], dark=50, input="counts", size=32)
    expected = ps.reconstruct(scene, projections=counts, flat=flat, dark=50, input="counts", size=32)
    np.testing.assert_allclose(on_host(library.from_dlpack(volume)), expected, atol=1e-5 * expected.max())


def test_truncation_in_one_view_is_found_on_the_card(scene: ps.Scene, library: Any) -> None:
    scene = ps.load(scene, set={"scanner.trajectory.views": 96})
    stack = library.from_dlpack(ps.project(scene, on_device=True))
    stack[5, :, :3] = 40
    with pytest.raises(ValueError, match="cut off sideways: in view 5"):
        ps.reconstruct(scene, projections=stack, size=16)


def test_work_on_the_callers_stream_is_waited_for(scene: ps.Scene, library: Any) -> None:
    ones = ps.forward(scene, np.ones((128, 128, 128)))
    volume = library.from_dlpack(ps.voxelize(scene, size=128, on_device=True))
    slow = library.tile(volume, (8, 4, 4))
    is_torch = library.__name__ == "torch"
    library.cuda.synchronize() if is_torch else library.cuda.Device().synchronize()
    with library.cuda.stream(library.cuda.Stream()) if is_torch else library.cuda.Stream(non_blocking=True):
        for _ in range(300):
            slow += 1
        volume[...] = 1
        views = on_host(library.from_dlpack(ps.forward(scene, volume)))
    np.testing.assert_allclose(views, ones, rtol=1e-5)


def with_zeros(stack: Any, place: Any) -> Any:
    stack = stack.copy()
    stack[place] = 0
    return stack


SPOILED: dict[str, Callable[[Any], Any]] = {
    "flip-rows": lambda stack: stack[:, ::-1],
    "transposed": lambda stack: stack.transpose(0, 2, 1),
    "axis-order": lambda stack: stack.transpose(1, 0, 2),
    "transmission": lambda stack: 1000 * np.exp(-0.02 * stack),
    "noise": lambda stack: stack + np.random.default_rng(1).normal(0, 0.5, stack.shape),
    "cell-gain": lambda stack: stack + np.random.default_rng(1).normal(0, 1, stack.shape[1:]),
    "unwritten": lambda stack: with_zeros(stack, np.s_[3, 15:30, 20:35]),
    "bad-cells": lambda stack: with_zeros(stack, np.s_[:, :, 30]),
}


@pytest.mark.parametrize("cause", SPOILED)
def test_a_mistake_is_named_on_the_card_as_on_the_cpu(scene: ps.Scene, library: Any, cause: str) -> None:
    stack = SPOILED[cause](ps.project(scene)).astype(np.float32)
    expected = ps.compare(scene, stack, backend="cpu")
    report = ps.compare(scene, on_card(library, stack))
    assert [each["id"] for each in report["causes"]] == [each["id"] for each in expected["causes"]] == [cause]
    assert report["rms_error"] == pytest.approx(expected["rms_error"], rel=1e-4, abs=1e-3)
    assert report["rms_error_left"] == pytest.approx(expected["rms_error_left"], abs=1e-3)


@pytest.mark.filterwarnings("ignore::phantomscope.NoteWarning")
def test_a_stack_on_the_card_may_have_any_order_and_strides(scene: ps.Scene, library: Any) -> None:
    stack = ps.project(scene)
    as_astra = on_card(library, stack.transpose(1, 0, 2))
    expected = ps.reconstruct(scene, projections=stack, size=16)
    cases: list[tuple[Any, Any]] = [(as_astra, {"order": "row-view-column"}), (as_astra.swapaxes(0, 1), {})]
    for given, keywords in cases:
        assert ps.compare(scene, given, **keywords)["passed"]
        for precision in ("single", "double"):
            volume = ps.reconstruct(scene, projections=given, size=16, **keywords | {"precision": precision})
            np.testing.assert_allclose(on_host(library.from_dlpack(volume)), expected, atol=1e-5 * expected.max())
        assert ps.compare(scene, given, backend="cpu", **keywords)["passed"]
        volume = ps.reconstruct(scene, projections=given, size=16, backend="cpu", **keywords)
        np.testing.assert_allclose(volume, expected, atol=1e-3 * expected.max())
    assert ps.compare(scene, on_card(library, np.repeat(stack, 2, axis=2))[:, :, ::2])["passed"]


@pytest.mark.filterwarnings("ignore::phantomscope.NoteWarning")
@pytest.mark.parametrize(
    "settings, spoil, message",
    [
        ({}, lambda stack: with_zeros(stack, np.s_[10:20]), "blank"),
        ({"scanner.detector.offset_mm": [90, 0]}, lambda stack: with_zeros(stack, np.s_[10:20]), "blank"),
        ({}, lambda stack: 1000 * np.exp(-0.02 * stack), "brightest at its side"),
        ({}, np.negative, "mostly negative"),
        ({"scanner.detector.columns": 35}, np.asarray, "cut off sideways"),
        ({}, lambda stack: 1e22 * stack, "cannot be a line integral"),
    ],
)
def test_a_stack_is_refused_on_the_card_as_on_the_host(
    scene: ps.Scene, library: Any, settings: dict[str, object], spoil: Callable[[Any], Any], message: str
) -> None:
    scene = ps.load(scene, set={"scanner.trajectory.views": 96, **settings})
    stack = spoil(ps.project(scene))
    texts = []
    for given in (stack, on_card(library, stack)):
        with pytest.raises(ValueError, match=message) as caught:
            ps.reconstruct(scene, projections=given, size=16)
        texts.append(str(caught.value))
    assert texts[0] == texts[1]


def copies_to_host(torch: Any, call: Callable[[], Any]) -> tuple[Any, list[int]]:
    """The size of each, as CUDA's profiler records it."""
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        result = call()
    profile.export_chrome_trace("trace.json")
    events = json.loads(Path("trace.json").read_text())["traceEvents"]
    return result, [event["args"]["bytes"] for event in events if event.get("name", "").startswith("Memcpy DtoH")]


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_no_view_is_copied_to_the_host(has_gpu: bool) -> None:
    torch = pytest.importorskip("torch")
    if not has_gpu:
        pytest.skip("no GPU")
    scene = ps.load("preset:head", set={"scanner.trajectory.views": 180})
    stack = torch.from_dlpack(ps.project(scene, on_device=True))
    shifted = torch.from_dlpack(ps.project(scene, set={"scanner.detector.offset_mm": [2, 1]}, on_device=True))
    counts = 1e4 * torch.from_dlpack(ps.project(scene, quantity="transmission", on_device=True))
    flat = torch.full_like(counts[:5], 1e4)
    volume = torch.from_dlpack(ps.voxelize(scene, size=128, on_device=True))
    view_bytes = stack[0].numel() * 4

    def large_copies(call: Callable[[], Any]) -> tuple[Any, int]:
        result, sizes = copies_to_host(torch, call)
        return result, sum(size >= view_bytes for size in sizes)

    assert large_copies(lambda: ps.compare(scene, stack, backend="cpu"))[1] >= len(stack)
    report, copies = large_copies(lambda: ps.compare(scene, shifted))
    assert (report["causes"][0]["id"], copies) == ("detector-shift", 0)
    # Thumbnails that come many at a time may be larger than a view, and so may a measured slice.
    report, sizes = copies_to_host(torch, lambda: ps.calibrate(scene, shifted))
    assert report["scene"]["scanner"]["detector"]["offset_mm"] == pytest.approx([2, 1], abs=1e-3)
    assert view_bytes not in sizes
    assert view_bytes not in copies_to_host(torch, lambda: ps.measure(scene, projections=stack, inserts=True))[1]
    calls: list[Callable[[], Any]] = [
        lambda: ps.compare(scene, stack),
        lambda: ps.reconstruct(scene, projections=stack, size=128),
        lambda: ps.reconstruct(scene, projections=stack, size=128, precision="double"),
        lambda: ps.reconstruct(scene, projections=stack, size=64, method="sart", iterations=1),
        lambda: ps.forward(scene, volume),
        lambda: ps.adjoint(scene, stack, size=128),
        lambda: ps.project(scene, on_device=True),
        lambda: ps.voxelize(scene, size=128, on_device=True),
    ]
    for call in calls:
        assert large_copies(call)[1] == 0
    # The dead cells are found from two maps of the detector.
    assert large_copies(lambda: ps.reconstruct(scene, projections=counts, flat=flat, input="counts", size=64))[1] == 2
