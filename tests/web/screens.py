"""A tour of every screen of a game, and the checks that must hold on any screen of the page."""

from pathlib import Path

import pytest

from tests.web.script import PATH, TOKEN, Script, game_where, offering, roster

LONG = {1: {"name": "Massimiliano Buonarroti"}, 2: {"bot": "hard"}, 3: {"program": True}}
AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
AUDIT = """async () => (await axe.run({ resultTypes: ["violations"], preload: false })).violations
  .filter(({ impact }) => ["serious", "critical"].includes(impact))
  .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`))"""
MEASURE = """() => {
  const found = [];
  const shown = (part) => part.checkVisibility({ visibilityProperty: true })
    && !part.closest(".unseen");
  const name = (part) => `.${part.className} ${part.textContent.trim().slice(0, 30)}`;
  for (const part of [...document.querySelectorAll("html, body *")].filter(shown)) {
    const { fontSize, overflowY } = getComputedStyle(part);
    const { width, height } = part.getBoundingClientRect();
    const hasText = [...part.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
    if (hasText && parseFloat(fontSize) < 11) found.push(`text of ${fontSize}: ${name(part)}`);
    if (part.matches("button, a, input, select, summary") && Math.min(width, height) < 23.9) {
      found.push(`target of ${width} by ${height}: ${name(part)}`);
    }
    const scrolls = overflowY === "auto" || part.matches("html");
    if (scrolls && part.scrollWidth > part.clientWidth + 1) found.push(`too wide: ${name(part)}`);
  }
  return [...new Set(found)];
}"""


def faults(page):
    """Text under 11 px, targets under 24 px, sideways scrolling, and what axe finds, if added."""
    audit = page.evaluate(AUDIT) if page.evaluate("'axe' in window") else []
    return page.evaluate(MEASURE) + audit


def add_axe(context):
    if not AXE.exists():
        pytest.skip("run `npm install` first")
    # axe waits on timers, and a script stops the page's: give it the real ones.
    timers = "const { setTimeout, clearTimeout } = window;"
    context.add_init_script(f"{{ {timers} {AXE.read_text('utf-8')} }}")


def prey(game):
    """Of the safes that seat 0 may rob, the one with the most failed guesses."""
    players = game.state(0)["view"]["players"]
    robs = [offer["options"] for offer in game.offers if offer["kind"] == "rob"]
    safes = [(options["seat"][0], safe) for options in robs for safe in options["safe"]]
    return max((len(players[seat]["safes"][safe]["failed"]), seat, safe) for seat, safe in safes)


def positions(seats=4):
    wanted = {
        "guess": lambda game: offering("rob")(game) and prey(game)[0] >= 2,
        "theft": offering("draw"),
        "rekey": offering("rekey"),
        "over": lambda game: game.result,
    }
    games = {name: game_where(condition, seats, deck="quick") for name, condition in wanted.items()}
    late = game_where(lambda game: game.to_act == 0 and len(hand(game)) >= 7, seats, level="random")
    return {**games, "opening": game_where(offering("take"), seats), "big hand": late}


def hand(game):
    return set(game.state(0)["view"]["you"]["hand"])


def tour(context, site, games):
    """Yields each screen's name, with the page showing it."""
    script = Script(context, site, f"{PATH}#seat={TOKEN}")
    seats = games["over"].seats

    def lay_out(game, company=None, **state):
        script.page.reload()
        while script.hear()["type"] != "resume":
            pass
        phase = "over" if game.result else "playing"
        script.admit(game, company=company or roster(seats, phase, LONG), **state)

    script.hear()
    lay_out(games["opening"], clock_ms=59_000)
    yield "opening", script
    script.touch("safe/0/1")
    yield "upgrade", script
    for name in ("rules", "menu"):
        script.press(script(f".bar [name={name}]"))
        yield name, script
        script.page.keyboard.press("Escape")

    lay_out(games["big hand"], clock_ms=200_000_000)
    script.send(roster(seats, changes={**LONG, 2: {"connected": False}}, ending=[1]))
    yield "big hand", script
    script.touch("player/1")
    yield "rival", script

    lay_out(games["guess"], clock_ms=9000)
    line = {"seat": 1, "name": LONG[1]["name"], "text": "Ciao a tutti!", "key": "1"}
    script.send({"type": "chat", **line})
    yield "turn", script
    script.touch("safe/{1}/{2}".format(*prey(games["guess"])))
    for kind in ("examine", "rob"):
        script.press(script(f".prompt [value='\"{kind}\"']"))
        yield kind, script
    for panel in ("chat", "log"):
        script.press(script(f".bar [name={panel}]"))
        yield panel, script

    for name in ("theft", "rekey"):
        lay_out(games[name])
        yield name, script

    over, earlier = games["over"], games["guess"]
    lay_out(over)
    status = {"status": "open", "agreed": [1], "declined": [], "table": "NEXT2345"}
    script.send({"type": "rematch_status", **status})
    yield "scores", script
    script.press(script("[name=replay]"))
    state = earlier.state(None)
    shown = {"players": [earlier.state(seat)["view"]["you"] for seat in range(seats)]}
    position = {"type": "position", "step": earlier.step, "last_step": over.step, "seat": None}
    script.send({**position, "view": {**state["view"], "shown": shown}, "events": state["events"]})
    yield "replay", script
    script.drop()
    yield "link down", script
    script.page.close()
