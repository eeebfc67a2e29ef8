"""What a notebook shows."""

import base64
import inspect
import io
import re
from typing import Any

import phantomscope as ps
import pytest
from support import report_of


def test_presets_are_those_of_the_command() -> None:
    assert ps.presets() == report_of("presets")["presets"]


def test_signatures_and_docstrings_name_every_keyword() -> None:
    parameters = inspect.signature(ps.reconstruct).parameters
    assert {"method", "set", "backend", "order"} <= set(parameters)
    assert "keywords" not in parameters
    assert parameters["backend"].default == "auto"
    assert "\nthreads: " in (ps.project.__doc__ or "")


def test_a_scene_is_a_dict_with_a_summary_and_a_picture(scene: Any) -> None:
    scene["phantom"]["name"] = "<b>Mine</b>"
    assert issubclass(type(scene), dict)
    summary = scene._repr_html_()
    assert "&lt;b&gt;Mine" in summary and "24 views" in summary
    png = base64.b64decode(re.findall(r'base64,([^"]+)', summary)[0])
    picture = pytest.importorskip("PIL.Image").open(io.BytesIO(png))
    assert (picture.size, picture.getextrema()) == ((61, 47), (0, 255))
    scene["scanner"]["beam"] = "bent"
    assert scene._repr_html_() is None


def test_a_report_is_a_dict_with_a_summary(scene: ps.Scene) -> None:
    report: Any = ps.compare(scene, 2 * ps.project(scene, views=0), views=0)
    assert issubclass(type(report), dict)
    assert all(words in report._repr_html_() for words in ["Failed", "value-scale", "<svg"])
