"""How a result shows itself at a prompt and in a notebook."""

from html import escape


class Displayed:
    """Shows as its `str`, which subclasses take from `boundcalc.render` when first asked."""

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str | None:
        return f"<pre>{escape(str(self))}</pre>"
