"""Checking a lesson, and marking the reports on it."""

import json
import os
from collections.abc import Iterable, Sequence
from typing import Literal, TypedDict, cast

from . import _core, _keywords
from ._types import Path


class CheckedStep(TypedDict):
    """One step, with the numbers of one student."""

    step: int
    title: str
    student: str
    status: Literal["ok", "doubt", "fault"]
    value: float | None
    message: str


class LessonCheck(TypedDict):
    """The report of `check_lesson`."""

    lesson: str
    passed: bool
    steps: list[CheckedStep]


class StudentMarks(TypedDict):
    """The numbers are None for a report that could not be marked."""

    student: str
    file: str
    marks: int | None
    at_first_try: int | None
    attempts: int | None
    steps: list[int]
    remarks: list[str]


class Marks(TypedDict):
    """The report of `grade`."""

    lesson: str
    steps: list[str]
    students: list[StudentMarks]
    all_marked: bool


def check_lesson(lesson: Path, *, students: Sequence[str] = ()) -> LessonCheck:
    """Computes each answer of a lesson file, or of "lesson:NAME", and tries to reach each goal."""
    text = _core.check_lesson(_keywords.path("lesson", lesson), _keywords.names("students", students))
    return cast(LessonCheck, json.loads(text))


def grade(lesson: Path, reports: Path | Iterable[Path], *, output: Path | None = None, force: bool = False) -> Marks:
    """Works out the answers in students' JSON reports again. `output` gets the marks as CSV."""
    keywords: dict[str, object] = {"force": _keywords.flag("force", force)}
    if output is not None:
        keywords["output"] = _keywords.path("output", output)
    several = [reports] if isinstance(reports, str | os.PathLike) else reports
    files = [_keywords.path("each of reports", report) for report in several]
    return cast(Marks, json.loads(_core.grade(keywords, _keywords.path("lesson", lesson), files)))
