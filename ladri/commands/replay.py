"""`ladri replay`."""

from pathlib import Path

import click

from ladri.commands.options import ca_option, terminal_options


@click.command()
@click.argument("source", metavar="[FILE|INVITE|CODE]", required=False)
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
    from client_cli.invite import command_line
    from client_cli.my_games import ask_every_server
    from client_cli.replay_file import fetch_replay, read_replay, write_replay
    from client_cli.replay_viewer import pick_replay, step_through
    from ladri.commands.player_command import PlayerCommand
    from ladri.local.playback import check, find_seat, play_through
    from protocol.text import is_code, normal_code

    cli = PlayerCommand(lang, plain)
    words, say = cli.words, cli.terminal.say

    async def work() -> None:
        if source is None:
            if (record := await pick_replay(cli.terminal)) is None:
                return
        elif is_code(normal_code(source)) and not Path(source).exists():
            row = (await ask_every_server(cli.terminal)).find(words, source)
            record = await fetch_replay(row.invite, cli.setup(ca or row.player.ca).options)
        elif "/t/" in source.lower() and not Path(source).exists():
            record = await fetch_replay(cli.invite(source), cli.setup(ca).options)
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
            naming, steps = play_through(words, record, viewer)
            await step_through(cli.terminal, naming, steps, record["result"], round_)

    cli.run(work)
