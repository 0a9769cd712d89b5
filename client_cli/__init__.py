"""The ladri client. The names here are a stable library for Python; the rest is internal."""

from client_cli.connection import Connection, LinkChange
from client_cli.invite import Invite
from client_cli.link import ConnectionFailed

__all__ = ["Connection", "ConnectionFailed", "Invite", "LinkChange"]
