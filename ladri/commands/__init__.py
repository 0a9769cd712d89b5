"""The `ladri` command. Modules here import what they need inside each command, to start fast."""

from importlib import import_module

import click

from ladri.installed_names import Shadowed, check_installed

# Each command's module, in the order that --help lists them.
_COMMANDS = {
    "play": "play",
    "host": "host",
    "join": "join",
    "resume": "resume",
    "games": "games",
    "watch": "watch",
    "tables": "tables",
    "replay": "replay",
    "rules": "rules",
    "serve": "serve",
    "backup": "backup",
    "admin": "admin",
    "bot": "bot",
    "check-client": "check_client",
    "simulate": "simulate",
    "deck": "deck",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        try:
            check_installed()
        except Shadowed as problem:
            raise click.ClickException(str(problem)) from None
        module = _COMMANDS[cmd_name]
        command: click.Command = getattr(import_module(f"{__name__}.{module}"), module)
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ladri", message="ladri %(version)s")
def main() -> None:
    """No honour among thieves: a game of safes, secret combinations and theft.

    To try it, run: ladri play
    """
