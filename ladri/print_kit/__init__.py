"""A print-and-play kit: one HTML file with a deck's rules, cards, boards, screens and cubes."""

from html import escape
from importlib.resources import files
from string import Template
from xml.etree import ElementTree

from protocol.cards import COLOURS, Card
from protocol.wording import Part
from server.game.deck import Deck
from server.game.state import MAX_LEVEL, SAFES
from server.words import catalogue, differences, topics
from server.words.phrasebook import Phrasebook, phrasebook

_PLAYERS = 4
_CARDS_ON_A_SHEET = 9


def print_kit(deck: Deck, language: str) -> str:
    book, art = phrasebook(language), _pictures()
    cards = [
        _card(book, card, _picture_for(art, id_, card))
        for id_, card in catalogue(deck, language).items()
        for _ in range(card["copies"])
    ]
    sheets = [_div("sheet summary", _summary(book, deck))]
    for start in range(0, len(cards), _CARDS_ON_A_SHEET):
        sheets.append(_div("sheet cards", *cards[start : start + _CARDS_ON_A_SHEET]))
    sheets += [_div("sheet", _board(book, art["wheel"]), _screen(book, art["wheel"]))] * _PLAYERS
    sheets.append(_div("sheet", _tokens(book, art["wheel"])))
    page = Template(files(__name__).joinpath("kit.html").read_text("utf-8"))
    return page.substitute(language=language, title=book.text("kit.title"), sheets="".join(sheets))


def _pictures() -> dict[str, str]:
    """Each picture of the page's cards.svg, as an SVG of its own."""
    ElementTree.register_namespace("", "http://www.w3.org/2000/svg")
    sheet = ElementTree.fromstring(files("server.web").joinpath("static/cards.svg").read_bytes())
    pictures = {}
    for group in sheet.findall("{*}g"):
        picture = ElementTree.Element(sheet.tag, sheet.attrib)
        picture.extend(group)
        pictures[group.attrib["id"]] = ElementTree.tostring(picture, "unicode")
    return pictures


def _picture_for(art: dict[str, str], id_: str, card: Card) -> str:
    name = id_ if card["kind"] == "object" else card["effect"]
    return art.get(name or "", art[card["kind"]])


def _summary(book: Phrasebook, deck: Deck) -> str:
    rules = deck.house_rules
    sections = {book.text("kit.setting_up"): book.text("kit.setup").split("\n")}
    if changes := differences(rules, book.language):
        blind = [book.text("kit.blind")] if any(rules["safe_levels"]) else []
        sections[book.text("kit.house_rules")] = [" ".join(changes + blind)]
    for topic in topics(rules, book.language):
        sections[topic["title"]] = ["".join(map(_stressed, each)) for each in topic["paragraphs"]]
    credit = escape(book.text("kit.credit", deck=deck.name))
    return f"<h1>{book.text('kit.title')}</h1><p>{credit}</p>" + "".join(
        f"<h2>{title}</h2>" + "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
        for title, paragraphs in sections.items()
    )


def _stressed(piece: str | Part) -> str:
    return piece if isinstance(piece, str) else f"<b>{piece['text']}</b>"


def _card(book: Phrasebook, card: Card, picture: str) -> str:
    kind = book.text(f"kind_name.{card['kind']}")
    return _div(
        f"card {card['kind']}",
        _div("corner", f"<b>{card['value'] or ''}</b><span>{kind}</span>"),
        picture,
        _div("name", escape(card["name"])),
        _div("effect", card["text"][book.language]) if card["effect"] else "",
    )


def _board(book: Phrasebook, wheel: str) -> str:
    """What everyone may see: each safe's cards, level and revealed cubes, and the abilities."""
    levels = _slots(book.text("kit.level"), range(MAX_LEVEL + 1))
    safes = (
        _div("safe", levels, _div("door", wheel), _combination(book, safe)) for safe in range(SAFES)
    )
    abilities = (
        _div(colour, _slots(book.text(f"colour.{colour}"), range(1, MAX_LEVEL + 1)))
        for colour in COLOURS
    )
    return _div("board", *safes, _div("caption", book.text("board.abilities")), *abilities)


def _screen(book: Phrasebook, wheel: str) -> str:
    """A wall that folds up from a floor, on which the combinations lie hidden."""
    wall = _div("wall", _div("wing"), _div("front", wheel, book.text("kit.screen")), _div("wing"))
    locks = (_combination(book, safe) for safe in range(SAFES))
    return _div(
        "screen", wall, _div("floor", *locks, _div("caption", book.text("kit.combinations")))
    )


def _combination(book: Phrasebook, safe: int) -> str:
    return _slots(book.text("board.safe_heading", safe=safe + 1), range(1, MAX_LEVEL + 1))


def _slots(caption: str, numbers: range) -> str:
    return _div("slots", _div("caption", caption), *(_div("slot", str(each)) for each in numbers))


def _tokens(book: Phrasebook, wheel: str) -> str:
    """Enough cubes for everyone to have every ability and every combination in one colour."""
    of_each_colour = _PLAYERS * (SAFES + 1) * MAX_LEVEL
    cubes = (
        _div(f"token {colour}", book.text(f"colour.{colour}")[0].upper()) * of_each_colour
        for colour in COLOURS
    )
    markers = _div("token", wheel) * _PLAYERS * SAFES
    return f"<p>{book.text('kit.tokens')}</p>" + _div("tokens", *cubes, markers)


def _div(classes: str, *content: str) -> str:
    return f'<div class="{classes}">{"".join(content)}</div>\n'
