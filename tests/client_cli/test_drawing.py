import pytest
from rich.console import Console

from client_cli.choosing.menus import answers
from client_cli.drawing.board import draw_board
from client_cli.drawing.layout import numbered
from client_cli.drawing.safes import draw_safe
from client_cli.drawing.story import tell, tell_ending
from server.game.deck import Deck
from server.game.deck_file import built_in
from server.game.rules import apply
from server.game.turns import outcome
from server.game.views import view
from tests.client_cli.positions import (
    CARDS,
    DECK,
    build,
    choice_of,
    naming_of,
    position,
    seen,
    text_of,
)


def crowded():
    """Four players, a hand of 15, and every safe built and examined."""
    others = [id_ for id_, card in CARDS.items() if card["kind"] != "coin"]
    game = position(
        [*others[:11], "coin-1", "coin-2", "coin-3", "coin-6"], red=2, green=2, yellow=2
    )
    game.loot = ["stethoscope", "skeleton-key", "necklace", "painting", "dynamite"]
    game.fence = ["coin-1"] * 12
    game.deck = Deck(CARDS | {id_: CARDS[id_] | {"value": 25} for id_ in DECK.objects})
    for seat, player in enumerate(game.players):
        for index, safe in enumerate(player.safes):
            build(game, seat, index, "red green yellow", "painting", "necklace")
            safe.ruled_out = [["green"], ["red"], ["red"]]
    build(game, 0, 2, "red")
    return game


@pytest.mark.parametrize("language", ["en", "it"])
def test_a_crowded_table_its_menu_and_three_rivals_moves_fit_80_by_24(language):
    game = crowded()
    naming = naming_of(game, language, names=["Me", "W" * 24, "李" * 24, "Bruno"])
    entries = {
        n: label for n, (label, _) in answers(naming, seen(game, 0), choice_of(game)).items()
    }
    lines = draw_board(naming, seen(game, 0), 80) + numbered(entries, 80)
    assert len(game.players[0].hand) == 15
    assert len(entries) == 8
    assert max(line.cell_len for line in lines) <= 80
    assert len(lines) + 1 + 4 <= 24  # the prompt; your own last move and theirs
    # Wide characters keep the columns straight.
    assert len({line[: line.plain.index("■")].cell_len for line in lines[2:6]}) == 1


def test_a_narrow_window_gets_a_list_in_place_of_the_grid():
    game = crowded()
    lines = draw_board(naming_of(game), seen(game, 0), 48)
    assert max(line.cell_len for line in lines) <= 48
    assert "    1: ■■□ R/Y G/Y G/Y" in text_of(lines)


def test_a_safe_shows_all_that_a_careful_player_would_remember():
    game = position()
    build(game, 1, 0, "red green yellow", "ring")
    safe = game.players[1].safes[0]

    def shown(me=0, plain=False):
        return draw_safe(naming_of(game, me=me, plain=plain), seen(game, me), 1, 0).plain

    assert shown() == "■□□ ? ? ?"
    safe.revealed, safe.ruled_out = ["red", None, None], [[], [], ["green"]]
    safe.failed = [["red", "yellow"]]
    assert shown() == "■□□ R R/G R/Y"
    assert shown(plain=True) == "level 3, 1 card, combination red, red or green, red or yellow"
    assert shown(me=1) == "■□□ R! G Y"
    game.players[0].heard = [{"owner": 1, "safe": 0, "cubes": ["red", "green"]}]
    assert shown() == "■□□ R G R/Y"


def test_the_board_lists_failed_guesses_absences_and_a_near_end():
    game = position()
    build(game, 1, 0, "red green")
    game.players[1].safes[0].failed = [["green", "red"]]
    game.players[3].gassed, game.last_turns = True, 2
    away = [{"seat": 1, "connected": False, "stand_in": False, "resigned": False}]
    assert text_of(draw_board(naming_of(game), seen(game, 0), 80, away)[-3:]) == (
        "Anna [1]   Failed: GR. It is RR, RG, RY, GG, GY, YR, YG or YY.\n"
        "Anna is away. Bruno will miss a turn.\n! This is your last turn."
    )
    watched = draw_board(naming_of(game, me=None), seen(game, None), 80)
    assert watched[-1].plain == "! The game ends in 2 turns, this one included."


def test_each_failed_guess_has_its_hint_and_what_follows_and_a_heard_safe_is_marked():
    game = position(red=2, green=2, yellow=2)
    game.deck = Deck(CARDS, built_in("quick").house_rules)
    build(game, 1, 0, "red green yellow", "ring")
    boards = []
    for guess in ("yellow red green", "red green red"):
        game.turn = 0
        apply(game, {"kind": "rob", "seat": 1, "safe": 0, "cubes": guess.split()})
        boards.append(text_of(draw_board(naming_of(game), seen(game), 80)))
    assert "■□□ R/G G/Y R/Y" in boards[0]
    assert "Failed: YRG:0. 8 combinations are left." in boards[0]
    assert "Failed: YRG:0, RGR:2. It is RGY, RYR or GGR." in boards[1]
    game.players[0].hand, game.turn = ["stethoscope"], 0
    apply(game, {"kind": "use", "card": "stethoscope", "seat": 1, "safe": 0})
    spoken = text_of(draw_board(naming_of(game, plain=True, me=1), seen(game, 1), 80))
    assert "your safe 1: Heard by Me. Failed: yellow red green with 0 right," in spoken


@pytest.mark.parametrize(("hand", "level", "warned"), [(1, 3, True), (0, 3, False), (1, 2, False)])
def test_one_card_from_the_end_is_said_only_while_that_card_could_come(hand, level, warned):
    game = position()
    game.deck = Deck(CARDS, built_in("quick").house_rules)
    game.players[1].hand = ["ring"] * hand
    build(game, 1, 0, "red red red", "ring", "ring", "ring")
    build(game, 1, 1, "red " * level, "ring", "ring")
    assert ("Anna is one card" in text_of(draw_board(naming_of(game), seen(game), 80))) == warned


# xterm's black, red, green, yellow, blue, magenta, cyan and white; then the bright ones.
XTERM = "000000 cd0000 00cd00 cdcd00 0000ee cd00cd 00cdcd e5e5e5"
XTERM += " 7f7f7f ff0000 00ff00 ffff00 5c5cff ff00ff 00ffff ffffff"


def luminance(number):
    """As WCAG defines it."""
    channels = [byte / 255 for byte in bytes.fromhex(XTERM.split()[number])]
    red, green, blue = (c / 12.92 if c < 0.04 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize(("ink", "paper"), [(0, 15), (7, 0)], ids=["light", "dark"])
def test_every_colour_can_be_read_on_a_light_and_on_a_dark_background(ink, paper):
    game = crowded()
    game.last_turns = 2
    for line in draw_board(naming_of(game), seen(game, 0), 80):
        for text, style, _ in line.render(Console()):
            front = style.color.number if style and style.color else ink
            back = style.bgcolor.number if style and style.bgcolor else paper
            darker, lighter = sorted(map(luminance, (front, back)))
            assert (lighter + 0.05) / (darker + 0.05) >= 3, text


def test_a_few_coins_are_a_sum_and_many_get_their_total():
    naming = naming_of(position())
    assert naming.coins(["coin-3", "coin-1", "coin-1"]) == "1+1+3"
    assert naming.coins(["coin-1"] * 9 + ["coin-3"]) == "12 (9×1+3)"


def test_the_servers_sentences_keep_bold_names_and_coloured_cubes():
    game = position(["crown"], red=1, green=1)
    build(game, 1, 0, "red green", "ring", "ring")
    apply(game, {"kind": "rob", "seat": 1, "safe": 0, "cubes": ["red", "green"]})
    events = seen(game, 1)["events"]
    [told] = tell(naming_of(game, me=1), events)
    assert told.plain == " ".join(event["text"] for event in events)
    styles = {told.plain[span.start : span.end]: span.style for span in told.spans}
    assert (styles["Me"], styles["green"]) == ("bold", "black on green")


def test_the_end_opens_every_safe_and_names_the_winners():
    game = position(seats=2)
    build(game, 0, 0, "red", "crown")
    build(game, 1, 2, "green red", "ring", "ring")
    game.phase, game.reason = "over", "dawn"
    lines = text_of(tell_ending(naming_of(game), view(game, 0)["shown"], outcome(game), 80))
    assert "[3] G R    Ring 4, Ring 4" in lines
    assert lines.endswith("Final scores: Me 8, Anna 8.\nMe and Anna share the win.")


@pytest.mark.parametrize(("rules", "takes"), [(1, False), (2, True)])
def test_the_quiet_warning_says_what_would_keep_this_game_going(rules, takes):
    game = position()
    game.rules, game.quiet_since = rules, -38
    warning = draw_board(naming_of(game), seen(game, 0), 80)[-1].plain
    assert "ends in 2 turns, unless someone" in warning
    assert ("takes a card" in warning) == takes
