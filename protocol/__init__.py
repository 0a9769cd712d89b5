"""What a ladri server and its clients agree on. The names here are stable; the rest is internal."""

from protocol.actions import Action, Offer, all_actions, make_action
from protocol.cards import Card, Catalogue, Colour
from protocol.client_messages import ClientMessage
from protocol.codec import JSON, MSGPACK
from protocol.errors import Refused
from protocol.events import Event
from protocol.offer_types import KnownOffer, known_offers
from protocol.replay import Replay
from protocol.server_messages import ServerMessage, State
from protocol.views import Outcome, Result, View

__all__ = [
    "JSON",
    "MSGPACK",
    "Action",
    "Card",
    "Catalogue",
    "ClientMessage",
    "Colour",
    "Event",
    "KnownOffer",
    "Offer",
    "Outcome",
    "Refused",
    "Replay",
    "Result",
    "ServerMessage",
    "State",
    "View",
    "all_actions",
    "known_offers",
    "make_action",
]
