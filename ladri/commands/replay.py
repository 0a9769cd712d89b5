"""`ladri replay`."""

from pathlib import Path

import click

from ladri.commands.options import ca_option, terminal_options


@click.command()
@click.argument("source", metavar="[FILE_OR_INVITE]", required=False)
@click.option(
    "--seat",
    metavar="NAME",
    help="See only what this player saw: a name, or a number from 1.  [default: see all]",
)
@click.option("--round", "round_", type=click.IntRange(1), default=1, help="Begin at this round.")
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
    source: str | None,
    seat: str | None,
    round_: int,
    verify: bool,
    save: Path | None,
    ca: str | None,
    lang: str | None,
    plain: bool,
) -> None:
    """Step through a finished game, check it, or save it. By default, one that you played."""
    from client_cli.failures import UserError
    from client_cli.replay_file import fetch_replay, read_replay, write_replay
    from client_cli.replay_viewer import pick_replay, step_through
    from client_cli.shell import command_line
    from ladri.hosting.player_command import PlayerCommand
    from ladri.local.playback import check, find_seat, steps

    cli = PlayerCommand(lang, plain)
    words, say = cli.words, cli.terminal.say

    async def work() -> None:
        if source is None:
            if (record := await pick_replay(cli.terminal)) is None:
                return
        elif "/t/" in source.lower() and not Path(source).exists():
            record = await fetch_replay(cli.invite(source), cli.ssl(ca))
        else:
            record = read_replay(Path(source))
        if save:
            try:
                write_replay(record, save)
            except OSError as problem:
                raise UserError(words("file.unwritten", path=save, why=problem.strerror)) from None
            say(words("replay.saved", path=command_line(str(save))))
        if verify:
            say(check(words, record))
        if not (save or verify):
            viewer = None if seat is None else find_seat(words, record, seat)
            played = steps(words, record, viewer)
            await step_through(cli.terminal, record, viewer, played, round_)

    cli.run(work)
