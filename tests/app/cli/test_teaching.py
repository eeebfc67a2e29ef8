"""check-lesson and grade."""

import csv
import json
import re
from pathlib import Path

import pytest

BUILT_IN = sorted(path.stem for path in (Path(__file__).parents[3] / "resources/lessons").glob("*.json"))
BALL = {"phantom": {"shapes": [{"density": 1, "half_axes_mm": ["{r}", "{r}", "{r}"]}]}}
STEPS = [
    {
        "title": "Chord",
        "text": "The radius is {r} mm.",
        "scene": BALL,
        "question": {"text": "?", "measure": "line-integral", "at_mm": [0, 0], "tolerance": 0.1},
    },
    {
        "title": "=Pick",
        "text": ".",
        "question": {"text": "?", "choices": [{"text": "No"}, {"text": "Yes", "right": True}]},
    },
    {
        "title": "Reach",
        "text": ".",
        "controls": [{"field": "scanner.axis_to_detector_mm", "min": 100, "max": 1500}],
        "goal": {"text": "!", "measure": "magnification", "at_least": 2, "at_most": 2.01},
    },
]


def write(cli, name, kind, **keys):
    (cli.folder / name).write_text(json.dumps({"format": f"phantomscope-{kind}", "version": 1, **keys}))
    return name


def homework(cli, steps=STEPS):
    return write(
        cli, "lesson.json", "lesson", title="Homework", vary={"r": {"min": 20, "max": 60, "step": 0.5}}, steps=steps
    )


def chord_for(cli, student):
    return cli.json("check-lesson", "lesson.json", "--student", student)["steps"][0]["value"]


def work(title, *answers, shown=False, **more):
    return {
        "title": title,
        "attempts": [{"answer": answer, "right": True} for answer in answers],
        "answer_shown": shown,
        **more,
    }


def reached(chord, distance, **scanner):
    scene = {
        "format": "phantomscope-scene",
        "version": 1,
        "scanner": {"axis_to_detector_mm": distance, **scanner},
        "phantom": {"shapes": [{"density": 1, "half_axes_mm": [round(chord / 2, 3)] * 3}]},
    }
    return work(
        "Reach", "", situation={"scene": scene, "angle_deg": 0, "cell": [0, 0], "filter": "ramp", "method": "auto"}
    )


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_built_in_lesson_passes(cli, name, searching):
    assert {step["status"] for step in cli.json("check-lesson", f"lesson:{name}")["steps"]} == {"ok"}


def test_a_name_always_gets_the_same_numbers(cli):
    homework(cli)
    chords = [step["value"] for step in cli.json("check-lesson", "lesson.json")["steps"] if step["step"] == 1]
    assert (
        chords[0] == pytest.approx(40) and len(set(chords)) > 5 and all(40 - 1e-9 < chord < 120.1 for chord in chords)
    )
    # Reports that were handed in rest on this draw, so it must never change.
    assert chord_for(cli, "Ada Byron") == chord_for(cli, " ada   BYRON") == pytest.approx(71)


def test_what_only_a_student_would_find_is_a_fault(cli):
    far = {**STEPS[2], "title": "Far", "goal": {"text": "!", "measure": "magnification", "at_least": 3}}
    edited = {**far, "title": "Edited", "panes": ["scanner"]}
    met = {**STEPS[2], "title": "Met", "goal": {"text": "!", "measure": "magnification", "at_least": 1}}
    behind = {**STEPS[2], "title": "Behind", "goal": {**far["goal"], "point_mm": [2000, 0, 0]}}
    homework(cli, [*STEPS, far, met, behind, edited])
    check = json.loads(cli("check-lesson", "lesson.json", "--student", "A", "--json", code=1).stdout)
    assert [step["status"] for step in check["steps"]] == ["ok", "ok", "ok", "fault", "doubt", "fault", "doubt"]
    assert re.search(r"axis_to_detector_mm = 10(0\d|10)\b", check["steps"][2]["message"])
    assert check["steps"][3]["value"] == pytest.approx(2.5)
    assert "not in front of the source" in check["steps"][5]["message"]
    assert "line-integrals" in cli("check-lesson", "lesson:nine", code=2).stderr


def test_marks_are_worked_out_again_and_names_stay_text(cli):
    homework(cli)
    names = ["Zoë Ng", '=1+1,"x"', "007"]
    own, other, third = (chord_for(cli, name) for name in names)
    assert own != other
    works = [
        [work("Chord", "1", f"{own:.1f} mm".replace(".", ",")), work("=Pick", "Yes"), reached(own, 1005)],
        [work("Chord", f"{own:.1f}"), work("=Pick", "No"), reached(other, 900)],
        [work("Chord", f"{third:.1f}", shown=True), reached(third, 500, source_to_axis_mm=500)],
    ]
    files = [
        write(cli, f"{place}.json", "report", lesson="Homework", student=names[place], steps=works[place])
        for place in range(3)
    ]
    cli("grade", "lesson.json", *files, "-o", "marks.csv")
    with open(cli.folder / "marks.csv", encoding="utf-8-sig", newline="") as table:
        head, *rows = csv.reader(table)
    assert head == [
        "student",
        "marks",
        "out_of",
        "at_first_try",
        "attempts",
        "Chord",
        "'=Pick",
        "Reach",
        "remarks",
        "file",
    ]
    assert [row[:8] for row in rows] == [
        ["Zoë Ng", "3", "3", "2", "4", "1", "1", "1"],
        ['\'=1+1,"x"', "0", "3", "0", "3", "0", "0", "0"],
        ["'007", "1", "3", "1", "2", "0", "0", "1"],
    ]
    assert rows[0][8] == "" and rows[1][8].count("wrong, though the report says right") == 3
    assert "the answer was shown" in rows[2][8] and "beyond the step's controls" in rows[2][8]
    assert "--force" in cli("grade", "lesson.json", *files, "-o", "marks.csv", code=2).stderr


def test_one_bad_report_costs_no_other_its_mark(cli):
    homework(cli)
    good = write(cli, "good.json", "report", lesson="Homework", student="A", steps=[work("=Pick", "Yes")])
    other = write(cli, "other.json", "report", lesson="Motion", student="B", steps=[])
    (cli.folder / "a.pdf").write_bytes(b"%PDF-1.4\n\xff")
    rows = json.loads(cli("grade", "lesson.json", other, "a.pdf", "lost.json", good, good, "--json", code=1).stdout)[
        "students"
    ]
    assert [row["marks"] for row in rows] == [None, None, None, 1, 1]
    for row, cause in zip(rows, ['on "Motion"', "it is the PDF", "cannot open", "", "an earlier report"], strict=True):
        assert cause in "".join(row["remarks"])
