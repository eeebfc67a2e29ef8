"""`forward` and `adjoint`, and arrays on the card."""

import gc
from typing import Any

import numpy as np
import phantomscope as ps
import pytest

SCANNERS: dict[str, dict[str, object]] = {
    "circle": {},
    "parallel": {"scanner.beam": "parallel"},
    "curved helix": {"scanner.detector.curve_radius_mm": 300, "scanner.trajectory.pitch_mm": 90},
    "tilted and wide": {"scanner.detector.rotation_deg": [20, 10, 40], "scanner.source_to_axis_mm": 130},
    "source inside": {"scanner.source_to_axis_mm": 30, "scanner.axis_to_detector_mm": 20},
    "from above": {
        "scanner.trajectory.start_z_mm": 150,
        "scanner.source_to_axis_mm": 100,
        "scanner.detector.offset_mm": [0, -490],
    },
}


@pytest.fixture(params=["cpu", "cuda"])
def backend(request: pytest.FixtureRequest, has_gpu: bool) -> Any:
    if request.param == "cuda" and not has_gpu:
        pytest.skip("no GPU")
    return request.param


@pytest.fixture(params=["torch", "cupy"])
def library(request: pytest.FixtureRequest, has_gpu: bool) -> Any:
    if not has_gpu:
        pytest.skip("no GPU")
    return pytest.importorskip(request.param)


@pytest.mark.parametrize("name", SCANNERS)
@pytest.mark.parametrize("voxel", [1.1, 7.0])
def test_adjoint_is_the_transpose(scene: ps.Scene, backend: Any, name: str, voxel: float) -> None:
    random = np.random.default_rng(1)
    volume, stack = random.normal(size=(17, 22, 25)), random.normal(size=(24, 47, 61))
    grid: Any = {"voxel": voxel, "slice": 1.4 * voxel, "center": (3, -5, 2), "set": SCANNERS[name], "backend": backend}
    views = ps.forward(scene, volume, **grid)
    there, back = np.vdot(views, stack), np.vdot(volume, ps.adjoint(scene, stack, size=(25, 22, 17), **grid))
    assert abs(there - back) < 1e-4 * np.linalg.norm(views)


@pytest.mark.filterwarnings("ignore::phantomscope.NoteWarning")
@pytest.mark.parametrize("name", SCANNERS)
def test_forward_of_the_voxels_is_near_the_exact_projection(scene: ps.Scene, backend: Any, name: str) -> None:
    shape = {"density": 1, "half_axes_mm": [60, 45, 35], "center_mm": [5, -8, 10], "rotation_deg": [20, 10, 30]}
    scan = ps.load(scene, set={**SCANNERS[name], "phantom.shapes": [shape]})
    volume = ps.voxelize(scan, size=(70, 64, 56), voxel=2, samples=2)
    exact = ps.project(scan, views=[0, 3, 7])
    views = ps.forward(scan, volume, voxel=2, views=[0, 3, 7], backend=backend)
    assert np.std(views - exact) < 0.015 * exact.max()
    assert views.sum() == pytest.approx(exact.sum(), rel=0.01)


def test_bad_arrays_get_their_cause(scene: ps.Scene) -> None:
    with pytest.raises(ValueError, match="the stack has 3 views"):
        ps.adjoint(scene, np.zeros((3, 47, 61)))
    with pytest.raises(ValueError, match="real numbers"):
        ps.forward(scene, np.zeros((4, 4, 4), complex))
    with pytest.raises(ValueError, match="cuda"):
        ps.project(scene, on_device=True, backend="cpu")


def on_host(array: Any) -> Any:
    return array.cpu().numpy() if hasattr(array, "cpu") else array.get()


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
    on_card = library.as_tensor if library.__name__ == "torch" else library.asarray
    given = [
        on_card(cells, device="cuda") if library.__name__ == "torch" else on_card(cells) for cells in (counts, flat)
    ]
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
