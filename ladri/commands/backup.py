"""`ladri backup`."""

import signal
from pathlib import Path

import click

from ladri.commands.serve import default_db


@click.command()
@click.option(
    "--db",
    metavar="FILE",
    envvar="LADRI_DB",
    show_envvar=True,
    help="The SQLite file. By default: the one that `ladri serve` uses by default.",
)
@click.argument("copy", type=click.Path(dir_okay=False, readable=False, path_type=Path))
def backup(db: str | None, copy: Path) -> None:
    """Copy a server's database, even while it is being served.

    COPY is a new file, which only you can read.
    """
    from server.store.base import StoreError
    from server.store.factory import sqlite_file
    from server.store.sqlite.backup import back_up

    db = db or default_db()
    # SIGTERM becomes an exception, so that the partial copy is removed.
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        if not (path := sqlite_file(db)):
            raise click.ClickException("this copies SQLite files: for PostgreSQL, use pg_dump")
        back_up(path, copy)
    except StoreError as problem:
        raise click.ClickException(str(problem)) from None
    finally:
        signal.signal(signal.SIGTERM, usual)
    click.echo(f"Copied {db} to {copy} ({copy.stat().st_size / 1e6:.1f} MB)")
