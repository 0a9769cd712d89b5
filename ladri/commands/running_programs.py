"""What the commands share that run other people's programs, and print what those say."""

import io
import signal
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
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    # A program has a process group of its own, so only our clean-up ends it. Ctrl-C runs that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for name in ("SIGTERM", "SIGHUP"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda *_: signal.raise_signal(signal.SIGINT))
