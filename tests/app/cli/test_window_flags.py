"""The window's own command line."""
import os
import subprocess

import numpy as np
import pytest
from PIL import Image

from conftest import PROGRAM, ROOT

WINDOW = PROGRAM.with_name("phantomscope")
pytestmark = pytest.mark.skipif(not WINDOW.exists(), reason="built without the window")
needs_display = pytest.mark.skipif(not os.environ.get("DISPLAY"), reason="no display")


@pytest.fixture
def window(tmp_path):
    def run(*args, code=0, **variables):
        environment = {**os.environ, "XDG_CONFIG_HOME": str(tmp_path / "settings"), **variables}
        result = subprocess.run([WINDOW, *args], cwd=tmp_path, env=environment, capture_output=True, text=True,
                                timeout=120)
        assert result.returncode == code, result.stderr
        return result

    return run


@needs_display
def test_a_screenshot_shows_the_scene_at_the_angle(window, tmp_path):
    def bright_share(angle):
        assert window("preset:triple-helix", "--backend", "cpu", "--angle", angle, "--workspace", "design",
                      "--screenshot", "a.png").stdout == "cpu\n"
        grey = np.asarray(Image.open(tmp_path / "a.png").convert("L"))
        height, width = grey.shape
        return np.mean(grey[height * 28 // 100:height * 36 // 100, width * 42 // 100:width // 2] > 60)

    assert bright_share("120") > 0.95
    assert bright_share("0") < 0.05


@needs_display
def test_it_opens_another_tools_phantom_in_the_check_workspace(window, tmp_path):
    (tmp_path / "ball.pha").write_text("{ [Sphere: r=3] rho=1 }")
    result = window("ball.pha", "--backend", "cpu", "--workspace", "check", "--screenshot", "a.png")
    assert "10 mm per unit" in result.stderr
    # Design would show the black detector here.
    assert np.mean(np.asarray(Image.open(tmp_path / "a.png").convert("L")) < 10) < 0.01


@needs_display
def test_it_opens_a_lesson_file_and_names_the_fault_of_a_broken_one(window, tmp_path):
    text = (ROOT / "resources/lessons/backprojection.json").read_text()
    (tmp_path / "mine.json").write_text(text)
    window("mine.json", "--backend", "cpu", "--screenshot", "lesson.png")
    window("--workspace", "learn", "--backend", "cpu", "--screenshot", "list.png")
    lesson, listed = (np.asarray(Image.open(tmp_path / name).convert("L")) for name in ["lesson.png", "list.png"])
    assert np.mean(lesson != listed) > 0.2
    (tmp_path / "mine.json").write_text(text.replace('"version": 1,', '"version": 1'))
    assert '"mine.json": line 4' in window("mine.json", code=2).stderr


def test_it_refuses_a_stack_for_a_scene_and_flags_that_a_lesson_would_ignore(window, tmp_path):
    np.save(tmp_path / "mine.npy", np.zeros((1, 2, 2)))
    assert "stack of projections" in window("mine.npy", code=2).stderr
    for flag in [("--angle", "30"), ("--workspace", "check")]:
        assert "a lesson sets its own" in window(ROOT / "resources/lessons/helix.json", *flag, code=2).stderr


@needs_display
def test_a_german_locale_and_path_change_nothing_in_the_picture(window, cli, german, tmp_path):
    (tmp_path / "Meine Prüfkörper").mkdir()
    base = "Meine Prüfkörper/Schädel 日本"
    cli("convert", "preset:head", "-o", f"{base}.csv")

    def detector(**variables):
        window(f"{base}.csv", "--backend", "cpu", "--angle", "12.5", "--screenshot", f"{base}.png", **variables)
        grey = np.asarray(Image.open(tmp_path / f"{base}.png").convert("L"))
        height, width = grey.shape
        return grey[height * 25 // 100:height * 45 // 100, width * 38 // 100:width // 2]

    english = detector(LC_ALL="C.UTF-8")
    assert english.std() > 5
    assert np.array_equal(detector(LOCPATH=german["LOCPATH"], LC_ALL=german["LC_ALL"]), english)


@pytest.mark.parametrize("args, cause", [
    (["missing.json"], "No such file"),
    (["preset:triple-helix", "--angle", "900"], "outside the helix"),
    ([ROOT / "tests/data/exchange-cases/forbild-union.pha"], "use File → Open or Import…"),
    (["--workspace", "teach"], "design,check,learn"),
    (["--screenshot", "a.gif"], "must end in .png"),
    (["--screenshot", "no/a.png"], "no folder"),
])
def test_bad_flags_exit_2(window, args, cause):
    assert cause in window(*args, code=2).stderr


@needs_display
def test_without_opengl_3_3_it_says_what_to_do(window):
    assert "install the graphics driver" in window(code=3, MESA_GL_VERSION_OVERRIDE="2.1").stderr
    assert "xvfb-run" in window(code=3, QT_QPA_PLATFORM="offscreen").stderr


def test_a_missing_gpu_or_display_exits_3(window):
    assert "--backend cpu" in window("--backend", "cuda", code=3, CUDA_VISIBLE_DEVICES="").stderr
    assert "cannot open a window" in window(code=3, DISPLAY="", QT_QPA_PLATFORM="xcb").stderr
