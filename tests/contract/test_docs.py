"""The manual's code runs as printed."""

import json
import re

import pytest
from support.docs import blocks, shell
from support.languages import EXAMPLES, python
from support.programs import ROOT


def replies(text):
    """The JSON objects in a text, with the values that vary blanked out."""
    text = re.sub(r'("(?:match_id|resume_key|fingerprint)": )"\w+"', r'\1"..."', text)
    return json.loads("[" + text.replace("}\n{", "},{") + "]")


def test_the_grpcurl_exchange_gets_the_printed_replies(address):
    [command], [printed] = blocks("protocol.md", "sh"), blocks("protocol.md", "json")
    assert replies(shell(command, ROOT, ARENA_SERVER=address)) == replies(printed)


@pytest.fixture(scope="module")
def snippets():
    names = ["agent", "leaderboard", "gymnasium", "export"]
    return dict(zip(names, blocks("writing-an-agent.md", "python"), strict=True))


def test_the_printed_agent_is_the_tested_example_and_is_short(snippets):
    assert (EXAMPLES / "linear_agent.py").read_text().endswith(snippets["agent"])
    assert len(snippets["agent"].splitlines()) <= 15


def test_the_leaderboard_snippet_shows_its_entry(snippets, address):
    assert re.search(r"1 +dice +5 +0\.[45]", python(address, "-c", snippets["leaderboard"]).stdout)


def test_the_gymnasium_snippet_prints_the_regret_of_random_play(snippets, address):
    assert 0.3 < float(python(address, "-c", snippets["gymnasium"]).stdout) < 4


def test_the_export_snippet_estimates_the_value_of_a_fixed_action(snippets, address):
    estimate = float(python(address, "-c", snippets["export"]).stdout)
    assert estimate == pytest.approx(0.25, abs=0.04)
