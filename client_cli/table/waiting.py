"""What the prompt says while there is no move to choose: whom we wait for, and what can be done."""

from rich.text import Text

from client_cli.drawing.company import is_person, tell_vote
from client_cli.drawing.naming import Naming
from client_cli.table.client_state import ClientState
from client_cli.terminal import Prompt


def waiting_prompt(naming: Naming, state: ClientState, overdue: bool) -> Prompt:
    """`overdue` is whether this wait has lasted long enough to be worth advice."""
    words, roster, me = naming.words, state.roster, naming.me
    if state.offline_since is not None:
        return Prompt(words("wait.link"), announce=False)
    if state.game is None:
        return _in_lobby(naming, state)
    if (sitter := state.to_act) is None:
        return Prompt(words("wait.server"), announce=False)
    name, by_bot = naming.name(sitter["seat"]), sitter["bot"] or sitter["stand_in"]
    hint = tell_vote(words, roster, me, sitter["seat"])
    if not (hint or by_bot or me is None) and roster.get("stand_ins", True):
        if not sitter["connected"]:
            hint = words("wait.stand_in", name=name)
        elif overdue and not roster["clock_seconds"]:
            hint = words("wait.idle", name=name)
    return Prompt(words("wait.player", name=name), hint=hint, announce=not by_bot)


def rematch_offer(naming: Naming, state: ClientState) -> Text:
    """Who wants a rematch, for as long as anyone does."""
    words, rematch = naming.words, state.rematch
    if rematch is None or rematch["status"] != "open":
        return Text()
    names = words.series(map(naming.name, rematch["agreed"]))
    said = words("rematch.open", n=len(rematch["agreed"]), names=names)
    advice = words("advice.agree", verb=words("verb.rematch"))
    return said if naming.me is None else Text(" ").join([said, advice])


def _in_lobby(naming: Naming, state: ClientState) -> Prompt:
    words, roster, me = naming.words, state.roster, naming.me
    seated, held = roster["players"], [seat["name"] for seat in roster.get("held", [])]
    title = words("wait.lobby", n=roster["seats"] - len(seated))
    if held:
        title = words("rematch.held", names=words.series(held))
    elif len(seated) == roster["seats"]:  # a rematch, which deals once all are connected
        away = [each["name"] for each in seated if is_person(each) and not each["connected"]]
        title = words("wait.player", name=words.series(away)) if away else words("wait.server")
    hint = tell_vote(words, roster, me, None)
    if not hint and me is not None and roster["host"] == me and not held:
        hint = words("wait.host")
    elif not hint and me is not None and len(seated) > 1:
        hint = words("wait.held" if held else "wait.guest")
    return Prompt(title, hint=hint)
