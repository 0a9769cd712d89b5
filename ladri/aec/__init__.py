"""The game as a PettingZoo AEC environment. docs/pettingzoo.md describes it."""

from importlib.util import find_spec

from ladri.installed_names import check_installed

check_installed()
if not find_spec("pettingzoo"):
    raise ModuleNotFoundError(
        "the environments need ladri's extra `rl`: pip install pettingzoo", name="pettingzoo"
    )

from ladri.aec.environment import LadriEnv  # noqa: E402

env = LadriEnv  # PettingZoo's name for what makes an environment

__all__ = ["LadriEnv", "env"]
