"""One helpful line for each thing that can go wrong, which says whose fault it is."""

import traceback
from pathlib import Path

from rich.text import Text

from client_cli.link import ConnectionFailed
from client_cli.stored import Unreadable
from client_cli.words import Words
from protocol.errors import Refused
from protocol.server_messages import Error


class UserError(Exception):
    """What was asked for cannot be done. `text` says what is wrong, and what is possible."""

    def __init__(self, text: Text) -> None:
        super().__init__(text.plain)
        self.text = text


def explain(words: Words, problem: Exception, where: str = "") -> Text:
    """`where` is the server's address."""
    match problem:
        case UserError():
            return problem.text
        case Unreadable():
            return words(f"file.{problem.cause}", **problem.values)
        case ConnectionFailed():
            return words(f"link.{problem.reason}", where=where, detail=problem)
        case Refused():
            return explain_refusal(words, problem.error)
        case OSError():
            return words("file.failed", why=problem)
    # All that others can get wrong is checked and raised as one of the above, so this is ours.
    places = traceback.extract_tb(problem.__traceback__)[-3:]
    place = " > ".join(f"{Path(each.filename).name}:{each.lineno}" for each in places)
    return words("start.bug", detail=repr(problem), place=place)


def explain_refusal(words: Words, error: Error) -> Text:
    code = error["code"]
    if code == "not_host" and "retry_after_ms" in error:
        code = "not_host_yet"
    names = (error.get("reason"), code, "other")
    name = next(name for name in names if f"refused.{name}" in words.phrases)
    time = words.time(error.get("retry_after_ms", 1000) / 1000)
    said = words(f"refused.{name}", time=time, detail=error["message"])
    advice = words.first(f"advice.{name}", detail=error["message"])
    if name == error.get("reason") and "retry_after_ms" in error:
        advice = words("advice.retry", time=time)
    return Text(" ").join(filter(None, [said, advice]))
