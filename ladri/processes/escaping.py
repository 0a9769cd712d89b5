"""Another program's output, made safe to print with nothing hidden from its author."""

from protocol.text import is_unsafe


def escaped(line: str) -> str:
    return "".join(ascii(char)[1:-1] if is_unsafe(char) else char for char in line.expandtabs())
