"""Certified bounds and exact verification for Bilinear Classes (Du et al., 2021).

Names are imported on first use, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from boundcalc.bounds.catalogue import catalogue as catalogue
    from boundcalc.bounds.dominance import dominance as dominance
    from boundcalc.bounds.evaluation import evaluate as evaluate
    from boundcalc.bounds.evaluation import gain as gain
    from boundcalc.bounds.request import show as show
    from boundcalc.bounds.solvers import accuracy as accuracy
    from boundcalc.bounds.solvers import samples as samples
    from boundcalc.exact.errors import BoundcalcError as BoundcalcError
    from boundcalc.exact.errors import InputError as InputError
    from boundcalc.exact.errors import UndecidedError as UndecidedError
    from boundcalc.mdp.process import MDP as MDP
    from boundcalc.workflows.audit import audit as audit
    from boundcalc.workflows.inspect import inspect as inspect
    from boundcalc.workflows.plot import plot as plot
    from boundcalc.workflows.report import report as report
    from boundcalc.workflows.run import run as run
    from boundcalc.workflows.table import table as table
    from boundcalc.workflows.verify import verify as verify

_EXPORTS = {
    "BoundcalcError": "exact.errors",
    "InputError": "exact.errors",
    "UndecidedError": "exact.errors",
    "accuracy": "bounds.solvers",
    "catalogue": "bounds.catalogue",
    "dominance": "bounds.dominance",
    "samples": "bounds.solvers",
    "show": "bounds.request",
    "evaluate": "bounds.evaluation",
    "gain": "bounds.evaluation",
    "MDP": "mdp.process",
    "audit": "workflows.audit",
    "inspect": "workflows.inspect",
    "plot": "workflows.plot",
    "report": "workflows.report",
    "run": "workflows.run",
    "table": "workflows.table",
    "verify": "workflows.verify",
}

__all__ = list(_EXPORTS)


def __getattr__(name: str) -> Any:
    if name == "testing":
        return import_module("boundcalc.testing")
    if name not in _EXPORTS:
        raise AttributeError(f"module 'boundcalc' has no attribute {name!r}")
    return getattr(import_module(f"boundcalc.{_EXPORTS[name]}"), name)


def __dir__() -> list[str]:
    return __all__
