"""`ladri bot`."""

from typing import TYPE_CHECKING

import click

from ladri.commands.table_options import ca_option

if TYPE_CHECKING:
    from ssl import SSLContext

    from client_cli.connection import Connection
    from client_cli.invite import Invite
    from protocol.views import Result


@click.command()
@click.argument("invite")
@click.option(
    "--level",
    type=click.Choice(["random", "normal", "hard"], case_sensitive=False),
    default="normal",
    show_default=True,
    help="How well it plays.",
)
@click.option("--name", help="Its name at the table. By default, one that is free.")
@ca_option
def bot(invite: str, level: str, name: str | None, ca: str | None) -> None:
    """Seat a built-in bot at a table on any server, and play one game.

    It thinks on this machine, and is a client like any other.
    """
    import asyncio
    import ssl

    from client_cli import ConnectionFailed, Invite
    from client_cli.words import inert
    from ladri.commands.signals import run_until_signalled
    from protocol import Refused

    try:
        table = Invite.parse(invite)
        if not table.code:
            raise ValueError("it names a server, but no table: an invite ends in /t/CODE")
    except ValueError as problem:
        raise click.BadParameter(str(problem), param_hint="INVITE") from None
    trust = None
    if ca:
        trust = ssl.create_default_context()
        try:
            trust.load_verify_locations(ca)
        except OSError:
            raise click.BadParameter(f"{ca} holds no PEM certificate", param_hint="--ca") from None
    try:
        run_until_signalled(lambda: _visit(table, level, name, trust))
    except asyncio.CancelledError:
        raise click.Abort from None
    except (ConnectionFailed, Refused) as problem:
        raise click.ClickException(inert(str(problem))) from None


async def _visit(
    invite: "Invite", level: str, name: str | None, trust: "SSLContext | None"
) -> None:
    import asyncio

    async with await _sit(invite, level, name, trust) as table:
        click.echo(f"Seated at {invite}")
        try:
            result = await _play(table, level)
        except (asyncio.CancelledError, click.ClickException):
            # Nobody keeps this token, so the others would wait for a seat that never returns.
            await table.send({"type": "leave"})
            raise
        outcome = "won" if table.seat in result["winners"] else "lost"
        click.echo(f"The bot in seat {table.seat} {outcome}. The scores: {result['scores']}")


async def _sit(
    invite: "Invite", level: str, name: str | None, trust: "SSLContext | None"
) -> "Connection":
    from client_cli import Connection
    from protocol import Refused

    *preferred, last = [name] if name else [f"{level.title()} bot {n}" for n in range(1, 5)]
    for each in preferred:
        try:
            return await Connection.join(invite, each, ssl=trust)
        except Refused as problem:
            if problem.code != "name_taken":
                raise
    return await Connection.join(invite, last, ssl=trust)


async def _play(table: "Connection", level: str) -> "Result":
    import asyncio
    from random import Random

    from client_cli.words import inert
    from protocol import Event
    from server.bots.levels import LEVELS
    from server.bots.sight import Sight

    history: list[Event] = []
    rng = Random()
    async for message in table:
        if message["type"] == "link":
            click.echo("Reconnected." if message["up"] else "The link is down; retrying.", err=True)
        elif message["type"] == "error" and message["code"] in ("illegal_action", "bad_message"):
            raise click.ClickException(f"a move was refused: {inert(message['message'])}")
        elif message["type"] == "state":
            history += message["events"]
            if message["result"]:
                return message["result"]
            # A state that is no longer the latest was answered for us, by the clock or a stand-in.
            latest = table.state and table.state["step"] == message["step"]
            if message["offers"] and latest and (seat := message["seat"]) is not None:
                sight = Sight(table.cards, seat, message["view"], message["offers"], history)
                await table.act(message["step"], await asyncio.to_thread(LEVELS[level], sight, rng))
    raise click.ClickException("the bot lost its seat before the game ended")
