"""Runs the Python examples of the README and the manual, page by page in an empty folder."""

import re
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]
PAGES = [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md"))]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("page", [*filter(examples, PAGES)], ids=lambda page: page.name)
def test_the_examples_of_a_page_run(page, capsys):
    names = {}
    for example in examples(page):
        exec(compile(example, str(page), "exec"), names)  # noqa: S102
    assert capsys.readouterr().out


def test_the_manual_has_examples():
    assert len(examples(REPOSITORY / "docs/python.md")) >= 4
