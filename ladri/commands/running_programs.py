"""Options and set-up for the commands that run other people's programs."""

import io
import sys
from collections.abc import Callable

import click

from ladri.commands.options import Command, Seconds


def patience_option(default: float, text: str) -> Callable[[Command], Command]:
    return click.option(
        "--patience",
        metavar="SECONDS",
        type=Seconds(0.1, 86_400),
        default=default,
        show_default=True,
        help=text,
    )


def prepare_to_run_programs() -> None:
    from ladri.processes.signals import interrupt_on_any_signal

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    interrupt_on_any_signal()
