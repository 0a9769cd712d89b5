"""People who visit a real server: in a browser, or on a bare socket where no page is needed."""

import json

from playwright.sync_api import expect
from websockets.sync.client import connect

from protocol.actions import make_action
from tests.web.people import Listener, Person


def visit(context, url, person=Person):
    page = context.new_page()
    person = person(page)
    person.heard = Listener(page)
    page.goto(url)
    return person


def host_table(context, site, name="Ada", friends=1):
    host = visit(context, f"{site}/")
    host.create(name, against="friends", friends=friends)
    return host, host(".link").input_value()


def socket_to(site):
    return connect(site.replace("http", "ws"), proxy=None, max_queue=None)


def hear(socket, wanted):
    while (message := json.loads(socket.recv(20)))["type"] != wanted:
        assert message["type"] != "error", message
    return message


def ask(socket, answer, **message):
    socket.send(json.dumps(message))
    return hear(socket, answer)


def first_move(state):
    return {"type": "act", "step": state["step"], "action": make_action(state["offers"][0])}


def finish_quickly(site, table, tokens):
    """Take both seats over, and play to the end with no browser."""
    with socket_to(site) as one, socket_to(site) as other:
        states = {
            socket: ask(socket, "state", type="resume", table=table, token=token)
            for socket, token in zip((one, other), tokens, strict=True)
        }
        while not states[one]["result"]:
            mover = one if states[one]["offers"] else other
            mover.send(json.dumps(first_move(states[mover])))
            states = {socket: hear(socket, "state") for socket in states}


def play_one_move(person):
    state = person.heard.state()
    person.play(make_action(state["offers"][0]), state["seat"], {})


def seat_friends(device, site, *names):
    """A game among friends, each on a phone of their own. Gives the invite, and the people."""
    host, invite = host_table(device(), site, names[0], friends=len(names) - 1)
    people = [host]
    for name in names[1:]:
        people.append(visit(device(), invite))
        people[-1].sit(name)
    for person in people:
        expect(person("[data-stage=game]")).to_be_visible()
    return invite, people


def resign(person):
    person.from_menu("Resign")
    person.press("I resign")


def stored(site, **items):
    """The options of a device that has these in its storage, by key."""
    items = [{"name": f"ladri.v1:{key}", "value": json.dumps(each)} for key, each in items.items()]
    return {"storage_state": {"origins": [{"origin": site, "localStorage": items}]}}
