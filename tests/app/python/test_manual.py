"""Runs each example of docs/python.md, and expects the text that follows it."""

import re

import pytest
from support import ROOT, python

SECTIONS = {
    section.partition("\n")[0]: section
    for section in re.split(r"^#+ ", (ROOT / "docs/python.md").read_text(), flags=re.MULTILINE)
    if "```python" in section
}


def test_the_training_loop_learns(has_gpu: bool) -> None:
    if not has_gpu:
        pytest.skip("no GPU")
    pytest.importorskip("torch")
    (source,) = re.findall(r"```py\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    losses = python(source + "    print(loss.item())").split()
    assert float(losses[-1]) < float(losses[0]) / 3


@pytest.mark.parametrize("title", SECTIONS)
def test_the_examples_print_what_the_manual_shows(title: str) -> None:
    section = SECTIONS[title]
    printed = ""
    for source in re.findall(r"```python\n(.*?)```", section, re.DOTALL):
        if "SLURM_ARRAY_TASK_ID" in source:
            tasks = int(re.findall(r"sbatch --array=0-(\d+)", section)[0]) + 1
            for task in range(tasks):
                printed += python(source, SLURM_ARRAY_TASK_ID=str(task), SLURM_ARRAY_TASK_COUNT=str(tasks))
        else:
            printed += python(source)
    assert [printed] == re.findall(r"```text\n(.*?)```", section, re.DOTALL)
