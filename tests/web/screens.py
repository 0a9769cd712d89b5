"""A tour of every screen, for the checks that must hold on all of them."""

from tests.web.script import CODE, PATH, TOKEN, Script, game_where, offering, roster

LONG = {1: {"name": "Massimiliano Buonarroti"}, 2: {"bot": "hard"}, 3: {"program": True}}


def can_guess(game):
    """At a safe about which something is known, and something is not."""
    if not offering("rob")(game):
        return False
    seat, index = first_to_rob(game)
    safe = game.state(0)["view"]["players"][seat]["safes"][index]
    return any(safe["ruled_out"]) and None in safe["revealed"]


def first_to_rob(game):
    options = next(offer["options"] for offer in game.offers if offer["kind"] == "rob")
    return options["seat"][0], options["safe"][0]


def positions():
    wanted = {
        "opening": offering("take"),
        "theft": offering("draw"),
        "rekey": offering("rekey"),
        "over": lambda game: game.result,
    }
    games = {name: game_where(condition, 4) for name, condition in wanted.items()}
    return {**games, "guess": game_where(can_guess, 4, level="random")}


def tour(context, site, games):
    """Yields each screen's name, with the page showing it."""
    script = Script(context, site, f"{PATH}#seat={TOKEN}")

    def lay_out(game, company=None, **state):
        script.page.reload()
        while script.hear()["type"] != "resume":
            pass
        phase = "over" if game.result else "playing"
        script.admit(game, company=company or roster(4, phase, LONG), **state)

    script.hear()
    lay_out(games["opening"], {**roster(3, "lobby", LONG), "seats": 4})
    yield "lobby", script
    held = {"seats": 4, "game": 2, "held": [{"seat": 3, "name": "Dino"}], "asked": [1]}
    script.send({**roster(3, "lobby", LONG), **held})
    yield "rematch lobby", script

    lay_out(games["opening"], clock_ms=59_000)
    yield "opening", script
    script.touch("safe/0/1")
    yield "upgrade", script
    for name in ("rules", "menu"):
        script.press(script(f".bar [name={name}]"))
        yield name, script
        script.page.keyboard.press("Escape")

    lay_out(games["guess"], clock_ms=9000)
    script.send({"type": "chat", "seat": 3, "name": "Dino", "text": "Ciao a tutti!", "key": "1"})
    yield "turn", script
    script.touch("safe/{}/{}".format(*first_to_rob(games["guess"])))
    for kind in ("examine", "rob"):
        script.press(script(f".prompt [value='\"{kind}\"']"))
        yield kind, script
    script.press(script(".bar [name=chat]"))
    yield "chat", script

    for name in ("theft", "rekey"):
        lay_out(games[name])
        yield name, script

    over = games["over"]
    lay_out(over)
    script.send({"type": "rematch_status", "status": "open", "agreed": [1], "table": "NEXT2345"})
    yield "scores", script
    script.press(script(".actions .button").nth(1))
    earlier = games["guess"].state(None)
    shown = {"players": [games["guess"].state(seat)["view"]["you"] for seat in range(4)]}
    position = {"type": "position", "step": 0, "last_step": over.step, "seat": None}
    script.send(
        {**position, "view": {**earlier["view"], "shown": shown}, "events": earlier["events"]}
    )
    yield "replay", script
    script.drop()
    yield "link down", script

    script.page.goto(f"{site}/games/ladri/")
    while script.hear()["type"] != "peek":
        pass
    listing = {**roster(4, "lobby"), "names": ["Bea", "Ciro"], "bots": ["Ciro"]}
    info = {**roster(4, "playing", LONG), "type": "table_info", "commitment": None}
    script.send({"type": "tables", "tables": [listing]}, {**info, "round": 9, "to_act": 0})
    yield "front", script
    script.press(script(".new [value=friends]"))
    yield "friends", script

    script.page.goto(f"{site}/t/{CODE}")
    while script.hear()["type"] != "peek":
        pass
    script.send({**info, "phase": "lobby", "players": info["players"][:3]})
    yield "invitation", script
    script.page.close()
