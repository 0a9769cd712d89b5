"""One helpful line for each thing that can go wrong."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil

from rich.text import Text

from client_cli.link import ConnectionFailed
from client_cli.stored import Unreadable
from client_cli.words import Words
from protocol.errors import Refused


@contextmanager
def trusting_the_server() -> Iterator[None]:
    """A message can be well typed yet impossible: a seat that is not there, an unlisted card."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError) as problem:
        raise ConnectionFailed("garbled", repr(problem)) from problem


def explain(words: Words, problem: ConnectionFailed | Refused | Unreadable, where: str) -> Text:
    if isinstance(problem, Unreadable):
        return words(f"file.{problem.cause}", **problem.values)
    if isinstance(problem, ConnectionFailed):
        return words(f"link.{problem.reason}", where=where, detail=problem)
    key = f"refused.{problem.code}"
    seconds = ceil(problem.error.get("retry_after_ms", 1000) / 1000)
    return words(key if key in words.phrases else "refused.other", detail=problem, time=seconds)
