"""What must hold on every screen of a game, at every size."""

import pytest

from tests.web.browser import LAPTOP, PHONE, SIDEWAYS
from tests.web.screens import add_axe, faults, positions, tour

pytestmark = pytest.mark.slow

SMALL_PHONE = {**PHONE, "viewport": {"width": 320, "height": 568}}
WHOLE_TABLE = ".mat, .loot .cards, .fence, .status, .clock"


@pytest.fixture(scope="module")
def games():
    return positions()


def check_every_screen(context, site, games):
    found = {}
    for name, script in tour(context, site, games):
        if name == "opening":
            assert script.in_full_view(WHOLE_TABLE)
        if name in ("upgrade", "examine", "rob", "theft", "rekey"):
            assert script.in_full_view(".status, .confirm, .prompt .option, .wheel")
        found[name] = faults(script.page)
    assert not any(found.values()), "\n".join(f"{k}: {v}" for k, v in found.items() if v)


def test_four_seats_fit_the_smallest_phone_with_text_and_targets_of_a_fair_size(
    device, site, games
):
    check_every_screen(device(**SMALL_PHONE, locale="it-IT"), site, games)


@pytest.mark.parametrize(
    ("screen", "locale", "scheme"),
    [(PHONE, "en-GB", "light"), (SIDEWAYS, "it-IT", "dark"), (LAPTOP, "it-IT", "dark")],
    ids=["phone", "sideways", "laptop"],
)
def test_so_do_other_screens_and_axe_finds_nothing_serious(
    device, site, games, screen, locale, scheme
):
    context = device(**screen, locale=locale, color_scheme=scheme)
    add_axe(context)
    check_every_screen(context, site, games)
