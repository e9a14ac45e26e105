"""A small valid file of each kind, and a command that reads it."""

import io
import json
import shlex
from typing import NamedTuple

import numpy as np


class Sample(NamedTuple):
    suffix: str
    content: bytes
    command: str  # with {} for the file
    status: int = 0

    def line(self, path):
        return self.command.replace("{}", shlex.quote(str(path)))


def npz(arrays, save=np.savez):
    save(buffer := io.BytesIO(), **arrays)
    return buffer.getvalue()


def as_json(data):
    return json.dumps(data, indent=1).encode()


THEOREM = '''\
# A comment
format = 1
title = "Occam"
source = "Folklore"
assumptions = ["""The samples are
independent."""]
requires = ["N >= 1", "0 < delta < 1"]
vacuous = 1

[symbols]
N = { about = "hypotheses", integer = true, keep_log = true, latex = 'N_0' }
delta = { about = "risk", default = 0.05 }

[define]
"conf(x)" = "ln(2*N/x)"
bound = """sqrt(conf(delta)
  / (2*m))"""
trajectories = "m"

[methods.solved]
caveat = "Loose."

[methods.closed.define]
m = "conf(delta)/epsilon^2"
'''

COROLLARY = """\
title = "Occam, paid twice"
applies = ["base.toml"]
replaces = ["trajectories"]
outputs = ["bound"]
cases = { "kind=plain" = "base.toml" }

[define]
N = 1000
trajectories = "2*m"
"""

CLAIMS = '''\
source = "Folklore"
requires = ["x >= 1"]
symbols.x = { about = "a size" }
define."f(t)" = "t^2"

[claims.square]
about = """Squares
grow."""
claim = "f(x) + c >= x + n"
given = ["1 <= n <= 3"]
integer = "n"
define = { c = 3 }
expect = "proved"
'''

REPORT = '''\
format = 1

[[output]]
kind = "counts"
files = ["out/cost.tex", "out/cost.md"]
caption = """Occam's
cost."""
label = "tab:cost"
environment = "table"
templates = { latex = "rows.tex" }
names = ["base.toml"]
method = "solved"
across = "epsilon"
columns = ["m"]
digits = 3
rename = { m = "batch" }
values = { epsilon = [0.1, 0.5], N = "10..1000:2" }
'''

TEMPLATE = r"""<@# A comment #@>
% Occam
<@ for row in rows @>
<@= row.cells | join(" & ") @> \\
<@ endfor @>
"""

MDP = {
    "format": 1,
    "layout": "SAS",
    "transitions": [[[0.1, 0.9], [1, 0]], [[0.5, 0.5], [0, 1]]],
    "rewards": [[0, 0.25], [1, 0.5]],
    "start": [0.5, 0.5],
}
PAIRS = {
    "layout": "pairs",
    "transitions": [[0.1, 0.9], [1, 0], [0, 1]],
    "rewards": [0, 0.25, 1],
    "s_indices": [0, 0, 1],
    "a_indices": [0, 1, 0],
    "start": 0,
}
CLASS = {"format": 1, "Q": [[[[0.5, 0], [0, 1]]], [[[0, 0.75], [1, 0]]]]}
FEATURES = {"features": [[1, 0], [0, 1], [0.75, 0.75]]}
KERNEL = {"kernel": [[1, 0.5], [0.5, 1]]}
COUNTEREXAMPLE = {
    "format": 1,
    "model": "linear-qv",
    "as_printed": True,
    "instance": {
        "start": ["1"],
        "P": [[[["1"]]], [[["1"]]]],
        "r": [[["0"]], [["0"]]],
        "phi": [[["1/4"]]],
        "psi": [["1/4"]],
        "w": [[["0"], ["0"]], [["1"], ["1"]]],
        "theta": [[["0"], ["0"]], [["1"], ["1"]]],
    },
}

# What the samples refer to, from their own folder or from the working directory.
NEIGHBOURS = {
    "base.toml": THEOREM.encode(),
    "rows.tex": TEMPLATE.encode(),
    "two.json": as_json(MDP),
}

_MDP, _CLASS = "inspect {} H=3", "inspect two.json H=1 --hypotheses {}"
SAMPLES = {
    "theorem": Sample(".toml", THEOREM.encode(), "samples {} epsilon=0.1 N=1000"),
    "corollary": Sample(".toml", COROLLARY.encode(), "samples {} epsilon=0.1 kind=plain"),
    "claims": Sample(".toml", CLAIMS.encode(), "audit {}"),
    "report": Sample(".toml", REPORT.encode(), "report {}"),
    "template": Sample(
        ".tex", TEMPLATE.encode(), "table base.toml epsilon=0.1 N=9 --format latex --template {}"
    ),
    "mdp": Sample(".json", as_json(MDP), _MDP),
    "mdp-npz": Sample(".npz", npz(MDP), _MDP),
    "pairs": Sample(".json", as_json(PAIRS), _MDP),
    "class": Sample(".json", as_json(CLASS), _CLASS),
    "class-npz": Sample(".npz", npz(CLASS, np.savez_compressed), _CLASS),
    "features": Sample(".json", as_json(FEATURES), "gain features={} lambda=1 n=2"),
    "kernel": Sample(".json", as_json(KERNEL), "gain kernel={} lambda=1 n=2"),
    "kernel-npz": Sample(".npz", npz(KERNEL), "gain kernel={} lambda=1 n=2"),
    "replay": Sample(".json", as_json(COUNTEREXAMPLE), "verify --replay {}", status=1),
}


def furnish(folder):
    folder.mkdir(exist_ok=True)
    for name, content in NEIGHBOURS.items():
        (folder / name).write_bytes(content)
    return folder
