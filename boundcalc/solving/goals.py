"""A goal over the outputs of statements, compiled as a function of its unknown."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache

from flint import ctx

from boundcalc.compute.program import Program, rounded, verdict
from boundcalc.compute.steps import NoValueError
from boundcalc.expr.nodes import Comparison, symbol
from boundcalc.expr.scope import Scope, reachable
from boundcalc.numeric import intervals
from boundcalc.numeric.digits import Side
from boundcalc.numeric.intervals import Interval, UnenclosedError
from boundcalc.solving.axis import MAX_M
from boundcalc.solving.goal_outputs import MethodOutputs
from boundcalc.support.errors import UndecidedError
from boundcalc.support.precision import bits_for

_A_SOLVE = 5000  # what one call of `samples` counts as, in operations
_AN_OPTIMUM = 15_000  # or one that has free parameters to choose
_A_TIE = 100_000  # or a comparison that no precision decides
_OVERHEAD = 20  # and one evaluation, besides its steps
_DIGITS = 12


class CompiledGoal:
    """It holds where the sources' conditions do, and `links` too."""

    def __init__(
        self,
        unknown: str,
        links: Sequence[Comparison],
        scope: Scope,
        sources: Sequence[MethodOutputs],
    ) -> None:
        self.sources, self.spent = sources, 0
        self.scope = {**scope, **{k: v for each in sources for k, v in each.scope().items()}}
        self.varying = [unknown, *(each.prefix + name for each in sources for name in each.chosen)]
        self.conditions = [
            Comparison(each.renamed(link.left), link.relation, each.renamed(link.right))
            for each in sources
            for link in each.links
        ]
        self.links = [*self.conditions, *links]
        self._program = Program(self.scope, self.links, self.varying, where_defined=True)
        # Those that need nothing chosen come first, one by one: where one fails, the rest may be
        # undefined, or costly.
        self._limits = [
            (link, Program(self.scope, [link], [unknown], where_defined=True))
            for link in self.links
            if len(self.links) > 1
            and reachable(link.difference.names, self.scope).isdisjoint(self.varying[1:])
        ]
        self._chosen = cache(self._choose)
        self._verdicts: dict[Fraction, bool | None] = {}
        self._bits = 0  # what the last point took; a range near it will take no less
        # A source's own conditions hold at the m that its search finds, which ranges cannot see.
        self._is_met_by_search = [
            bool(each.chosen) and not each.method.has_closed_form
            for each in sources
            for _ in each.links
        ] + [False] * len(links)

    @property
    def has_ranges(self) -> bool:
        return all(source.has_ranges for source in self.sources)

    def at(self, value: Fraction) -> bool | None:
        if value not in self._verdicts:
            self._verdicts[value] = self._at(value)
        return self._verdicts[value]

    def _at(self, value: Fraction) -> bool | None:
        bits = bits_for(0)  # even for a vast value: only one near the answer needs more

        def judge(differences: list[Interval]) -> bool | None:
            self._spend(self._program, max(ctx.prec, int(value).bit_length()))
            holds = verdict(self.links, differences)
            if holds is not None:
                self._bits = ctx.prec if ctx.prec > bits else 0
            return holds

        try:
            if any(
                self._fails(link, program, intervals.point(value), bits)
                for link, program in self._limits
            ):
                return False
            if (inputs := self._chosen(value)) is None:
                return False
            return self._program.settle(judge, inputs, bits)
        except NoValueError:
            return False
        except (UndecidedError, UnenclosedError):
            self.spent += _A_TIE
            self._spend(self._program, bits)
            return None

    def over(self, low: Fraction, high: Fraction) -> bool | None:
        """True if it holds at every value from low to high, and False if at none."""
        if not self.has_ranges:
            return None
        fineness = int(8 * max(abs(low), abs(high)) / (high - low))
        inputs, bits = [intervals.between(low, high)], max(self._bits, bits_for(fineness))
        if any(self._fails(link, program, inputs[0], bits) for link, program in self._limits):
            return False
        has_sizes = True
        try:
            for source in (each for each in self.sources if each.chosen):
                m, work = source.over(inputs[0], bits, fineness)
                self.spent += work
                if m is None:
                    return False
                has_sizes &= m[1] < MAX_M
                inputs.append(m)
            differences = self._program.run(inputs, bits)
        except (NoValueError, UnenclosedError) as error:
            return False if isinstance(error, NoValueError) else None
        finally:
            self._spend(self._program, max(bits, int(max(-low, high)).bit_length()))
        verdicts = [
            intervals.holds(difference, link.relation)
            for link, difference in zip(self.links, differences, strict=True)
        ]
        if False in verdicts:
            return False
        rest = zip(verdicts, self._is_met_by_search, strict=True)
        return True if has_sizes and all(holds or is_met for holds, is_met in rest) else None

    def _spend(self, program: Program, bits: int) -> None:
        """An operation on long numbers costs more than one on short numbers."""
        self.spent += (program.cost + _OVERHEAD) * (1 + bits // 512)

    def output(self, name: str, side: Side, value: Fraction) -> Fraction:
        program = Program(self.scope, [symbol(name)], self.varying)
        return program.settle(lambda x: rounded(x[0], _DIGITS, side), self._chosen(value) or ())

    def point(self, value: Fraction) -> dict[str, Fraction]:
        """The unknown, and what is chosen at that value of it."""
        return dict(zip(self.varying, map(intervals.upper, self._chosen(value) or ()), strict=True))

    def _fails(self, link: Comparison, program: Program, unknown: Interval, bits: int) -> bool:
        try:
            return verdict([link], program.run([unknown], bits)) is False
        except (NoValueError, UnenclosedError) as error:
            return isinstance(error, NoValueError)
        finally:
            self._spend(program, bits)

    def _choose(self, value: Fraction) -> list[Interval] | None:
        inputs = [intervals.point(value)]
        for source in (each for each in self.sources if each.chosen):
            self.spent += _A_SOLVE if source.has_ranges else _AN_OPTIMUM
            if (chosen := source.at(value)) is None:
                return None
            inputs += chosen
        return inputs
