from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction

import flint
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boundcalc import InputError
from boundcalc.numeric.digits import exact_text, grouped, short_text
from boundcalc.numeric.numbers import to_fraction
from boundcalc.support.precision import precision


@pytest.mark.parametrize(
    "value", [0.1, "0.1", " 1/10 ", "1e-1", Decimal("0.1"), np.float32(0.1), np.float64(0.1)]
)
def test_a_tenth_is_exact_however_it_is_written(value):
    assert to_fraction(value) == Fraction(1, 10)


def test_numpy_integers_do_not_wrap_around():
    assert to_fraction(Fraction(np.int64(1), np.int64(7))) ** 23 == Fraction(1, 7**23)


@pytest.mark.parametrize(
    "value", [float("nan"), float("inf"), True, None, "1/0", "", "1,5", "1e99999999999", [1]]
)
def test_what_is_no_number_is_refused(value):
    with pytest.raises(InputError):
        to_fraction(value)


@given(st.fractions(), st.integers(0, 40), st.integers(0, 400))
def test_exact_text_reads_back(value, twos, fives):
    for number in (value, Fraction(value.numerator, 2**twos * 5**fives)):
        assert Fraction(exact_text(number)) == number
    assert "/" not in exact_text(Fraction(1, 2**twos * 5**fives))


def test_more_digits_than_python_will_print():
    assert exact_text(10**5000) == "1" + "0" * 5000
    assert grouped(10**6000) == "1" + ",000" * 2000


@pytest.mark.parametrize(
    ("value", "text"),
    [(528404785911, "5.29e11"), (999001, "1e6"), (1000, "1000"), (Fraction(1, 3), "0.334")],
)
def test_short_text_rounds_up(value, text):
    assert short_text(value) == text


def test_precision_is_private_to_its_block():
    def work(bits):
        with precision(bits):
            return {flint.ctx.prec for _ in range(20_000)}

    before = flint.ctx.prec
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, [64, 128, 256, 512])) == [{64}, {128}, {256}, {512}]
    assert flint.ctx.prec == before


@pytest.mark.parametrize("exponent", [20_000, -20_000])
def test_numbers_reach_the_stated_limit_and_no_further(exponent):
    assert short_text(to_fraction(f"1e{exponent}")) == f"1e{exponent}"
    with pytest.raises(InputError, match="out of range"):
        to_fraction(f"1e{exponent + exponent // 20_000}")
