"""Certified bounds and exact verification for Bilinear Classes (Du et al., 2021).

Names are imported on first use, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from boundcalc.bounds.catalogue import catalogue as catalogue
    from boundcalc.bounds.catalogue import show as show
    from boundcalc.bounds.dominance import dominance as dominance
    from boundcalc.bounds.solvers import accuracy as accuracy
    from boundcalc.bounds.solvers import samples as samples
    from boundcalc.exact.errors import BoundcalcError as BoundcalcError
    from boundcalc.exact.errors import InputError as InputError
    from boundcalc.exact.errors import UndecidedError as UndecidedError

_EXPORTS = {
    "BoundcalcError": "exact.errors",
    "InputError": "exact.errors",
    "UndecidedError": "exact.errors",
    "accuracy": "bounds.solvers",
    "catalogue": "bounds.catalogue",
    "dominance": "bounds.dominance",
    "samples": "bounds.solvers",
    "show": "bounds.catalogue",
}

__all__ = list(_EXPORTS)


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module 'boundcalc' has no attribute {name!r}")
    return getattr(import_module(f"boundcalc.{_EXPORTS[name]}"), name)


def __dir__() -> list[str]:
    return __all__
