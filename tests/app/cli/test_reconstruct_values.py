"""`reconstruct` turns intensities into line integrals when told to, and refuses values that are neither."""
import numpy as np
import pytest
import tifffile

from exchange_support import setting
from reconstruct_support import CENTER, chords, refusal_of, saved, scene, volume_of

MU = 0.02
AT_BALL = ["--size", 5, "--voxel", 1, "--center", ",".join(map(str, CENTER))]
SCAN = [*scene(), *setting("phantom.shapes", [])]


@pytest.fixture(scope="module")
def right():
    return chords([(1, CENTER, 6), (0.5, [0, 0, 0], 58)])


@pytest.fixture(scope="module")
def detector():
    """A dark field and a flat one, with a gain that varies from cell to cell and falls toward one side."""
    random = np.random.default_rng(0)
    dark = random.uniform(90, 130, (48, 200))
    return dark, dark + np.linspace(30000, 24000, 200) * random.normal(1, 0.03, dark.shape)


def counts_of(right, dark=0, flat=30000):
    return np.rint(dark + np.random.default_rng(1).poisson((flat - dark) * np.exp(-MU * right))).astype(np.uint16)


def density(cli, stack, *flags):
    return volume_of(cli, *SCAN, "--projections", saved(cli, stack), *AT_BALL, *flags).mean()


def with_dead_border(stack, level=0):
    stack = stack.copy()
    stack[..., :6] = stack[..., -3:] = level
    return stack


WRONG = {
    "transmission": lambda right, *_: np.exp(-MU * right),
    "transmission of a faint object": lambda right, *_: np.exp(-1e-5 * right),
    "counts": lambda right, *_: counts_of(right),
    "real counts": counts_of,
    "counts with a dead border": lambda right, *_: with_dead_border(counts_of(right)),
    "real counts with a dark border": lambda *args: with_dead_border(counts_of(*args), 110),
    "no minus": lambda right, *_: -right,
    "no minus, with noise": lambda right, *_: np.log(counts_of(right) / 30000),
    "no flat": lambda right, *_: -np.log(counts_of(right)),
    "no minus and no flat": lambda right, *_: np.log(counts_of(right)),
}


@pytest.mark.parametrize("flags", [[], ["--allow-incomplete"], ["--input", "line-integral"]], ids=str)
@pytest.mark.parametrize("name", WRONG)
def test_values_that_are_no_line_integrals_are_refused(cli, right, detector, name, flags):
    message = refusal_of(cli, *SCAN, "--projections", saved(cli, WRONG[name](right, *detector)), *AT_BALL, *flags)
    assert "cannot hold line integrals" in message
    assert all(flag in message for flag in ["--input", "--flat", "--dark"])


RIGHT = {
    "a ball that nearly fills the field": [(1, [0, 0, 0], 96)],
    "a thin shell at the field's edge": [(1, [0, 0, 0], 95), (-1, [0, 0, 0], 94)],
    "a thick shell": [(1, [0, 0, 0], 90), (-1, [0, 0, 0], 80)],
    "water in a steel shell": [(30, [0, 0, 0], 92), (-29, [0, 0, 0], 91)],
    "a bead near the edge": [(1, [90, 0, 0], 1.5)],
    "densities that cancel": [(1, [30, 0, 0], 9), (-1, [-30, 0, 0], 9)],
}


@pytest.mark.parametrize("noise", [0, 0.3])
@pytest.mark.parametrize("offset", [0, -100])
@pytest.mark.parametrize("name", RIGHT)
def test_right_line_integrals_are_taken_in_silence(cli, name, offset, noise):
    stack = chords(RIGHT[name], range(0, 360, 6), offset_mm=offset)
    stack += np.random.default_rng(2).normal(0, noise, stack.shape)
    scan = scene(detector={"offset_mm": [offset, 0]}, trajectory={"views": 60})
    assert cli.json("reconstruct", *scan, "--projections", saved(cli, stack), *AT_BALL, "-o", "v.npy")["notes"] == []


def test_negative_line_integrals_are_taken_if_the_scene_or_the_user_says_so(cli, right):
    assert density(cli, -right, "--input", "line-integral", "--allow-incomplete") == pytest.approx(-1.5, abs=0.01)
    hollow = setting("phantom.shapes", [{"density": -1, "half_axes_mm": [58, 58, 58]}])
    assert density(cli, -right, *hollow) == pytest.approx(-1.5, abs=0.01)


def test_transmission_and_counts_give_the_density(cli, backend, right):
    wanted = pytest.approx(1.5, abs=0.01)
    assert density(cli, np.exp(-MU * right), "--input", "transmission", *backend) == wanted
    assert density(cli, counts_of(right, 100), "--input", "counts", "--flat", "3e4", "--dark", 100, *backend) == wanted
    assert density(cli, counts_of(right), "--input", "counts", *setting("exposure.photons", 30000), *backend) == wanted
    in_mu = density(cli, np.exp(-MU * right), "--input", "transmission", *setting("exposure.attenuation_per_mm", 1))
    assert in_mu == pytest.approx(1.5 * MU, rel=0.01)


def test_flat_and_dark_fields_may_be_one_frame_several_or_one_for_each_view(cli, right, detector):
    dark, flat = detector
    tifffile.imwrite(cli.folder / "dark.tif", dark.astype(np.float32))
    flags = ["--input", "counts", "--dark", "dark.tif", "--flat", "flat.npy"]
    exact = volume_of(cli, *SCAN, "--projections", saved(cli, right), *AT_BALL)
    drift = np.linspace(0.5, 1.5, 180)[:, None, None]
    for frames, beam in [(flat, flat), ([0.8 * flat, 1.2 * flat], flat), (drift * flat, drift * flat)]:
        saved(cli, frames, "flat.npy")
        stack = dark + (beam - dark) * np.exp(-MU * right)
        np.testing.assert_allclose(volume_of(cli, *SCAN, "--projections", saved(cli, stack), *AT_BALL, *flags), exact,
                                   atol=1e-4)
    saved(cli, flat, "flat.npy")
    astra = (dark + (flat - dark) * np.exp(-MU * right)).transpose(1, 0, 2)
    assert density(cli, astra, *flags, "--order", "row-view-column") == pytest.approx(exact.mean(), abs=1e-4)
    assert "being read" in cli("reconstruct", *SCAN, "--projections", "p.npy", "--order", "row-view-column", *AT_BALL,
                               *flags, "-o", "flat.npy", "--force", code=2).stderr


@pytest.mark.parametrize("flat", ["30000", "flat.npy"])
def test_dead_cells_are_filled_and_counted(cli, right, flat):
    stack = with_dead_border(counts_of(right))
    stack[:, :, 130] = stack[:, 23, :] = stack[:, 10:12, 70:72] = 0
    saved(cli, 30000 * (stack[0] > 0), "flat.npy")
    report = cli.json("reconstruct", *SCAN, "--projections", saved(cli, stack), "--size", "160,160,1", "--voxel", 1,
                      "--input", "counts", "--flat", flat, "-o", "dead.npy")
    assert report["notes"] == [f"{np.count_nonzero(stack[0] == 0)} dead cells of the detector are filled from their "
                               "neighbours"]
    assert report["starved_cells"] == 0
    whole = volume_of(cli, *SCAN, "--projections", saved(cli, right), "--size", "160,160,1", "--voxel", 1)
    assert np.std(np.load(cli.folder / "dead.npy") - whole) < 0.02


def test_a_wide_dead_gap_in_the_shadow_is_refused(cli, right):
    stack = counts_of(right)
    stack[..., 120:135] = 0
    flags = ["--input", "counts", "--flat", saved(cli, 30000 * (stack[0] > 0), "flat.npy")]
    assert "gap of dead cells" in refusal_of(cli, *SCAN, "--projections", saved(cli, stack), *AT_BALL, *flags)


@pytest.mark.parametrize("flags, cause", [
    (["--input", "counts"], "counts need --flat"),
    (["--flat", 30000], "add --input counts"),
    (["--input", "transmission"], "brighter than the flat field"),
    (["--input", "counts", "--flat", 20000], "--flat"),
    (["--input", "counts", "--flat", 45000], "check --flat"),
    (["--input", "counts", "--flat", 100, "--dark", 100], "nowhere brighter than the dark field"),
    (["--input", "counts", "--flat", "nan"], "--flat must be a number"),
    (["--input", "counts", "--flat", "small.npy"], "--flat has 20 columns × 48 rows"),
    (["--input", "counts", "--flat", "absent.npy"], "absent.npy"),
])
def test_a_wrong_description_of_counts_is_refused(cli, right, flags, cause):
    saved(cli, np.ones((48, 20)), "small.npy")
    assert cause in refusal_of(cli, *SCAN, "--projections", saved(cli, counts_of(right)), *AT_BALL, *flags)


@pytest.mark.parametrize("flags", [["--input", "counts"], ["--flat", 1], ["--dark", 0], ["--dtype", "uint16"]], ids=str)
def test_flags_for_a_stack_need_one(cli, flags):
    assert "--projections" in refusal_of(cli, *scene(), *AT_BALL, *flags)


def test_starved_cells_are_counted_however_the_scan_arrives(cli, backend):
    scan = [*scene(body=1, trajectory={"views": 30}), *setting("exposure", {"photons": 1e4, "attenuation_per_mm": 0.2})]
    grid = ["--size", "2,2,50", "--voxel", 1, "-o", "v.npy", "--force", *backend]
    cli("project", *scan, "-o", "logs.npy", *backend)
    cli("project", *scan, "--quantity", "transmission", "-o", "shares.npy", *backend)
    shares = np.load(cli.folder / "shares.npy")
    starved = np.count_nonzero(shares == 0)
    assert starved > 0.2 * shares.size
    saved(cli, np.rint(1e4 * shares).astype(np.uint16))
    for flags in [[], ["--projections", "logs.npy"], ["--projections", "shares.npy", "--input", "transmission"],
                  ["--projections", "p.npy", "--input", "counts"],
                  ["--projections", "logs.npy", *setting("exposure.photons", 0)]]:
        result = cli.json("reconstruct", *scan, *grid, *flags)
        assert result["starved_cells"] == starved
        assert any(f"{starved} starved cells" in note for note in result["notes"])
    assert cli.json("reconstruct", *scan, *grid, *setting("exposure.attenuation_per_mm", 0.02))["starved_cells"] == 0
