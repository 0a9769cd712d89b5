"""`ladri replay`."""

from pathlib import Path

import click

from ladri.options import ca_option, terminal_options


@click.command()
@click.argument("source", metavar="FILE_OR_INVITE")
@click.option(
    "--seat",
    metavar="NAME",
    help="See only what this player saw: a name, or a number from 1.  [default: see all]",
)
@click.option("--verify", is_flag=True, help="Check the commitment, the shuffle and every move.")
@click.option(
    "--save",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the replay to this new file.",
)
@ca_option
@terminal_options
def replay(
    source: str,
    seat: str | None,
    verify: bool,
    save: Path | None,
    ca: str | None,
    lang: str | None,
    plain: bool,
) -> None:
    """Step through a finished game, check it, or save it."""
    from client_cli.replay_file import fetch_replay, read_replay, write_replay
    from client_cli.table.viewing import step_through
    from ladri.commands.conversation import Conversation, Stop
    from ladri.commands.playback import check, find_seat, frames

    talk = Conversation(lang, plain)
    words, say = talk.words, talk.terminal.say

    async def work() -> None:
        if "/t/" in source.lower() and not Path(source).exists():
            record = await fetch_replay(talk.invite((source,)), talk.dialling(ca))
        else:
            record = read_replay(Path(source))
        if save:
            try:
                write_replay(record, save)
            except OSError as problem:
                raise Stop(words("file.unwritten", path=save, why=problem.strerror)) from None
            say(words("replay.saved", path=save))
        if verify:
            say(check(words, record))
        if not (save or verify):
            viewer = None if seat is None else find_seat(words, record, seat)
            await step_through(talk.terminal, record, viewer, list(frames(words, record, viewer)))

    talk.run(work)
