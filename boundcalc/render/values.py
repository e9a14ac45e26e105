"""The results of `evaluate` and `gain`, as text and as JSON."""

from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction

from boundcalc.bounds.evaluation import Values
from boundcalc.exact.numbers import exact_text, grouped, short_text
from boundcalc.render.results import grounds
from boundcalc.render.text import heading, wrap

_LABELS = {"gamma": "information gain", "critical_gamma": "critical gain"}


def values_text(values: Values) -> str:
    lines = [heading(values.name, values.inputs), f"By {values.source}:"]
    for name, value in values.upper.items():
        line = f"  {_LABELS.get(name, name)} ≤ {_shown(value, ROUND_CEILING)}"
        if name in values.lower:
            line += f"   (and ≥ {_shown(values.lower[name], ROUND_FLOOR)}, by greedy selection)"
        lines.append(line)
    lines += [wrap(note, "  ") for note in values.notes]
    return "\n".join(lines + grounds({values.name: values}))


def values_json(values: Values) -> dict[str, object]:
    return {
        **vars(values),
        "upper": {name: exact_text(value) for name, value in values.upper.items()},
        "lower": {name: exact_text(value) for name, value in values.lower.items()},
    }


def _shown(value: Fraction, rounding: str) -> str:
    whole = value.denominator == 1 and abs(value) < 10**12
    return grouped(int(value)) if whole else short_text(value, 6, rounding)
