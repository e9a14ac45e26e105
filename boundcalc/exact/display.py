"""How a result shows itself in a notebook."""

from html import escape
from typing import Any


class Displayed:
    """Shows as its `str`, which subclasses take from `boundcalc.render` when first asked."""

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str | None:
        return f"<pre>{escape(str(self))}</pre>"
