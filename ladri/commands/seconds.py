"""A length of time on the command line."""

import math
from typing import Any

import click


class Seconds(click.FloatRange):
    """A plain range lets nan through."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        seconds = super().convert(value, param, ctx)
        if math.isnan(seconds):
            self.fail(f"nan is not in the range {self.min}<=x<={self.max}.", param, ctx)
        return seconds
