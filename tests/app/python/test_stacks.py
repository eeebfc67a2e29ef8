"""Other people's projections, as arrays and as files."""

from collections.abc import Callable
from itertools import permutations
from typing import Any

import numpy as np
import phantomscope as ps
import pytest
from support import report_of


def misaligned(stack: Any) -> Any:
    return np.frombuffer(b"\0" + stack.tobytes(), stack.dtype, offset=1).reshape(stack.shape)


LAYOUTS: dict[str, Callable[[Any], Any]] = {
    "fortran": np.asfortranarray,
    "backwards": lambda stack: stack[::-1, ::-1, ::-1].copy()[::-1, ::-1, ::-1],
    "gaps": lambda stack: stack.repeat(2, axis=2)[:, :, ::2],
    "broadcast": lambda stack: np.broadcast_to(stack[0], stack.shape),
    "misaligned": misaligned,
    "list": lambda stack: stack.tolist(),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_array_may_have_any_strides(scene: ps.Scene, layout: str) -> None:
    stack = LAYOUTS[layout](ps.project(scene))
    np.save("stack.npy", np.ascontiguousarray(stack))
    report_of("reconstruct scene.json --projections stack.npy --size 12 -o volume.npy")
    assert np.array_equal(ps.reconstruct(scene, projections=stack, size=12), np.load("volume.npy"))


@pytest.mark.parametrize("dtype", ["f2", "f4", ">f4", "f8", "longdouble", "u1", ">u2", "i4", "i8"])
def test_an_array_may_have_any_real_type(scene: ps.Scene, dtype: str) -> None:
    exact = ps.project(scene, views=range(3))
    stack = exact.astype(dtype)
    report = ps.compare(scene, stack, views=range(3), tolerance=0.05)
    assert report["passed"]
    assert report["max_error"] == pytest.approx(float(np.abs(stack.astype(float) - exact).max()), abs=1e-5)


def test_the_report_is_that_of_json(scene: ps.Scene) -> None:
    stack = 10 * ps.project(scene, views=range(0, 24, 6))[:, ::-1]
    np.save("stack.npy", stack)
    expected = report_of("compare scene.json stack.npy --views ::6 -o theirs.npy")
    report = ps.compare(scene, stack, views="::6", output="ours.npy")
    assert [cause["id"] for cause in report["causes"]] == ["value-scale", "flip-rows"]
    assert report == {**expected, "files": ["ours.npy"]}
    assert set(report) == {*ps.Comparison.__annotations__} - {"grey_window"}
    assert np.array_equal(np.load("ours.npy"), np.load("theirs.npy"))
    assert ps.compare(scene, "stack.npy", views="::6", output="theirs.npy", force=True) == expected
    with pytest.raises(ValueError, match="one of the files being read"):
        ps.compare(scene, "stack.npy", views="::6", output="stack.npy", force=True)


def test_one_view_astras_order_and_headerless_files(scene: ps.Scene) -> None:
    stack = ps.project(scene)
    assert ps.compare(scene, stack[7], views=7)["max_error"] == 0
    astra = np.ascontiguousarray(stack.transpose(1, 0, 2))
    assert ps.compare(scene, astra, order="row-view-column")["max_error"] == 0
    with open("stack.raw", "wb") as file:
        file.write(b"header" + stack.astype(">f8").tobytes())
    assert ps.compare(scene, "stack.raw", dtype="float64", big_endian=True, header_bytes=6)["max_error"] == 0


@pytest.mark.parametrize("axes", permutations(range(3)), ids=str)
def test_an_array_may_have_any_order(scene: ps.Scene, axes: tuple[int, ...]) -> None:
    order: Any = "-".join(["view", "row", "column"][axis] for axis in axes)
    stack = ps.project(scene, views=range(3)).transpose(axes)
    for cells in (stack, stack.copy(), np.asfortranarray(stack)):
        assert ps.compare(scene, cells, views=range(3), order=order)["max_error"] == 0


def test_a_square_flat_field_has_the_order_of_the_projections(scene: ps.Scene) -> None:
    scene["scanner"]["detector"]["rows"] = 61
    flat = np.broadcast_to(np.linspace(900, 1100, 61), (61, 61))
    exact = ps.project(scene)
    counts = flat * np.exp(-scene["exposure"]["attenuation_per_mm"] * exact)
    volume = ps.reconstruct(
        scene, projections=counts.T, order="column-row-view", input="counts", flat=flat.T, size=8, voxel=4
    )
    np.testing.assert_allclose(volume, ps.reconstruct(scene, projections=exact, size=8, voxel=4), atol=1e-4)


def test_a_sinogram_is_reconstructed_either_way_round(scene: ps.Scene) -> None:
    scene["scanner"]["detector"]["rows"] = 1
    stack = ps.project(scene)
    expected = ps.reconstruct(scene, projections=stack, size=(8, 8, 1))
    assert expected.any()
    for sinogram in (stack[:, 0], stack[:, 0].T, stack[:, 0].T.copy()):
        assert np.array_equal(ps.reconstruct(scene, projections=sinogram, size=(8, 8, 1)), expected)


def test_counts_take_flat_and_dark_fields_as_numbers_arrays_or_files(scene: ps.Scene) -> None:
    exact = ps.project(scene)
    expected = ps.reconstruct(scene, projections=exact, size=8, voxel=4, center=(9, -5, 2))
    counts = 50 + 1000 * np.exp(-scene["exposure"]["attenuation_per_mm"] * exact.astype(float))
    flat = np.full(exact.shape[1:], 1050, np.uint16)
    np.save("flat.npy", flat)
    for field in (1050, np.float32(1050), flat, [flat, flat], "flat.npy"):
        volume = ps.reconstruct(
            scene, projections=counts, input="counts", flat=field, dark=50, size=8, voxel=4, center=(9, -5, 2)
        )
        np.testing.assert_allclose(volume, expected, atol=1e-4)
    with pytest.raises(ValueError, match="cannot hold line integrals"):
        ps.reconstruct(scene, projections=counts, size=8)


def test_incomplete_data_needs_the_keyword(scene: ps.Scene) -> None:
    with pytest.raises(ValueError, match="a wedge of directions is missing"):
        ps.reconstruct(scene, views=range(8), size=8)
    with pytest.warns(ps.NoteWarning) as notes:
        assert ps.reconstruct(scene, views=range(8), size=8, allow_incomplete=True).any()
    assert any("a wedge of directions is missing" in str(note.message) for note in notes)


def test_masked_cells_are_refused_and_an_empty_mask_is_harmless(scene: ps.Scene) -> None:
    stack = np.ma.masked_array(ps.project(scene))
    assert ps.compare(scene, stack)["passed"]
    stack[3, 5, 7] = np.ma.masked
    for masked in (stack, list(stack)):
        with pytest.raises(ValueError, match="the array is a masked array"):
            ps.reconstruct(scene, projections=masked, size=8)
        with pytest.raises(ValueError, match="the array is a masked array"):
            ps.compare(scene, masked)
    with pytest.raises(ValueError, match="flat is a masked array"):
        ps.reconstruct(scene, projections=stack.data, input="counts", flat=stack[3], size=8)


def test_calibrate_returns_a_scene_that_passes(scene: ps.Scene) -> None:
    counts = 4000 * ps.project(scene, quantity="transmission", set={"scanner.detector.offset_mm": [3, -2]})
    result = ps.calibrate(scene, counts, input="counts", flat=4000)
    assert set(result) == {*ps.Calibration.__annotations__} - {"files"}
    assert result["scene"]["scanner"]["detector"]["offset_mm"] == pytest.approx([3, -2], abs=0.02)
    assert ps.compare(result["scene"], counts, input="counts", flat=4000)["passed"]


def test_accept_and_a_calibration_from_a_metaimage_with_an_offset(scene: ps.Scene) -> None:
    noisy = ps.project(scene, set={"exposure.photons": 1e5})
    assert not ps.compare(scene, noisy, accept=["voxels"])["passed"]
    assert ps.compare(scene, noisy, accept="voxels,noise")["passed"]
    views, rows, columns = noisy.shape
    width, height = scene["scanner"]["detector"]["cell_mm"]
    header = (
        f"NDims = 3\nDimSize = {columns} {rows} {views}\nElementSpacing = {width} {height} 1\n"
        f"Offset = {5 + width * (1 - columns) / 2} {height * (1 - rows) / 2} 0\n"
        "ElementType = MET_FLOAT\nElementDataFile = LOCAL\n"
    )
    with open("a.mha", "wb") as file:
        file.write(header.encode() + ps.project(scene, set={"scanner.detector.offset_mm": [7, 0]})[:, ::-1].tobytes())
    with pytest.warns(ps.NoteWarning):
        fitted = ps.calibrate(scene, "a.mha")["scene"]
        assert ps.compare(fitted, "a.mha")["passed"]
    assert fitted["scanner"]["detector"]["offset_mm"] == pytest.approx([2, 0], abs=0.02)
