"""The hooks of means. The work is in `chance`."""

from symbound.search.hooks import Hooks
from symbound.search.theories.chance import bounds, knowledge
from symbound.search.theories.chance.means import means_of

HOOKS = {
    "mean": Hooks(
        step=lambda ws, term: means_of(ws).step(term),
        sign=bounds.sign,
        bounds=bounds.bounds,
        existence=lambda ws, term: means_of(ws).exists(term),
        goal=bounds.as_one_mean,
    ),
    "known": Hooks(step=lambda ws, term: ws.derive("known_value", [term]), existence=knowledge.knowing),
    "independent": Hooks(existence=knowledge.of_members),
}
