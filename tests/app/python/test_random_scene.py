from typing import Any

import numpy as np
import phantomscope as ps
import pytest


def test_a_seed_gives_one_scene_and_seeds_differ() -> None:
    scenes = [ps.random_scene(seed) for seed in range(100)]
    assert scenes[7] == ps.random_scene(np.int32(7), 10) == ps.load(scenes[7])
    assert [scene["exposure"]["seed"] for scene in scenes] == list(range(100))
    assert len({tuple(shape["center_mm"]) for scene in scenes for shape in scene["phantom"]["shapes"]}) == 1000

    features = [shape for scene in scenes for shape in scene["phantom"]["shapes"][1:]]
    assert {shape["type"] for shape in features} == {"ellipsoid", "box", "cylinder", "cone"}
    densities = np.array([shape["density"] for shape in features])
    assert 0.4 < np.mean(densities < 0) < 0.6
    assert np.quantile(abs(densities), 0.1) < 0.07 and np.quantile(abs(densities), 0.9) > 0.4
    lengths = [max(shape["half_axes_mm"]) for shape in features]
    assert np.quantile(lengths, 0.9) > 3 * np.quantile(lengths, 0.1)


@pytest.mark.parametrize("seed, shapes", [*((seed, 10) for seed in range(8)), (8, 1), (9, 2), (10, 60), (11, 400)])
@pytest.mark.filterwarnings("ignore:no sample falls in")
def test_features_lie_in_a_body_that_every_view_sees_whole(seed: int, shapes: int) -> None:
    scene = ps.random_scene(seed, shapes)
    assert len(scene["phantom"]["shapes"]) == shapes
    volume = ps.voxelize(scene, size=40, precision="double")
    assert volume.min() >= -1e-12 and 0.5 <= volume.max() <= 2

    body, *features = scene["phantom"]["shapes"]
    outside = ps.voxelize(scene, size=40, set={"phantom.shapes": [body]}) == 0
    solid = [{**feature, "density": 1} for feature in features]
    assert not ps.voxelize(scene, size=40, set={"phantom.shapes": solid})[outside].any()

    # One more cell on every side, whose centres lie on the default detector's edges.
    detector = {"columns": 97, "rows": 65, "cell_mm": [2.54, 3.048], "subsamples": 1}
    stack = ps.project(scene, views="::30", set={"scanner.detector": detector, "phantom.shapes": [body]})
    assert stack.any() and not stack[:, [0, -1]].any() and not stack[:, :, [0, -1]].any()


def test_types_limit_the_features() -> None:
    shapes = ps.random_scene(1, 30, types=["box", "cone"])["phantom"]["shapes"]
    assert {shape["type"] for shape in shapes[1:]} == {"box", "cone"}


@pytest.mark.parametrize(
    "keywords, message",
    [
        ({"seed": -1}, "the seed"),
        ({"seed": 2**53}, "the seed"),
        ({"seed": None}, "seed must be a whole number"),
        ({"shapes": 0}, "from 1 to 10000 shapes"),
        ({"shapes": 10_001}, "from 1 to 10000 shapes"),
        ({"types": []}, "at least one type"),
        ({"types": "box"}, "types must be a list"),
        ({"types": ["ball"]}, "one of ellipsoid, box, cylinder, cone"),
    ],
)
def test_bad_arguments_are_named(keywords: dict[str, Any], message: str) -> None:
    with pytest.raises(ValueError, match=message):
        ps.random_scene(**{"seed": 1, **keywords})
