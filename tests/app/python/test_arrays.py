"""Views and geometry, given as lists and arrays."""

import numpy as np
import phantomscope as ps
import pytest


def test_views_may_be_listed(scene: ps.Scene) -> None:
    expected = ps.project(scene)[[5, 0, 3]]
    assert np.array_equal(ps.project(scene, views=[5, 0, 3]), expected)
    assert np.array_equal(ps.project(scene, views=np.array([5, 0, 3])), expected)
    assert ps.compare(scene, expected, views=(5, 0, 3))["max_error"] == 0


# Twelve numbers in a file's one line may be vectors, and a first number may count the rest.
@pytest.mark.parametrize("angles", [[0, 10, 20, 30, 40, 50, 60, 0, 0, 0, 70, 0], [3, 0, 90, 180], [45]])
def test_geometry_may_be_angles(scene: ps.Scene, angles: list[int]) -> None:
    assert ps.load(scene, geometry=angles)["scanner"]["trajectory"]["angles_deg"] == angles
    in_radians = ps.load(scene, geometry=np.radians(angles), angle_unit="rad")
    assert in_radians["scanner"]["trajectory"]["angles_deg"] == angles


def test_geometry_may_be_astras_vectors(scene: ps.Scene) -> None:
    with pytest.warns(ps.NoteWarning):
        ps.save(scene, "vectors.txt", to="astra-vectors")
    with pytest.warns(ps.NoteWarning, match="cells of 4.1 × 4.4 mm"):
        stack = ps.project(scene, geometry=np.loadtxt("vectors.txt")[[7, 2]])
    np.testing.assert_allclose(stack, ps.project(scene, views=[7, 2]), atol=1e-4)
