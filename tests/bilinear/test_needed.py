import json
from fractions import Fraction
from pathlib import Path

import numpy as np

import boundcalc
from boundcalc import MDP
from boundcalc.bilinear.runs.needed import NeededSpec, needed_table
from boundcalc.output.table_formats import TableData
from tests.mdp.instances import lock

REPORTS = Path(__file__).parents[2] / "reports"


def test_the_lock_in_the_reports_is_as_described():
    mdp, Qs = lock([2, 0, 3, 1], 4)
    assert MDP.from_file(REPORTS / "lock.json") == mdp
    stored = json.loads((REPORTS / "lock-class.json").read_text(), parse_float=Fraction)["Q"]
    assert stored == np.array(Qs).tolist()


def test_needed_is_the_cheapest_size_that_works(tmp_path):
    """The arms pay 0 and 1/2 for sure, and the wrong hypothesis says 3/4 of the first.

    Two iterations succeed once one batch rules it out: R < 3/4. At δ = 0.1 and T = 2,
    R = √(11.49/(4m)), which takes m = 8. Four iterations need R < √3·3/4, with R = √(16.19/(4m)),
    which takes m = 4 and costs the same.
    """
    source, tables = tmp_path / "bandit.json", tmp_path / "class.json"
    source.write_text('{"transitions": [[[1], [1]]], "rewards": [[0, 0.5]], "layout": "SAS"}')
    tables.write_text('{"Q": [[[[0.75, 0]]], [[[0, 0.5]]]]}')
    given = {"H": 1, "epsilon": "0.1", "hypotheses": str(tables)}
    spec = NeededSpec(instance=[{"name": "A", "source": str(source), **given}], delta=0.1, trials=5)
    on_policy, uniform = TableData.of(needed_table(spec)).rows
    assert [on_policy[key] for key in ("m", "T", "needed", "failures")] == ["8", "2", "16", "0"]
    assert int(on_policy["certified"]) == boundcalc.run(source, delta=0.1, **given).trajectories
    assert int(uniform["needed"]) == 2 * int(uniform["m"]) * int(uniform["T"])
