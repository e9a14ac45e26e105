"""The rules that a check takes on only if it asks for them. Each set adds to what is trusted."""

from boundcalc.kernel import limit_rules, solver
from boundcalc.kernel.rules import RULES, Rules, by_name

_OF_LIMITS = by_name(
    limit_rules.telescope_series,
    limit_rules.integral_test,
    limit_rules.known_series,
    limit_rules.integrate,
    limit_rules.empty_integral,
    limit_rules.split_integral,
    limit_rules.sum_by_integral,
    limit_rules.forget_limits,
)
WITH_LIMITS: Rules = {**RULES, **_OF_LIMITS}
WITH_LIMITS_AND_Z3: Rules = {**WITH_LIMITS, **by_name(solver.z3)}
