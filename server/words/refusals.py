"""Errors in a player's language."""

from protocol.server_messages import Error
from server.words.phrasebook import Phrasebook, phrasebook


def translate(error: Error, language: str) -> Error:
    """The same error, with a `message` for a player in place of the one for a programmer."""
    book, cause = phrasebook(language), error.get("reason", error["code"])
    if "retry_after_ms" not in error:
        return {**error, "message": book.text(f"refused.{cause}", detail=error["message"])}
    time = _duration(book, error["retry_after_ms"] / 1000)
    if cause == "not_host":
        return {**error, "message": book.text("refused.not_host_yet", time=time)}
    why = book.text(f"refused.{cause}", detail=error["message"])
    return {**error, "message": f"{why} {book.text('refused.retry', time=time)}"}


def _duration(book: Phrasebook, seconds: float) -> str:
    if seconds < 120:
        return book.text("time.seconds", n=max(1, round(seconds)))
    if seconds < 7200:
        return book.text("time.minutes", n=round(seconds / 60))
    return book.text("time.hours", n=round(seconds / 3600))
