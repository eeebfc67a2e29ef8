"""What a spectrum, the detector's response and motion do to projections and volumes."""

import json

import numpy as np
import pytest

from physics_support import TUBE, chords, per_mm, rod, run, slab, water_thickness, write

TABLE = [[25, 300], [33, 900], [34, 1000], [50, 2500], [80, 1200], [110, 200]]
ENERGIES, PHOTONS = np.array(TABLE, float).T
SLICE = ["--size", "101,101,1", "--voxel", 2, "--unit", "hu"]


@pytest.mark.parametrize("precision, bound", [("single", 2e-4), ("double", 1e-9)])
@pytest.mark.parametrize("response, overlap", [("integrating", "replace"), ("counting", "add")])
def test_a_cell_is_the_definition(cli, backend, precision, bound, response, overlap):
    exposure = {
        "spectrum": {"type": "table", "table": TABLE},
        "response": response,
        "energy_window_kev": [30, 100],
        "absorber": {"material": "CsI", "thickness_mm": 0.3},
    }
    mixture = {"name": "Contrast", "density": 1.2, "mass_fractions": {"WATER": 0.8, "I": 0.2}}
    shapes = [rod("water", 90), rod("bone", 20, 0, 30), rod("contrast", 7, 40, -25)]
    write(cli, shapes, exposure, overlap=overlap, materials=[mixture], subsamples=3, views=1)
    water, bone, iodine, absorber = (per_mm(cli, name, ENERGIES) for name in ["water", "bone", "I", "CsI"])
    weights = PHOTONS * -np.expm1(-absorber * 4.51 * 0.3) * ((ENERGIES >= 30) & (ENERGIES <= 100))
    weights *= ENERGIES if response == "integrating" else 1
    weights /= weights.sum()
    places = (np.arange(64 * 3) + 0.5) * 4 / 3 - 128
    body, in_bone, in_contrast = chords(90, 0, places), chords(20, 30, places), chords(7, -25, places)
    body -= (in_bone + in_contrast) * (overlap == "replace")
    exponents = (
        np.outer(body, water) + np.outer(1.85 * in_bone, bone) + np.outer(1.2 * in_contrast, 0.8 * water + 0.2 * iodine)
    )
    transmission = (np.exp(-exponents) @ weights).reshape(64, 3).mean(1)

    flags = [*backend, "--precision", precision]
    assert run(cli, "project", *flags, "--quantity", "transmission")[0, 0] == pytest.approx(
        transmission, rel=10 * bound
    )
    corrected = water_thickness(transmission, weights, water)
    assert np.abs(run(cli, "project", *flags)[0, 0] - corrected).max() < bound * corrected.max()
    raw = -np.log(transmission) / (weights @ water)
    ours = run(cli, "project", *flags, "--set", "exposure.water_correction=false")[0, 0]
    assert np.abs(ours - raw).max() < bound * raw.max()


def test_the_focal_spot_gives_a_mean_of_intensities(cli, backend):
    shapes = [rod("titanium", 9, 20, 3)]
    write(cli, shapes, beam="cone", cell=1, views=1, scanner={"focal_spot_mm": [30, 0]})
    ours = run(cli, "project", *backend, "--quantity", "transmission")
    poses = [
        {"source_mm": [1000, y, 0], "detector_center_mm": [-230, 0, 0], "right": [0, 1, 0], "up": [0, 0, 1]}
        for y in (-10, 0, 10)
    ]
    write(cli, shapes, beam="cone", cell=1, scanner={"trajectory": {"poses": poses}})
    assert ours[0] == pytest.approx(run(cli, "project", *backend, "--quantity", "transmission").mean(0), abs=1e-6)


def test_water_cups_until_it_is_corrected(cli, backend):
    write(cli, [rod("water", 90)], columns=200, cell=1, views=180)
    raw = run(cli, "reconstruct", *backend, *SLICE, "--set", "exposure.water_correction=false")[0, 50]
    assert raw[90] - raw[50] > 25
    assert np.abs(run(cli, "reconstruct", *backend, *SLICE)[0, 50, 10:91]).max() < 2


def test_a_dark_streak_joins_two_bones(cli, backend):
    write(cli, [rod("water", 90), rod("bone", 14, -45), rod("bone", 14, 45)], columns=200, cell=1, views=360)
    hardened = run(cli, "reconstruct", *backend, *SLICE)[0]
    assert hardened[48:53, 45:56].mean() < hardened[20:30, 45:56].mean() - 30
    plain = run(cli, "reconstruct", *backend, *SLICE, "--set", "exposure.spectrum.type=monochromatic")[0]
    assert abs(plain[48:53, 45:56].mean()) < 2


def test_iodine_attenuates_more_above_its_k_edge_and_water_less(cli, backend):
    def attenuations(window):
        shapes = [
            {**slab("water", 20), "half_axes_mm": [10, 2, 9], "center_mm": [0, -2, 0]},
            {**slab("iodine", 20, density=0.02), "half_axes_mm": [10, 2, 9], "center_mm": [0, 2, 0]},
        ]
        write(cli, shapes, {"spectrum": TUBE, "response": "counting", "energy_window_kev": window}, columns=2)
        return -np.log(run(cli, "project", *backend, "--quantity", "transmission")[0, 0])

    water, iodine = attenuations([33.2, 37]) / attenuations([29, 33.1])
    assert 0.8 < water < 0.95
    assert 3.5 < iodine < 4.5


@pytest.mark.parametrize("response", ["integrating", "counting"])
@pytest.mark.parametrize("material, thickness", [("air", 1), ("water", 150), ("iodine", 0.3), ("gold", 0.3)])
def test_the_noise_has_the_mean_and_variance_of_the_photons(cli, backend, response, material, thickness):
    exposure = {
        "spectrum": {"type": "table", "table": TABLE},
        "response": response,
        "photons": 2000,
        "electronic_noise": 3,
    }
    write(cli, [slab(material, thickness)], exposure, columns=500, rows=400, cell=1, subsamples=1, views=1)
    density = cli.json("materials", material)["materials"][0]["density"]
    counts = 2000 * PHOTONS / PHOTONS.sum() * np.exp(-per_mm(cli, material, ENERGIES) * density * thickness)
    signals = ENERGIES / np.average(ENERGIES, weights=PHOTONS) if response == "integrating" else np.ones(6)
    readings = 2000 * run(cli, "project", *backend, "--quantity", "transmission")
    assert readings.mean() == pytest.approx(counts @ signals, rel=2e-3)
    assert readings.var() == pytest.approx(counts @ signals**2 + 9, rel=0.015)


@pytest.mark.parametrize("exposure", [{}, {"spectrum": TUBE}])
def test_a_moving_shape_stands_in_each_view_where_its_swing_puts_it(cli, backend, exposure):
    motion = {"shift_mm": [3, -20, 0], "swell": [0.2, -0.3, 0], "cycles": 1.5, "phase_deg": 20}
    write(cli, [rod("water", 90), rod("bone", 20, 10, 5, motion=motion)], exposure, views=7)
    stack = run(cli, "project", *backend)
    grid = ["--size", "40,40,1", "--voxel", 3, *backend]
    at_rest, in_view = run(cli, "voxelize", *grid), run(cli, "voxelize", *grid, "--views", 3)
    assert "names 2" in cli("voxelize", "scene.json", "--views", "1:3", "-o", "b.npy", code=2).stderr
    for swing, volume in [(0, at_rest), (np.sin(2 * np.pi * 1.5 * 3 / 7 + np.radians(20)), in_view)]:
        still = {
            **rod("bone", 20, 10 + 3 * swing, 5 - 20 * swing),
            "half_axes_mm": [20 + 4 * swing, 20 - 6 * swing, 50],
        }
        write(cli, [rod("water", 90), still], exposure, views=7)
        assert run(cli, "voxelize", *grid) == pytest.approx(volume)
    assert run(cli, "project", *backend)[3] == pytest.approx(stack[3], abs=0.03)


def test_volumes_come_in_each_unit(cli, backend):
    write(
        cli, [rod("water", 90), rod("teflon", 20), rod("water", 9, 50, density="350 HU")], columns=100, cell=2, views=90
    )
    beam = cli.json("spectrum", "scene.json")
    energies, _, weights = np.array(beam["table"]).T
    ptfe = cli.json("materials", "ptfe", "--scene", "scene.json")["materials"][0]
    grid = ["--size", "5,1,1", "--voxel", 50, *backend]
    assert run(cli, "voxelize", *grid, "--unit", "hu")[0, 0] == pytest.approx([-1000, 0, ptfe["hu"], 350, -1000])
    assert run(cli, "voxelize", *grid, "--unit", "per-mm")[0, 0, 2] == pytest.approx(ptfe["per_mm"])
    assert beam["detected_mean_kev"] == pytest.approx(energies @ weights)
    assert beam["detected_mean_kev"] + 5 < beam["reference_kev"] < 80
    density = run(cli, "reconstruct", *grid)
    assert run(cli, "reconstruct", *grid, "--unit", "per-mm") == pytest.approx(density * beam["water_per_mm"])
    without = ["--set", 'exposure={"attenuation_per_mm": 0.03}']
    assert run(cli, "voxelize", *grid, *without, "--unit", "per-mm")[0, 0, 2] == pytest.approx(2.2 * 0.03)


def test_counts_reconstruct_through_the_water_correction(cli):
    write(cli, [rod("water", 90), rod("bone", 14, 45)], columns=100, cell=2, views=90)
    np.save(cli.folder / "counts.npy", (5e4 * run(cli, "project", "--quantity", "transmission")).astype("f4"))
    from_counts = run(cli, "reconstruct", *SLICE, "--projections", "counts.npy", "--input", "counts", "--flat", 5e4)
    assert from_counts == pytest.approx(run(cli, "reconstruct", *SLICE), abs=0.1)


def test_without_a_spectrum_materials_change_nothing(cli):
    write(cli, [rod("water", 90), rod("gold", 14, density=2)], {"response": "counting", "water_correction": False})
    with_materials = run(cli, "project")
    write(
        cli,
        [
            {key: value for key, value in rod("", radius, density=density).items() if key != "material"}
            for radius, density in [(90, 1), (14, 2)]
        ],
        {},
        overlap="replace",
    )
    np.testing.assert_array_equal(with_materials, run(cli, "project"))
    cli("convert", "scene.json", "-o", "saved.json")
    for key in ["material", "motion", "spectrum", "absorber", "response", "window", "correction"]:
        assert key not in (cli.folder / "saved.json").read_text()


def test_set_reaches_what_a_file_leaves_out(cli):
    write(cli, [rod("water", 90), rod("water", 9), rod("water", 9, density=0.5)])
    cli(
        "convert",
        "scene.json",
        "-o",
        "saved.json",
        *(
            f"--set={one}"
            for one in [
                "exposure.spectrum.filters.0.thickness_mm=6",
                "exposure.energy_window_kev.1=90",
                "scanner.beam=cone",
                "scanner.focal_spot_mm.0=1",
                "phantom.shapes.1.material=bone",
                "phantom.shapes.2.material=bone",
                "phantom.shapes.1.motion.shift_mm.2=4",
                "phantom.shapes.0.density=-100 HU",
            ]
        ),
    )
    scene = json.loads((cli.folder / "saved.json").read_text())
    assert scene["exposure"]["spectrum"] == {"type": "tube", "filters": [{"material": "Al", "thickness_mm": 6}]}
    assert scene["exposure"]["energy_window_kev"] == [0, 90]
    assert [shape["density"] for shape in scene["phantom"]["shapes"]] == [0.9, 1.85, 0.5]
    assert scene["phantom"]["shapes"][1]["motion"] == {"shift_mm": [0, 0, 4]}


def test_an_export_says_what_it_cannot_hold(cli):
    for ending in ["pha", "tex"]:
        notes = cli("convert", "preset:thorax", "-o", f"thorax.{ending}").stderr
        assert "cannot hold materials" in notes and "cannot hold motion" in notes
    assert "cannot hold" not in cli("convert", "preset:head", "-o", "head.csv").stderr


MANY = [rod(f"C{count}H", 5, density=1) for count in range(1, 34)]
LOOP = [{"name": "a", "mass_fractions": {"b": 1}}, {"name": "b", "mass_fractions": {"a": 1}}]


@pytest.mark.parametrize(
    "shapes, exposure, phantom, words",
    [
        ([rod("titanum", 5)], None, {}, ["phantom.shapes.0.material", '"titanium"']),
        ([rod("caco3", 5)], None, {}, ["chemistry's case"]),
        ([rod("C2H4", 5)], None, {}, ["phantom.shapes.0.density", "no usual density"]),
        (MANY, None, {}, ["32 materials"]),
        ([], None, {"materials": LOOP}, ["made of itself"]),
        ([], None, {"materials": [{"name": "a", "mass_fractions": {"water": 99, "I": 1}}]}, ["sum to 100"]),
        ([], None, {"materials": [{"name": "a", "mass_fractions": {"water": 1.5, "I": -0.5}}]}, ["mass_fractions.I"]),
        ([], {"spectrum": {"type": "table"}}, {}, ["spectrum is empty"]),
        ([], {"spectrum": {"type": "table", "table": [[50, 0]]}}, {}, ["spectrum is empty"]),
        ([], {"spectrum": {"type": "table", "table": [[50, -1]]}}, {}, ["table", "negative"]),
        ([], {"spectrum": {"type": "table", "table": [[900, 1]]}}, {}, ["table.0", "800 keV"]),
        ([], {"spectrum": {**TUBE, "tube_kv": 200}}, {}, ["tube_kv", "160"]),
        ([], {"spectrum": {**TUBE, "filters": [{"material": "Pb", "thickness_mm": 1000}]}}, {}, ["no photons through"]),
        (
            [],
            {"spectrum": {**TUBE, "filters": [{"material": "Al", "thickness_mm": -1}]}},
            {},
            ["filters.0.thickness_mm"],
        ),
        ([], {"spectrum": {**TUBE, "filters": [{"material": "H2O", "thickness_mm": 1}]}}, {}, ["no usual density"]),
        ([], {"spectrum": TUBE, "absorber": {"thickness_mm": -1}}, {}, ["absorber.thickness_mm"]),
        ([], {"spectrum": TUBE, "energy_window_kev": [130, 200]}, {}, ["window", "holds no photons"]),
        ([], {"spectrum": TUBE, "energy_window_kev": [80, 40]}, {}, ["window", "holds no photons"]),
        ([rod("water", 5, motion={"swell": [1, 0, 0]})], None, {}, ["motion.swell"]),
        (
            [rod("water", 50), rod("bone", 5, density=-0.5, name="Hole")],
            None,
            {"overlap": "add"},
            ['"Hole"', "cortical-bone"],
        ),
    ],
)
def test_bad_physics_gets_its_cause(cli, shapes, exposure, phantom, words):
    write(cli, shapes, exposure, **phantom)
    message = cli("project", "scene.json", "-o", "a.npy", code=2).stderr
    assert all(word in message for word in words), message
    assert cli.files() == ["scene.json"]


@pytest.mark.parametrize(
    "spectrum",
    [
        {**TUBE, "tube_kv": 20, "filters": []},
        {"type": "monochromatic", "energy_kev": 1},
        {"type": "monochromatic", "energy_kev": 800},
        {"type": "table", "table": [[1, 1e308], [2, 1e308], [800, 1e30]]},
    ],
)
def test_no_extreme_gives_nan(cli, backend, spectrum):
    # The first shape's rim is left negative, which no centre shows.
    shapes = [rod("gold", 30, density=-19, y=20), rod("gold", 30), rod("lead", 9, y=-70, density=1e7)]
    for photons in [0, 100]:
        write(
            cli,
            shapes,
            {"spectrum": spectrum, "photons": photons},
            overlap="add",
            beam="cone",
            scanner={"focal_spot_mm": [1, 0]},
        )
        assert np.isfinite(run(cli, "project", *backend)).all()


def test_materials_are_listed_and_found(cli, german):
    names = [material["name"] for material in cli.json("materials")["materials"]]
    assert {
        "air",
        "water",
        "soft-tissue",
        "adipose",
        "muscle",
        "brain",
        "blood",
        "lung",
        "cortical-bone",
        "pmma",
        "ptfe",
        "delrin",
        "polystyrene",
        "ldpe",
        "pmp",
        "aluminium",
        "titanium",
        "steel",
        "copper",
        "iodine",
        "gold",
    } <= set(names)
    found = cli.json(
        "materials", "Acrylic", "TEFLON", "aluminum", "bone", "lung", "water, liquid", "Co", "CO", "Fe0.5O", env=german
    )["materials"]
    assert [one["name"] for one in found[:6]] == ["pmma", "ptfe", "aluminium", "cortical-bone", "lung", "Water, Liquid"]
    assert (found[4]["density"], found[5]["hu"]) == (0.26, 0)
    assert [sorted(one["mass_fractions"]) for one in found[6:]] == [["Co"], ["C", "O"], ["Fe", "O"]]
    assert "Bone, Compact (ICRU)" in cli("materials", "--search", "bone").stdout
    assert len(cli.json("materials", "--all")["materials"]) > 300
