"""The first message on every connection."""

from importlib.metadata import version

from protocol.client_messages import ClientMessage
from protocol.parsing import MAX_FRAME, MAX_NESTING, variants
from protocol.server_messages import Hello
from protocol.text import MAX_CHAT, MAX_NAME
from server.gateway.settings import Settings
from server.gateway.websocket import BURST_SECONDS

# The features that are neither a request nor a field of one. docs/protocol.md explains each.
ADDITIONS = (
    *("asked", "card_text", "chat_history", "held", "reason", "rematch_status", "rules", "wins"),
    *("deductions", "house_rules", "label", "player", "right", "was_dealt"),
)


def hello(settings: Settings, push_key: str) -> Hello:
    def milliseconds(seconds: float) -> int:
        return int(min(seconds * 1000, 2**31 - 1))

    requests = variants(ClientMessage)
    fields = {field for request in requests.values() for field in request.__annotations__}
    return {
        "type": "hello",
        "version": version("ladri"),
        "features": [*requests, *sorted({*fields, *ADDITIONS} - {"type"})],
        "limits": {
            "frame_bytes": MAX_FRAME,
            "nesting": MAX_NESTING,
            "messages_per_second": settings.messages_per_second,
            "message_burst": min(settings.messages_per_second * BURST_SECONDS, 2**31 - 1),
            "name_length": MAX_NAME,
            "chat_length": MAX_CHAT,
            "idle_ms": milliseconds(settings.idle_timeout),
            "stand_in_ms": milliseconds(settings.stand_in_after),
            "lobby_grace_ms": milliseconds(settings.lobby_grace),
        },
        "deck": settings.deck.name if settings.deck else "standard",
        "password": bool(settings.password),
        "push_key": push_key,
    }
