"""Makes table.png from a game among bots, with Chromium and Pillow.

python -m docs.make_screenshot
"""

from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from server.game.deduction import possible
from tests.processes import ServerProcess
from tests.web.browser import LAPTOP, chromium, devices
from tests.web.screens import prey
from tests.web.script import PATH, TOKEN, Script, bot_game, offering, roster


def interest(game):
    """Clues to a safe that leave a choice, then how many different cards are in sight."""
    view = game.state(0)["view"]
    safes = [card for safe in view["you"]["safes"] for card in safe["cards"]]
    in_sight = {*view["loot"], *view["you"]["hand"], *safes}
    failed, seat, safe = prey(game)
    return failed == 2, len(possible(view, seat, safe)) == 4, bool(view["fence"]), len(in_sight)


positions = (game for seed in range(40) for game in bot_game(4, seed, "quick"))
game = max((game.copy() for game in positions if offering("rob")(game)), key=interest)
with (
    TemporaryDirectory() as folder,
    ServerProcess(Path(folder, "db")) as server,
    chromium() as browser,
    devices(browser) as device,
):
    script = Script(device(**LAPTOP), f"http://127.0.0.1:{server.port}", f"{PATH}#seat={TOKEN}")
    script.hear()
    script.admit(game, company=roster(4, changes={3: {"bot": "hard"}}), clock_ms=42_000)
    script.touch("safe/{1}/{2}".format(*prey(game)))
    script.press(script(".prompt [name=kind]").last)
    script.page.mouse.move(0, 0)
    picture = Image.open(BytesIO(script.page.screenshot())).convert("RGB")
# A palette makes the file a third of the size.
picture.quantize(kmeans=2).save(Path(__file__).with_name("table.png"), optimize=True)
