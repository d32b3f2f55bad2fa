"""The hooks of means. The work is in `chance`."""

from symbound.search.hooks import Hooks
from symbound.search.theories.chance import bounds, knowledge, total_expectation
from symbound.search.theories.chance.means import means_of

_SIDES = ("mean", "add", "mul", "div")  # of an inequality between means
HOOKS = {
    "mean": Hooks(
        step=lambda ws, term: means_of(ws).step(term),
        sign=bounds.sign,
        bounds=bounds.bounds,
        consequences=bounds.symmetry,
        existence=lambda ws, term: means_of(ws).exists(term),
        goal=lambda *args: total_expectation.from_conditional(*args) or bounds.as_one_mean(*args),
    ),
    "known": Hooks(step=lambda ws, term: ws.derive("known_value", [term]), existence=knowledge.knowing),
    "independent": Hooks(existence=knowledge.of_members),
}
HOOKS |= {kind: HOOKS.get(kind, Hooks())._replace(glance=total_expectation.for_a_function) for kind in _SIDES}
