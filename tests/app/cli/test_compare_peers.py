"""`compare` on stacks that ASTRA, RTK, LEAP and scikit-image made. cases.json says what is wrong with each."""
import json
from pathlib import Path

import numpy as np
import pytest

from planted_mistakes import compare, ids

FOLDER = Path(__file__).resolve().parents[2] / "data/check-cases"
CASES = json.loads((FOLDER / "cases.json").read_text())


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_the_causes_are_named_and_no_others(cli, searching, case):
    stored = np.load(FOLDER / f"{case['name']}.npz")
    report = compare(cli, json.loads(str(stored["scene"])), stored["stack"])
    assert ids(report) == case["causes"]
    assert report["tool"] == case.get("tool")
    for cause in report["causes"]:
        if cause["id"] in case.get("values", {}):
            assert cause["value"] == pytest.approx(case["values"][cause["id"]], rel=0.02, abs=0.05)


def test_voxels_are_offered_for_a_small_scale_where_noise_hides_their_steps(cli, searching):
    """scikit-image's radon with the end angle repeated, and Poisson noise. Its pixels have 0.7% too much mass."""
    stored = np.load(FOLDER / "skimage-noise-hides-voxels.npz")
    report = compare(cli, json.loads(str(stored["scene"])), stored["stack"])
    assert ids(report) == ["value-scale", "end-angle-repeated", "noise"]
    assert "voxels whose steps the noise hides" in report["causes"][0]["message"]
