"""The table at a glance: a grid where it fits, a list if narrow, sentences for screen readers."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from client_cli.drawing.layout import grid, labelled
from client_cli.drawing.naming import Naming
from client_cli.drawing.safes import Moment, draw_clues, draw_safe, secrets_of
from protocol.cards import COLOURS
from protocol.server_messages import Sitter
from protocol.views import OpenPlayer, PublicPlayer, View

_NAME_WIDTH = 10
_NEAR_ROUNDS = 5  # how near an ending must be to earn a warning


def draw_board(
    naming: Naming, moment: Moment, width: int, company: Sequence[Sitter] = ()
) -> list[Text]:
    words, view = naming.words, moment["view"]
    facts = [words("board.round", round=view["round"]), words("board.deck", n=view["deck"])]
    if view["you"]:
        facts.append(words("board.banked", score=view["you"]["score"]))
    if (seat := view["to_act"]) is not None:
        key = "board.your_turn" if seat == naming.me else "board.their_turn"
        facts.append(words(key, name=naming.name(seat)))
    cards, clues = list(_cards(naming, view)), list(_clues(naming, moment))
    notes = [*_absences(naming, view, company), *_warnings(naming, view)]
    if words.plain:
        listed = [Text.assemble(label, ": ", text, ".") for label, text in cards]
        listed += [Text.assemble(label, ": ", text) for label, text in clues]
        return [Text(". ").join(facts) + ".", *_in_sentences(naming, moment), *listed, *notes]
    title = Text.assemble("── ", Text(" ── ").join(facts), " ")
    players = _grid(naming, moment)
    if max(line.cell_len for line in players) > width:
        players = list(_stacked(naming, moment))
    if title.cell_len > width:
        title = Text("  ").join(facts)
    title.append("─" * (width - title.cell_len))
    return [title, *players, *labelled(cards + clues, width), *notes]


def _abilities(naming: Naming, view: View, seat: int) -> Text:
    levels = view["players"][seat]["abilities"]
    if naming.words.plain:
        return naming.abilities(levels)
    parts = [naming.cube(colour) + str(levels[colour]) for colour in COLOURS if levels[colour]]
    return Text(" ").join(parts) or Text("-")


def _safes(naming: Naming, moment: Moment, seat: int) -> list[Text]:
    count = len(moment["view"]["players"][seat]["safes"])
    return [draw_safe(naming, moment, seat, index) for index in range(count)]


def _name(naming: Naming, seat: int, room: int) -> Text:
    name = naming.words("board.you") if seat == naming.me else naming.name(seat)
    name.truncate(room, overflow="ellipsis")
    return name


def _who(naming: Naming, view: View, seat: int, room: int) -> Text:
    return Text.assemble("> " if seat == view["to_act"] else "  ", _name(naming, seat, room))


def _grid(naming: Naming, moment: Moment) -> list[Text]:
    words, view = naming.words, moment["view"]
    safes = [words("board.safe_heading", safe=number) for number in (1, 2, 3)]
    rows = [[Text(), words("board.hand"), words("board.abilities"), *safes]]
    for seat, player in enumerate(view["players"]):
        who, hand = _who(naming, view, seat, _NAME_WIDTH), Text(f"{player['hand']:>3}")
        rows.append([who, hand, _abilities(naming, view, seat), *_safes(naming, moment, seat)])
    roomy = grid(rows, gap=2, least=[0, 0, 0, 12, 12])
    return roomy if max(line.cell_len for line in roomy) <= 72 else grid(rows, gap=2)


def _stacked(naming: Naming, moment: Moment) -> Iterator[Text]:
    view = moment["view"]
    for seat, player in enumerate(view["players"]):
        hand = naming.words("board.holds", n=player["hand"])
        yield Text("  ").join([_who(naming, view, seat, 16), hand, _abilities(naming, view, seat)])
        for number, safe in enumerate(_safes(naming, moment, seat), 1):
            if player["safes"][number - 1]["level"]:
                yield Text.assemble(f"    {number}: ", safe)


def _in_sentences(naming: Naming, moment: Moment) -> Iterator[Text]:
    words, view = naming.words, moment["view"]
    for seat, player in enumerate(view["players"]):
        who = words("board.you") if seat == naming.me else naming.name(seat)
        abilities = _abilities(naming, view, seat)
        parts = [words("board.player", name=who, n=player["hand"], abilities=abilities)]
        for number, safe in enumerate(_safes(naming, moment, seat), 1):
            parts.append(Text.assemble(words("board.safe_heading", safe=number), ": ", safe, "."))
        yield Text(" ").join(parts)


def _cards(naming: Naming, view: View) -> Iterator[tuple[Text, Text]]:
    words = naming.words
    yield words("board.loot"), naming.pile(view["loot"])
    fence = words("word.coins", coins=naming.coins(view["fence"]))
    yield words("board.fence"), fence if view["fence"] else words("word.nothing")
    for seat in range(len(view["players"])):
        if secrets := secrets_of(naming, view, seat):
            mine, name = seat == naming.me, naming.name(seat)
            yield words("board.your_hand") if mine else name, naming.hand(secrets["hand"])
            if stored := _stored(naming, secrets):
                yield words("board.your_safes" if mine else "board.their_safes"), stored


def _stored(naming: Naming, player: OpenPlayer) -> Text:
    """Each safe's cards from the top, as a thief would meet them."""
    return Text("  ").join(
        Text.assemble(f"[{number}] ", naming.pile(safe["cards"][::-1]))
        for number, safe in enumerate(player["safes"], 1)
        if safe["cards"]
    )


def _clues(naming: Naming, moment: Moment) -> Iterator[tuple[Text, Text]]:
    for seat, player in enumerate(moment["view"]["players"]):
        for index in range(len(player["safes"])):
            if clues := draw_clues(naming, moment, seat, index):
                label = _name(naming, seat, _NAME_WIDTH) + f" [{index + 1}]"
                yield naming.safe(seat, index) if naming.words.plain else label, clues


def _absences(naming: Naming, view: View, company: Sequence[Sitter]) -> Iterator[Text]:
    keys = [
        (sitter["seat"], "board.stood_in" if sitter["stand_in"] else "board.away")
        for sitter in company
        if not (sitter["connected"] or sitter["resigned"])
    ]
    for seat, player in enumerate(view["players"]):
        you = "_you" if seat == naming.me else ""
        if player["resigned"]:
            keys.append((seat, "board.resigned_you" if you else "company.resigned"))
        elif player["gassed"]:
            keys.append((seat, f"board.gassed{you}"))
    if keys:
        yield Text(" ").join(naming.words(key, name=naming.name(seat)) for seat, key in keys)


def _warnings(naming: Naming, view: View) -> Iterator[Text]:
    words, endings, players = naming.words, view["endings"], view["players"]
    found = []
    if view["phase"] == "over":
        return
    if endings["full"] is not None and view["to_act"] == naming.me and not view["theft"]:
        found.append(words("warning.your_last"))
    elif endings["full"] is not None:
        found.append(words("warning.full", n=endings["full"]))
    else:
        for seat, player in enumerate(players):
            if _could_end_game(player, naming.rules["cards_to_end"]):
                key = "warning.nearly_you" if seat == naming.me else "warning.nearly"
                found.append(words(key, name=naming.name(seat)))
        if endings["quiet"] <= _NEAR_ROUNDS * len(players):
            resets_quiet = words("word.stir_v1" if view["rules"] == 1 else "word.stir")
            found.append(words("warning.quiet", n=endings["quiet"], stir=resets_quiet))
        if endings["dawn"] <= _NEAR_ROUNDS:
            found.append(words("warning.dawn", n=endings["dawn"]))
    if found:
        yield Text.assemble("! ", Text(" ").join(found), style="bold red")


def _could_end_game(player: PublicPlayer, cards_to_end: int) -> bool:
    """Whether this player's next move could be the stash that ends the game."""
    stashed = sum(safe["cards"] for safe in player["safes"])
    room = sum(safe["level"] for safe in player["safes"])
    return stashed == cards_to_end - 1 and room > stashed and player["hand"] > 0
