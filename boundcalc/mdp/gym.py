"""MDPs from the transition tables of Gymnasium's toy-text environments."""

import warnings
from collections.abc import Mapping
from inspect import signature
from typing import Any

from boundcalc.exact.errors import InputError, require_extra, shorten, suggestion
from boundcalc.mdp.building import RawRow, build
from boundcalc.mdp.limits import read_horizon
from boundcalc.mdp.origin import Origin
from boundcalc.mdp.process import MDP

# Any other wrapper may change what the agent sees or is paid, which the table would not show.
_HARMLESS = {"TimeLimit", "OrderEnforcing", "PassiveEnvChecker", "RecordEpisodeStatistics"}


def from_gym(environment: Any, horizon: object, arguments: Mapping[str, Any]) -> MDP:
    require_extra("gymnasium", "gym")
    import gymnasium

    H = read_horizon(horizon)
    if isinstance(environment, str):
        environment = _make(environment, arguments)
    elif arguments or not isinstance(environment, gymnasium.Env):
        raise InputError("give an environment's ID with its arguments, or an environment alone")
    core, spec = environment.unwrapped, environment.spec
    name = spec.id if spec else type(core).__name__
    _check_table(environment, name)

    S, A = int(core.observation_space.n), int(core.action_space.n)
    table = [[_row(core.P, s, a, S) for a in range(A)] for s in range(S)]
    start, changes = list(core.initial_state_distrib), []
    ends = any(s_next == S for actions in table for row in actions for *_, s_next in row or ())
    if ends:
        table.append([[(1, 0, S)]] * A)
        start.append(0)
        changes.append(f"Terminating steps lead to an added state, {S}, which pays 0 for ever.")
    if spec and spec.max_episode_steps and spec.max_episode_steps < H:
        changes.append(f"The time limit of {spec.max_episode_steps} steps was lifted.")
    settings = "".join(f" {key}={value}" for key, value in (spec.kwargs if spec else {}).items())
    version = f"Gymnasium {gymnasium.__version__}"
    origin = Origin(f"gym:{name}{settings}", version, tuple(changes), S if ends else None)
    return build([table], H, start, origin)


def _make(name: str, arguments: Mapping[str, Any]) -> Any:
    import gymnasium

    # Only registered IDs: `make` would import whatever module an ID such as "module:Env" names.
    if name not in gymnasium.registry:
        hint = suggestion(name, gymnasium.registry)
        raise InputError(f"Gymnasium has no environment {shorten(name)}{hint}")
    try:
        with warnings.catch_warnings(action="ignore"):
            environment = gymnasium.make(name, **arguments)
    except Exception as error:  # an environment's constructor may raise anything
        cause = shorten(str(error).partition(" was raised from")[0], 120)
        raise InputError(f"cannot make {name}: {type(error).__name__}: {cause}") from None
    for key, parameter in signature(type(environment.unwrapped)).parameters.items():
        # Python takes any text, "no" included, for true.
        if isinstance(parameter.default, bool) and arguments.get(key, True) not in (True, False):
            raise InputError(
                f"{key} = {shorten(str(arguments[key]))}, but it must be true or false"
            )
    if arguments.get("map_name", "") is None and arguments.get("desc") is None:
        raise InputError(f"{name} would draw an unseeded map; give one as desc")
    return environment


def _check_table(environment: Any, name: str) -> None:
    """Refuse an environment that has no table, or that does not follow it."""
    core = environment.unwrapped
    spaces = (getattr(core, space, None) for space in ("observation_space", "action_space"))
    if not hasattr(core, "P") or not all(hasattr(space, "n") for space in spaces):
        raise InputError(f"{name} has no transition table; FrozenLake, CliffWalking and Taxi do")
    if not hasattr(core, "initial_state_distrib"):
        raise InputError(f"{name} does not give its start as initial_state_distrib")
    if getattr(core, "fickle_passenger", False):
        raise InputError(
            f"with fickle_passenger, {name} changes the destination outside its transition table"
        )
    while environment is not core:
        if (wrapper := type(environment).__name__) not in _HARMLESS:
            raise InputError(f"the table of {name} does not show what {wrapper} does; unwrap it")
        environment = environment.env


def _row(P: Any, s: int, a: int, sink: int) -> RawRow:
    try:
        listed = [(p, r, s_next, ends) for p, s_next, r, ends in P[s][a]]
    except (LookupError, TypeError, ValueError):
        raise InputError(
            f"state {s}, action {a}: the table has no list of (p, next state, reward, terminated)"
        ) from None
    for _, _, s_next, _ in listed:
        if s_next not in range(sink):
            raise InputError(
                f"state {s}, action {a}: the next state {s_next} is not in 0 … {sink - 1}"
            )
    return [(p, r, sink if ends else int(s_next)) for p, r, s_next, ends in listed]
