"""What to ask the person now, and what their answers do."""

from functools import partial

from rich.text import Text

from client_cli.choosing.choice import Choice
from client_cli.choosing.menus import answers, question
from client_cli.failures import UserError, explain
from client_cli.invite import command_line
from client_cli.link import ConnectionFailed
from client_cli.replay_file import fetch_replay, free_path, write_replay
from client_cli.seats import note_game_played
from client_cli.table.stay import Mode, Pick, Stay
from client_cli.table.waiting import rematch_offer, waiting_prompt
from client_cli.terminal import Prompt
from protocol.errors import Refused


def ask_what_is_due(stay: Stay) -> None:
    """The next question about our move, or what to do after the game, or whom we wait for."""
    if stay.trail or stay.phase == "over":
        prompt, picks = _menu(stay)
        stay.ask(prompt, Mode.CHOOSING, picks)
        return
    prompt = waiting_prompt(stay)
    same = (prompt.title, prompt.hint) == (stay.prompt.title, stay.prompt.hint)
    if not (same and stay.mode is Mode.WAITING):
        stay.ask(prompt, Mode.WAITING)


def show_then_ask(stay: Stay, lines: list[Text]) -> None:
    """Show the table or the scores, but first wait if that would push unread lines away."""
    over = stay.phase == "over"

    def show() -> None:
        stay.terminal.say(*lines)
        stay.scores_shown = over
        if over and stay.seat:
            stay.seat.forget()
            note_game_played()
        ask_what_is_due(stay)
        follow_rematch(stay)

    if not lines or stay.terminal.fits(lines, _menu(stay)[0]):
        show()
    else:
        label = stay.words("ask.see_scores" if over else "ask.see_table")
        pause = Prompt(stay.words("ask.enter"), {1: label}, None, lambda: stay.connection.deadline)
        stay.ask(pause, Mode.PAUSED, {1: show})


def confirm(stay: Stay, title: Text, action: Pick) -> None:
    """Ask before something that cannot be undone."""
    prompt = Prompt(title, {1: stay.words("ask.no"), 2: stay.words("ask.yes")}, by_word=True)
    stay.ask(prompt, Mode.CONFIRMING, {1: partial(ask_what_is_due, stay), 2: action})


async def choose(stay: Stay, choice: Choice) -> None:
    """Make the move if it is whole; otherwise ask its next question."""
    if choice.field:
        stay.trail.append(choice)
        ask_what_is_due(stay)
    elif stay.game and stay.game["offers"]:
        stay.trail = []
        stay.terminal.paragraph()
        await stay.request({"type": "act", "step": stay.game["step"], "action": choice.action})


def begin_move(stay: Stay) -> None:
    """Start the questions of the move that is due, if one is."""
    stay.trail = []
    if stay.game and stay.game["offers"]:
        choice = Choice.among(stay.game["offers"])
        stay.trail = [choice.pick("rekey") if choice.values == ["rekey"] else choice]


async def ask_for_rematch(stay: Stay) -> None:
    if stay.rematch and stay.rematch["status"] == "started":
        raise UserError(stay.words("rematch.started"))
    if stay.mode is Mode.PAUSED:  # the scores have not been shown yet
        stay.picks[1]()
    await stay.request({"type": "rematch"})


async def decline_rematch(stay: Stay) -> None:
    """Decline by leaving the finished game: unlike `decline`, that needs no player key."""
    if not (stay.rematch and stay.rematch["status"] == "open"):
        raise UserError(stay.words("rematch.closed"))
    await stay.request({"type": "leave"})


def follow_rematch(stay: Stay) -> None:
    """Take a spectator to a rematch that has started, once they have seen the scores."""
    started = stay.rematch and stay.rematch["status"] == "started" and stay.rematch["table"]
    if started and stay.seat is None and stay.scores_shown:
        stay.terminal.say(stay.words("rematch.following"))
        stay.finish(stay.connection.invite.at(started))


async def save_replay(stay: Stay) -> None:
    words, invite = stay.words, stay.connection.invite
    try:
        replay = stay.replay or await fetch_replay(invite, stay.setup.options)
    except (ConnectionFailed, Refused) as problem:
        raise UserError(explain(words, problem)) from None
    path = free_path(replay)
    try:
        write_replay(replay, path)
    except OSError as problem:
        raise UserError(words("file.unwritten", path=path, why=problem.strerror)) from None
    stay.terminal.say(words("replay.saved", path=command_line(str(path))))


def _menu(stay: Stay) -> tuple[Prompt, dict[int, Pick]]:
    words = stay.words
    if stay.game and stay.trail:
        choice = stay.trail[-1]
        entries = answers(stay.naming, stay.game, choice)
        prompt = Prompt(
            question(stay.naming, stay.game["view"], choice),
            {number: label for number, (label, _) in entries.items()},
            stay.hint if len(stay.trail) == 1 else None,
            lambda: stay.connection.deadline,
        )
        return prompt, {n: partial(choose, stay, onward) for n, (_, onward) in entries.items()}
    picks: dict[str, Pick] = {"quit": stay.finish}
    if stay.seat:
        picks["rematch"] = partial(ask_for_rematch, stay)
    picks["save"] = partial(save_replay, stay)
    labels = {number: words(f"parting.{name}") for number, name in enumerate(picks, 1)}
    prompt = Prompt(words("ask.parting"), labels, rematch_offer(stay))
    return prompt, dict(enumerate(picks.values(), 1))
