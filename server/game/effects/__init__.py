"""The card effects (section 6 of the rules). Each file here is one, and is found by its name."""

from importlib import import_module
from pkgutil import iter_modules

from server.game.effect import Equipment, Trap

_FOUND = {
    module.name.replace("_", "-"): import_module(f"{__name__}.{module.name}").EFFECT
    for module in iter_modules(__path__)
}
EQUIPMENT = {name: effect for name, effect in _FOUND.items() if isinstance(effect, Equipment)}
TRAPS = {name: effect for name, effect in _FOUND.items() if isinstance(effect, Trap)}
