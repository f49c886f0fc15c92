"""Small, proved lookup tables for C, Rust and Python, and quick lookups in arrays.

`pack` turns values, a formula or a function into generated code, and `math` generates libm's
functions for small chips. `Lookup` looks up an array of keys in a table of your own. `game`, `rod`
and `snowman` answer the three problems whose tables are built in.

>>> import dabiao
>>> dabiao.pack(lambda x: x * x, domain=range(100))(12)
144
>>> dabiao.Lookup([22, 80], ["ssh", "http"])([80, 81])
['http', None]
>>> dabiao.game(2, 8, 8)
0.363636
"""

from dabiao._native import VERSION as __version__

__all__ = ["Lookup", "MathLibrary", "Packed", "Rods", "__version__", "game", "math", "pack", "rod", "snowman"]

# The commands import this package too, and importing numpy or even `typing` would take longer than
# most of their runs. So each name is imported from its module when it is first used (PEP 562).
_MODULES = {
    "Lookup": "_lookup",
    "MathLibrary": "_math",
    "Packed": "_packed",
    "Rods": "_problems",
    "game": "_problems",
    "math": "_math",
    "pack": "_pack",
    "rod": "_problems",
    "snowman": "_problems",
}

# Type checkers take any variable of this name to be true, which saves importing it from `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from dabiao._lookup import Lookup
    from dabiao._math import MathLibrary, math
    from dabiao._pack import pack
    from dabiao._packed import Packed
    from dabiao._problems import Rods, game, rod, snowman
else:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name not in _MODULES:
            raise AttributeError(f"module 'dabiao' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"dabiao.{_MODULES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
