"""`ladri admin`."""

import json
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from ladri.commands.serve import default_db

if TYPE_CHECKING:
    from server.admin.operator import Operator

T = TypeVar("T")


def _keep_db(ctx: click.Context, param: object, db: str | None) -> None:
    if db:
        ctx.meta["db"] = db


def _db_option(**details: Any) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """It may stand before the command's name, or after it."""
    text = "The server's SQLite file or postgresql:// URL. By default: that of `ladri serve`."
    return click.option(
        "--db", metavar="FILE_OR_URL", expose_value=False, callback=_keep_db, help=text, **details
    )


_json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def _code(text: str) -> str:
    """A table's code, as it is typed or in an invite."""
    from client_cli.invite import Invite
    from protocol.text import normal_code

    try:
        return Invite.parse(text).code or normal_code(text)
    except ValueError:
        raise click.BadParameter("a table is given by its code, or by its invite") from None


def _run(work: Callable[["Operator"], Awaitable[T]]) -> T:
    import asyncio

    from server.admin.operator import Operator
    from server.admin.orders import AdminError
    from server.clock import Clock
    from server.store.base import StoreError
    from server.store.factory import open_store
    from server.tables.node import Node
    from server.tables.settings import TableSettings

    async def visit(db: str) -> T:
        node = Node(await open_store(db, as_visitor=True), TableSettings(), Clock())
        try:
            return await work(Operator(node))
        finally:
            await node.close()

    try:
        return asyncio.run(visit(click.get_current_context().meta.get("db") or default_db()))
    except (AdminError, StoreError) as problem:
        raise click.ClickException(str(problem)) from None


@click.group()
@_db_option(envvar="LADRI_DB", show_envvar=True)
def admin() -> None:
    """Look after a server while it runs.

    It works for whoever can open the server's database. TABLE is a code or an invite. SEAT is a
    name, or a number that `list` shows.
    """


@admin.command("list")
@click.argument("table", required=False)
@click.option("--all", "finished", is_flag=True, help="List the finished games too.")
@_json_option
@_db_option()
def list_(table: str | None, finished: bool, as_json: bool) -> None:
    """List the unfinished tables, or one, and who sits at each."""

    async def work(operator: "Operator") -> None:
        tables = operator.tables(table and _code(table), finished)
        if as_json:
            click.echo(json.dumps([each async for each in tables], indent=2))
            return
        shown = 0
        async for each in tables:
            click.echo(_as_text(each))
            shown += 1
        if not shown:
            click.echo("There are no tables." if finished else "There are no unfinished tables.")

    _run(work)


def _as_text(table: dict[str, Any]) -> str:
    facts = [table["phase"]]
    if "deck" in table:
        facts += ["public" if table["public"] else "private", f"{table['deck']} deck"]
        facts += [f"{table['seats']} seats", f"{table['moves']} moves"]
    lines = [f"{table['table']}  {', '.join(facts)}, last active {table['active_at']}"]
    for sitter in table["sitters"]:
        notes = [
            "left" if sitter["left"] else sitter["bot"] and f"{sitter['bot']} bot",
            sitter["player"] and f"key {sitter['player']}",
            sitter["address"],
        ]
        line = f"  {sitter['seat']}  {sitter['name']:20}  {', '.join(filter(None, notes))}"
        lines.append(line.rstrip())
    return "\n".join(lines)


@admin.command()
@click.argument("table")
@_db_option()
def close(table: str) -> None:
    """Delete a table, and tell those who are at it."""
    _run(lambda operator: operator.close(_code(table)))
    click.echo(f"Closed {_code(table)}.")


@admin.command()
@click.argument("table")
@click.argument("seat")
@_db_option()
def link(table: str, seat: str) -> None:
    """Make a new link for a lost seat. Its old link and key lose it, and the table is told."""
    from client_cli.invite import Invite, private_link

    code = _code(table)
    name, token, public_url = _run(lambda operator: operator.new_token(code, seat))
    server = Invite.parse(table).server if "/" in table else public_url
    click.echo(f"Send this to {name} alone: whoever opens it has the seat.", err=True)
    if not server:
        click.echo("Put the server's address in place of SERVER.", err=True)
    click.echo(private_link(Invite(server or "ws://SERVER", code), "seat", token))


@admin.command()
@click.argument("table")
@click.argument("seat")
@click.option("--address", is_flag=True, help="Ban their address, and so all who share it.")
@_db_option()
def ban(table: str, seat: str, address: bool) -> None:
    """Keep the player behind a seat away from every table."""
    click.echo(f"Banned {_run(lambda operator: operator.ban(_code(table), seat, address))}.")


@admin.command()
@click.argument("target", metavar="WHO | TABLE")
@click.argument("seat", required=False)
@_db_option()
def unban(target: str, seat: str | None) -> None:
    """Lift the bans behind a seat, or one that `bans` shows."""
    if seat is None:
        lifted = _run(lambda operator: operator.unban(target))
    else:
        lifted = _run(lambda operator: operator.unban_seat(_code(target), seat))
    if not lifted:
        raise click.ClickException("there is no such ban: `ladri admin bans` lists them")
    click.echo(f"Lifted the ban on {', '.join(lifted)}.")


@admin.command()
@_json_option
@_db_option()
def bans(as_json: bool) -> None:
    """List the banned keys and addresses."""
    found = _run(lambda operator: operator.bans())
    lines = ["{who}  since {since}, from seat {seat} at {table}".format(**each) for each in found]
    click.echo(json.dumps(found, indent=2) if as_json else "\n".join(lines) or "Nobody is banned.")
