import re

import pytest

from protocol.codec import JSON, MSGPACK
from protocol.errors import Refused
from protocol.parsing import parse_client_message, parse_server_message
from server.game.deck_limits import MAX_VALUE
from tests.protocol.mutations import GOOD, mutants

pytestmark = pytest.mark.parametrize("codec", [JSON, MSGPACK], ids=["json", "msgpack"])


def frame(codec, message):
    return codec.encode(message).decode() if codec.text else codec.encode(message)


def error(codec, data):
    with pytest.raises(Refused) as refused:
        parse_client_message(codec, data)
    assert refused.value.code == "bad_message"
    return refused.value.error


def test_good_messages_pass(codec):
    assert [parse_client_message(codec, frame(codec, good))["type"] for good in GOOD] == [
        good["type"] for good in GOOD
    ]


@pytest.mark.parametrize(
    ("message", "field"),
    [
        ({"type": "dance"}, "type"),
        ({"type": "create", "nmae": "A", "seats": 2}, "nmae"),
        ({"type": "create", "name": "A", "seats": 5}, "seats"),
        ({"type": "create", "name": "A", "seats": 2.5}, "seats"),
        ({"type": "create", "name": "A", "seats": 2, "token": "short"}, "token"),
        ({"type": "act", "step": True, "action": {"kind": "pass"}}, "step"),
        ({"type": "act", "step": 2**31, "action": {"kind": "pass"}}, "step"),
        ({"type": "act", "step": 0, "action": {"kind": "fly"}}, "action.kind"),
        ({"type": "act", "step": 0, "action": {"kind": "pass", "card": "x"}}, "action.card"),
        (
            {"type": "act", "step": 0, "action": {"kind": "rekey", "cubes": [None]}},
            "action.cubes.0",
        ),
        *[
            ({"type": "join", "table": "A", "name": name}, "name")
            for name in ("", " ", "\u3164", "x" * 25, "a\nb", "\x1b[2J", "\x9b", "a\u202eb")
        ],
    ],
)
def test_a_bad_field_is_named_and_the_id_is_echoed(codec, message, field):
    refused = error(codec, frame(codec, message | {"id": 7}))
    assert (refused["field"], refused["id"]) == (field, 7)
    assert field in refused["message"]


@pytest.mark.parametrize(
    "message",
    [
        {"type": "create", "id": 1.0, "name": "A", "seats": 2.0, "clock_seconds": 6e1},
        {"type": "act", "step": 0.0, "action": {"kind": "stash", "card": "ring", "safe": 0.0}},
    ],
)
def test_a_whole_float_is_the_integer_that_it_equals(codec, message):
    parsed = parse_client_message(codec, frame(codec, message))
    assert parsed == message
    assert ".0" not in repr(parsed)


def test_an_id_written_as_a_float_is_echoed_as_an_integer(codec):
    assert repr(error(codec, frame(codec, {"type": "peek", "id": 7.0}))["id"]) == "7"


USE = {"kind": "use", "card": "toolkit", "seat": 0, "safe": 0}


@pytest.mark.parametrize(
    ("message", "field", "optional"),
    [
        ({"type": "ping", "id": None}, "id", True),
        ({"type": "ping", "table": None}, "table", True),
        ({"type": "join", "table": "A", "name": "A", "randomness": None}, "randomness", True),
        ({"type": "act", "step": 0, "action": USE | {"cubes": None}}, "action.cubes", True),
        ({"type": "act", "step": 0, "action": USE | {"safe": None}}, "action.safe", False),
        ({"type": "peek", "table": None}, "table", False),
    ],
)
def test_a_null_is_answered_with_the_advice_to_leave_it_out_if_that_would_do(
    codec, message, field, optional
):
    refused = error(codec, frame(codec, message))
    assert (refused["field"], "leave it out" in refused["message"]) == (field, optional)


@pytest.mark.parametrize("name", ["Niccolò", "泥棒", "علی\u200cرضا", "👩\u200d🚀", "<b>[red]"])
def test_a_name_may_be_in_any_script(codec, name):
    message = {"type": "join", "table": "A", "name": name}
    assert parse_client_message(codec, frame(codec, message)) == message


@pytest.mark.parametrize("depth", [9, 1000, 8000])
def test_deep_nesting_is_refused(codec, depth):
    deep = (
        '{"type":"ping","id":' + "[" * depth + "]" * depth + "}"
        if codec.text
        else b"\x82\xa4type\xa4ping\xa2id" + b"\x91" * depth + b"\x90"
    )
    # Where the decoder gives up depends on the codec and on Python's version.
    cause = "nested" if depth == 9 else "nested|over 100 values"
    assert re.search(cause, error(codec, deep)["message"])


def test_the_longest_sale_passes_and_a_longer_list_is_refused_unread(codec):
    def sale(coins):
        action = {"kind": "sell", "card": "crown", "coins": coins}
        return frame(codec, {"type": "act", "id": 7, "step": 0, "action": action})

    assert parse_client_message(codec, sale(["coin-1"] * MAX_VALUE))["id"] == 7
    refused = error(codec, sale([0] * 5000))
    assert (refused["message"], refused["id"]) == ("the message has over 100 values", 7)


def test_the_wrong_kind_of_frame_is_named(codec):
    assert "this connection speaks" in error(codec, b"{}" if codec.text else "{}")["message"]


def test_a_mangled_frame_is_refused_briefly_or_else_fit_for_everyone(codec):
    refusals = 0
    for mutant in mutants(codec, seed=0, count=5000):
        try:
            parsed = parse_client_message(codec, mutant)
        except Refused as refused:
            parsed, refusals = refused.error, refusals + 1
            assert len(parsed["message"]) < 300
            assert parsed["message"].isprintable()
            assert "s3cret" * 6 not in repr(parsed)
        assert all(each.decode(frame(each, parsed)) == parsed for each in (JSON, MSGPACK))
    assert 3000 < refusals < 5000


def test_a_client_skips_unknown_types_and_keeps_unknown_fields(codec):
    assert parse_server_message(codec, frame(codec, {"type": "weather"})) is None
    assert parse_server_message(codec, frame(codec, {"type": "pong", "new": 1}))["type"] == "pong"
    with pytest.raises(ValueError, match="reason"):
        parse_server_message(codec, frame(codec, {"type": "left"}))
