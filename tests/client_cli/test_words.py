import re
from pathlib import Path
from typing import get_args

import pytest

from client_cli.link import Reason
from client_cli.table.input_lines import MOVES
from client_cli.table.table_commands import COMMANDS
from client_cli.words import Words, fold, local_language
from protocol.actions import Action
from protocol.parsing import variants
from protocol.words import LANGUAGES, phrases

ROOT = Path(__file__).parents[2]
ENGLISH = phrases("en")


def fields(phrase):
    return set(re.findall(r"\{(\w+)\}", phrase))


def test_italian_has_every_phrase_with_the_same_fields():
    assert {key: fields(text) for key, text in phrases("it").items()} == {
        key: fields(text) for key, text in ENGLISH.items()
    }


def test_every_phrase_that_the_code_names_exists():
    sections = "|".join({key.partition(".")[0] for key in ENGLISH})
    files = [*ROOT.glob("client_cli/**/*.py"), *ROOT.glob("ladri/**/*.py")]
    source = "".join(path.read_text("utf-8") for path in files)
    named = set(re.findall(rf'"((?:{sections})\.(?!db"|json")\w+)"', source))
    named |= {f"link.{reason}" for reason in get_args(Reason) if reason != "old_server"}
    named |= {f"{part}.{name}" for name in COMMANDS for part in ("verb", "usage", "purpose")}
    named |= {f"verb.{kind}" for kind in variants(Action)}
    assert len(named) > 200
    assert named <= set(ENGLISH)
    assert set(MOVES) == set(variants(Action))


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_two_commands_share_a_word_and_no_two_colours_a_letter(language):
    verbs = [fold(text) for key, text in phrases(language).items() if key.startswith("verb.")]
    letters = [text[0] for key, text in phrases(language).items() if key.startswith("colour.")]
    assert len(set(verbs)) == len(verbs)
    assert len(set(letters)) == len(letters)


@pytest.mark.parametrize(
    ("environment", "language"),
    [
        ({"LANG": "it_IT.UTF-8"}, "it"),
        ({"LANG": "it_CH", "LC_ALL": "C"}, "en"),
        ({"LANG": "en_GB", "LC_MESSAGES": "it_IT"}, "it"),
        ({"LANGUAGE": "fr:it:en", "LANG": "fr_FR"}, "it"),
        ({"LANG": "de_DE"}, "en"),
    ],
)
def test_the_language_follows_the_locale(environment, language, monkeypatch):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, environment.get(name, ""))
    assert local_language() == language


def test_a_strangers_text_is_neither_markup_nor_an_escape_code():
    said = Words("en")("company.chat", name="{text}`", text="[red]\x1b[2J\n\u202e")
    assert said.plain == "<{text}`> [red]?[2J??"
    assert not said.spans


@pytest.mark.parametrize(
    ("seconds", "said"),
    [(0, "0 seconds"), (5400, "1 hour and 30 minutes"), (3 * 86_400 + 59, "3 days")],
)
def test_a_time_is_told_in_its_two_largest_units(seconds, said):
    assert Words("en").time(seconds).plain == said


def test_italian_puts_no_bare_a_before_a_name_which_might_need_ad():
    assert not [text for text in phrases("it").values() if re.search(r"\b[aA] \{name\}", text)]
