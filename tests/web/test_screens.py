"""What must hold on every screen, at every size."""

from pathlib import Path

import pytest

from tests.web.browser import LAPTOP, PHONE, SIDEWAYS
from tests.web.screens import positions, tour

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
AUDIT = """async () => (await axe.run({ resultTypes: ["violations"], preload: false })).violations
  .filter(({ impact }) => ["serious", "critical"].includes(impact))
  .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`))"""
# Nothing may need scrolling sideways.
TOO_WIDE = """[...document.querySelectorAll("html, .board, .dock, .talk, .content")]
  .filter((part) => part.scrollWidth > part.clientWidth + 1).map((part) => part.className)"""
WHOLE_TABLE = ".mat, .loot, .fence, .status, .clock"

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def games():
    return positions()


@pytest.mark.parametrize(
    ("screen", "locale", "scheme"),
    [(PHONE, "it-IT", "light"), (SIDEWAYS, "en-GB", "dark"), (LAPTOP, "it-IT", "dark")],
    ids=["phone", "sideways", "laptop"],
)
def test_every_screen_fits_and_axe_finds_nothing_serious(
    device, site, games, screen, locale, scheme
):
    if not AXE.exists():
        pytest.skip("run `npm install` first")
    context = device(**screen, locale=locale, color_scheme=scheme)
    # axe waits on timers, and the script stops the page's: give it the real ones.
    timers = "const { setTimeout, clearTimeout } = window;"
    context.add_init_script(f"{{ {timers} {AXE.read_text('utf-8')} }}")
    faults = {}
    for name, script in tour(context, site, games):
        if name in ("opening", "turn", "upgrade"):
            assert script.in_full_view(WHOLE_TABLE)
        if name in ("upgrade", "examine", "rob", "theft", "rekey"):
            assert script.in_full_view(".status, .confirm, .option, .wheel")
        faults[name] = script.page.evaluate(TOO_WIDE) + script.page.evaluate(AUDIT)
    assert not any(faults.values()), "\n".join(f"{k}: {v}" for k, v in faults.items() if v)
