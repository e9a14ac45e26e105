"""An order with its constant and its logarithm written out, as the kernel has replayed it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import ROUND_CEILING
from fractions import Fraction

from boundcalc.expr.nodes import ONE, Comparison, Node, factors_of, multiply, number, power
from boundcalc.kernel.explicit_orders import hidden_logarithm, replay_order
from boundcalc.kernel.order_claims import Order
from boundcalc.kernel.order_rules import Reason
from boundcalc.kernel.region import Region
from boundcalc.kernel.terms import InvalidError
from boundcalc.numeric.digits import significant
from boundcalc.numeric.numbers import from_fmpq
from boundcalc.orders.estimating import Estimator

_COST_OF_A_LOGARITHM = 30.0  # in the programme: one power less is worth a constant of e³⁰


@dataclass(frozen=True)
class Explicit:
    """That order.small ≤ constant·order.large·logarithm^log_power."""

    order: Order
    constant: Fraction
    logarithm: Node = ONE
    log_power: Fraction = Fraction(0)
    reason: Reason | None = None  # its proof, if that is by the rules for orders
    region: Region | None = None  # in which that proof holds

    @property
    def written_constant(self) -> Fraction:
        """That of `inequality`, where a lower bound has it on the other side."""
        return 1 / self.constant if self.order.is_lower else self.constant

    @property
    def inequality(self) -> Comparison:
        small, large, is_lower = self.order.small, self.order.large, self.order.is_lower
        p = -self.log_power if is_lower else self.log_power
        logs = [] if not p else [self.logarithm if p == 1 else power(self.logarithm, number(p))]
        factors = [number(self.written_constant), *factors_of(small if is_lower else large), *logs]
        scaled = multiply(*(factor for factor in factors if factor != ONE))
        return Comparison(large, ">=", scaled) if is_lower else Comparison(small, "<=", scaled)


def made_explicit(
    estimator: Estimator,
    order: Order,
    hidden: Iterable[Node] = (),
    logarithm_in: Region | None = None,
) -> Explicit:
    """Raises InvalidError if no proof is found. An Õ hides the logarithms of `hidden`.

    Their logarithm is written for the estimator's region, or else for a wider one.
    """
    region = estimator.region
    logarithm = hidden_logarithm(hidden, logarithm_in or region)
    bases = {logarithm: _COST_OF_A_LOGARITHM} if order.hides_logs and logarithm.symbols else {}
    proof = estimator.prove(order.small, order.large, bases)
    log_power = from_fmpq(proof.powers[logarithm]) if proof.powers else Fraction(0)
    constant = replay_order(region, order, logarithm, log_power, proof.reason)
    # The large side is not negative, so the constant may be rounded up.
    if region.has_sign(order.large, ">=") and max(constant.as_integer_ratio()) > 10:
        constant = Fraction(significant(constant, 1 if constant < 10 else 2, ROUND_CEILING))
    return Explicit(order, constant, logarithm, log_power, proof.reason, region)


def within_logarithms(formula: Node) -> list[Node]:
    """Its logarithms; and its sums, which may add up to one."""
    return [node for node in formula.walk() if node.kind in ("ln", "log2", "log10", "sum over")]


def small_differences(formula: Node, region: Region) -> Iterator[Node]:
    """Those such as 1 − γ, which come near 0 while no variable does."""
    for node in formula.walk():
        if node.kind == "+" and node.size < 10 and node.symbols <= region.variables:
            with suppress(InvalidError):
                is_difference = any(region.has_sign(term, "<") for term in node.parts)
                if is_difference and region.has_sign(node, ">") and region.range(node).low == 0:
                    yield node
