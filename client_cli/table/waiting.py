"""What the prompt says while there is no move to choose: whom we wait for, and what can be done."""

import time

from rich.text import Text

from client_cli.drawing.company import is_person, tell_vote
from client_cli.table.stay import Stay
from client_cli.terminal import Prompt
from protocol.client_messages import SLOW_CLOCK


def waiting_prompt(stay: Stay) -> Prompt:
    words = stay.words
    if stay.offline_since is not None:
        return Prompt(words("wait.link"), announce=False)
    if stay.game is None:
        return _in_lobby(stay)
    if (sitter := stay.to_act) is None:
        return Prompt(words("wait.server"), announce=False)
    roster, name = stay.roster, stay.naming.name(sitter["seat"])
    by_bot = sitter["bot"] or sitter["stand_in"] or sitter["resigned"]
    hint = tell_vote(words, roster, stay.naming.me, sitter["seat"])
    patience = stay.connection.hello["limits"]["stand_in_ms"] / 1000
    overdue = not roster["clock_seconds"] and time.monotonic() - stay.moved_at > patience
    has_vote = stay.naming.me is not None and not roster["players"][stay.naming.me]["resigned"]
    if has_vote and not (hint or by_bot):
        if _has_slow_clock(stay):
            hint = words("wait.slow")
        elif roster["stand_ins"] and not sitter["connected"]:
            hint = words("wait.stand_in", name=name)
        elif overdue:
            hint = words("wait.idle" if roster["stand_ins"] else "wait.stuck", name=name)
    title = words("wait.player", name=name)
    return Prompt(title, {}, hint, lambda: stay.connection.deadline, announce=not by_bot)


def rematch_offer(stay: Stay) -> Text:
    """Who wants a rematch, for as long as anyone does."""
    words, rematch = stay.words, stay.rematch
    if not rematch or rematch["status"] != "open":
        return Text()
    names = words.series(map(stay.naming.name, rematch["agreed"]))
    said = words("rematch.open", n=len(rematch["agreed"]), names=names)
    asked = stay.seat and stay.naming.me not in rematch["agreed"]
    return Text(" ").join([said, words("advice.rematch")]) if asked else said


def _in_lobby(stay: Stay) -> Prompt:
    words, roster, me = stay.words, stay.roster, stay.naming.me
    seated, held = roster["players"], [seat["name"] for seat in roster["held"]]
    title = words("wait.lobby", n=roster["seats"] - len(seated))
    if held:
        title = words("rematch.held", names=words.series(held))
    elif len(seated) == roster["seats"]:  # a rematch, which deals once all are connected
        away = [each["name"] for each in seated if is_person(each) and not each["connected"]]
        title = words("wait.player", name=words.series(away)) if away else words("wait.server")
    hint = tell_vote(words, roster, me, None)
    if hint or me is None:
        return Prompt(title, hint=hint)
    if roster["declined"] and len(seated) + len(held) < roster["seats"]:
        hint = words("wait.declined" if len(seated) > 1 else "wait.declined_alone")
    elif held:
        hint = words("wait.slow" if _has_slow_clock(stay) else "wait.held")
    elif roster["host"] == me:
        hint = words("wait.host")
    elif len(seated) > 1:
        hint = words("wait.guest")
    return Prompt(title, hint=hint)


def _has_slow_clock(stay: Stay) -> bool:
    return (stay.roster["clock_seconds"] or 0) >= SLOW_CLOCK
