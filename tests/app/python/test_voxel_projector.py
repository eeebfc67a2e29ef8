"""`forward` and `adjoint`."""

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
