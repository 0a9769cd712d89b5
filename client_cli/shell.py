"""Commands that we print for people to paste, into a Unix shell, PowerShell or cmd.exe."""

import re
import shlex
import sys
from urllib.parse import quote

from client_cli.invite import Invite


def command_line(*arguments: str) -> str:
    return " ".join(map(_quoted, arguments))


def command_with_invite(command: str, invite: Invite, ca: str | None) -> str:
    # The address may come from a server, and is for another machine: leave nothing that any
    # shell would obey between double quotes.
    address = re.sub(r"""["$`\\!]""", lambda found: quote(found[0]), str(invite))
    return command_line("ladri", command, address, *(["--ca", ca] if ca else []))


def _quoted(argument: str) -> str:
    """cmd.exe knows only double quotes, so others are a last resort."""
    if re.fullmatch(r"[\w:./-]+", argument):
        return argument
    if sys.platform != "win32" and re.search(r"""["$`\\!]""", argument):
        return shlex.quote(argument)
    return '"{}"'.format(argument.replace('"', '""'))
