"""The manual's links lead somewhere, and its commands work as printed."""

import re

import pytest
from support.docs import blocks, shell
from support.programs import BUILD, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_lists_every_page():
    listed = re.findall(r"^\| \[.*\]\((docs/.*\.md)\)", PAGES[0].read_text(), re.MULTILINE)
    assert sorted(ROOT / path for path in listed) == PAGES[1:]


def test_the_readmes_next_steps_work(tmp_path):
    (tmp_path / "build").symlink_to(BUILD)
    [script] = [block for block in blocks("../README.md", "sh") if "homework" in block]
    assert "EG eps=0.03" in shell(script, tmp_path)
    assert (tmp_path / "homework/running_avg_EG.png").exists()
    assert (tmp_path / "textbook/figure_2_2.png").exists()


def test_the_command_lines_examples_work(tmp_path):
    for script in blocks("command-line.md", "sh"):
        shell(script, tmp_path)
    assert "UCB c=2" in (tmp_path / "sweep/results.md").read_text()
