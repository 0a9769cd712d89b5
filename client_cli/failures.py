"""One helpful line for each thing that can go wrong."""

import traceback
from pathlib import Path

from rich.text import Text

from client_cli.link import ConnectionFailed
from client_cli.stored import Unreadable
from client_cli.words import Words, inert
from protocol.errors import Refused
from protocol.server_messages import Error


class UserError(Exception):
    """What was asked for cannot be done. `text` says what is wrong, and what is possible."""

    def __init__(self, text: Text) -> None:
        super().__init__(text.plain)
        self.text = text


def explain(words: Words, problem: Exception) -> Text:
    match problem:
        case UserError():
            return problem.text
        case Unreadable():
            return words(f"file.{problem.cause}", **problem.values)
        case ConnectionFailed():
            return words(f"link.{problem.reason}", where=problem.host, detail=problem)
        case Refused():
            return explain_refusal(words, problem.error)
        case OSError():
            return words("file.failed", why=problem)
    # This is a bug of ours, or a server has sent something impossible, such as an unknown card.
    places = traceback.extract_tb(problem.__traceback__)[-3:]
    place = " > ".join(f"{Path(each.filename).name}:{each.lineno}" for each in places)
    return words("start.bug", detail=repr(problem), place=place)


def explain_refusal(words: Words, error: Error) -> Text:
    """The server's sentence, and what can be done about it in a terminal."""
    advice = words.first(f"advice.{error.get('reason', error['code'])}")
    return Text(" ").join(filter(None, [Text(inert(error["message"])), advice]))
