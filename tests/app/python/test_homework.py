"""check_lesson and grade."""

import json
from pathlib import Path

import phantomscope as ps
import pytest


def test_a_lesson_is_checked_and_a_report_marked(tmp_path: Path) -> None:
    check = ps.check_lesson("lesson:line-integrals")
    assert check["passed"] and check["steps"][0]["value"] == pytest.approx(100)
    steps = [{"title": "One ray", "attempts": [{"answer": "10 cm", "right": True}], "answer_shown": False}]
    report = {"format": "phantomscope-report", "version": 1, "lesson": check["lesson"], "student": "A", "steps": steps}
    (tmp_path / "a.json").write_text(json.dumps(report))
    marks = ps.grade("lesson:line-integrals", tmp_path.glob("*.json"), output=tmp_path / "marks.csv")
    assert marks["students"][0]["steps"] == [1, 0, 0, 0]
    assert "A,1,4,1,1,1,0,0,0" in (tmp_path / "marks.csv").read_text()
    with pytest.raises(ValueError, match="force"):
        ps.grade("lesson:line-integrals", tmp_path / "a.json", output=tmp_path / "marks.csv")
