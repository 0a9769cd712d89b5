"""Values from numpy, torch and the like, as the plain data that they equal."""

from collections.abc import Mapping, Sequence
from typing import Any, SupportsInt


def plain(value: Any) -> Any:
    """Raises ValueError for a value that equals no dict, list, text, whole number, flag or None."""
    try:
        return _plain(value)
    except (TypeError, ArithmeticError, RecursionError) as problem:
        raise ValueError(str(problem)) from None


def _plain(value: Any) -> Any:
    if value is None or type(value) in (bool, int, str):
        return value
    if isinstance(value, str):
        return str.__str__(value)  # `str()` would give the name of an enum's member
    if hasattr(value, "tolist"):
        return _plain(value.tolist())
    if hasattr(value, "__array__"):
        return _plain(value.__array__())
    if isinstance(value, Mapping):
        return {_plain(key): _plain(item) for key, item in value.items()}
    if isinstance(value, Sequence) and not isinstance(value, bytes):
        return [_plain(item) for item in value]
    if isinstance(value, SupportsInt) and value == int(value):
        return int(value)
    raise ValueError(f"no action holds {value!r:.60}")
