"""The docs' examples run, and print what their comments say."""

import re

import pytest

from dashboard.visitor.lessons import read_lesson

from .browser.harness import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.S)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_python_examples(page, capsys):
    code = "\n".join(blocks(page, "python"))
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^ *print\(.*  # (.*)$", code, re.M)


def test_the_lesson_example(tmp_path):
    (example,) = blocks(ROOT / "docs" / "teaching.md", "toml")
    (path := tmp_path / "week3.toml").write_text(example, "utf-8")
    assert [step.page for step in read_lesson(path).steps] == ["tails", "tails", "laws", "laws"]


def test_relative_links_lead_somewhere():
    targets = [
        page.parent / link for page in PAGES for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    ]
    assert targets
    assert [target for target in targets if not target.exists()] == []


def test_ci_runs_the_readmes_test_command():
    assert blocks(ROOT / "README.md", "sh")[1] in (ROOT / ".ci" / "run").read_text()
