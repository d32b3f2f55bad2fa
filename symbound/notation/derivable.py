"""What expressions and equations share: they can be worked out, and then say under which conditions."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import sympy
from sympy.core.function import AppliedUndef

from symbound import _methods

if TYPE_CHECKING:
    from symbound.verdict import Verdict


_KNOWN_FUNCTIONS = (AppliedUndef, sympy.exp, sympy.log, sympy.Abs, sympy.transpose)


class Origin(NamedTuple):
    """Where a result came from. It is no part of the tree, so it does not bear on `==`."""

    verdict: Callable[[], Verdict] | None = None
    given: tuple[Any, ...] = ()  # the hypotheses that it was read or derived under
    needs: tuple[str, ...] = ()
    shortfall: str = ""  # what could not be done
    sources: tuple[Any, ...] = ()  # the equations that it was made from, which must not be used to simplify it away
    conditions: tuple[Any, ...] = ()  # needs as facts, so that a later hypothesis can settle them
    steps: tuple[Any, ...] = ()  # those of a derivation that it was made from

    @property
    def remark(self) -> str:
        conditions = f"if {' and '.join(self.needs)}" if self.needs else ""
        return "; ".join(filter(None, [self.shortfall, conditions]))


def stated(thing: Any) -> Any:
    """A step, a hypothesis or a chain of a derivation stands for its statement."""
    if isinstance(thing, sympy.Basic):
        return thing
    step = getattr(thing, "conclusion", thing)
    return getattr(step, "_as_relation", thing)


def equation_in(thing: Any) -> Any:
    """The equation that a thing is, or that a step or a chain states. Otherwise None."""
    return statement if isinstance(statement := stated(thing), sympy.Equality) else None


def has_equation(*things: Any) -> bool:
    return any(equation_in(thing) is not None for thing in things)


def origin_of(thing: Any) -> Origin:
    """A step comes with the hypotheses that are in force for it, and has no needs if it is proved from them."""
    if (statement := stated(thing)) is not thing:
        step = getattr(thing, "conclusion", thing)
        return Origin(given=step.given, sources=origin_of(statement).sources, steps=(step,))
    return getattr(thing, "_origin", None) or Origin()


def conditions_within(*things: Any) -> Origin:
    """The conditions of the results that stand in these expressions. Their hypotheses do not pass on."""
    trees = [thing for thing in things if isinstance(thing, sympy.Basic)]
    origins = [origin_of(node) for tree in trees for node in sympy.preorder_traversal(tree)]
    needs = tuple(dict.fromkeys(need for origin in origins for need in origin.needs))
    return Origin(needs=needs, conditions=tuple(dict.fromkeys(c for origin in origins for c in origin.conditions)))


def steps_under(origins: Iterable[Origin]) -> tuple[Any, ...]:
    return tuple(dict.fromkeys(step for origin in origins for step in origin.steps))


def substitutions(arguments: tuple[Any, ...]) -> list[Any]:
    """The equations among the arguments of `subs`, if that is what they all are."""
    is_listed = len(arguments) == 1 and isinstance(arguments[0], list | tuple)
    members = list(arguments[0] if is_listed else arguments)
    return members if all(map(has_equation, members)) else []


class Derivable:
    __slots__ = ()

    @property
    def verdict(self) -> Verdict:
        """The kernel's verdict on the step that gave this result."""
        if (find := origin_of(self).verdict) is None:
            raise AttributeError(f"{self} was not derived, so it has no verdict: give a claim to symbound.check")
        return find()

    @property
    def needs(self) -> tuple[str, ...]:
        """The conditions of a result, beyond the hypotheses that were given."""
        return self.verdict.needs if origin_of(self).verdict else conditions_within(self).needs

    def doit(self, given: Any = (), **hints: Any) -> Any:
        """With derivatives, integrals, Gaussian means and sums worked out. What has no closed form stays."""
        return _methods["work_out"](self, given) if hints.get("deep", True) else self

    def simplify(self, given: Any = (), **options: Any) -> Any:
        return _methods["simplify"](self, given) if self._is_known else sympy.simplify(self, **options)

    def expand(self, given: Any = (), **hints: Any) -> Any:
        """With all brackets multiplied out."""
        return _methods["expand"](self, given) if self._is_known else sympy.Expr.expand(self, **hints)

    @property
    def _is_known(self: Any) -> bool:
        """Where it holds a function that only SymPy knows, these methods are SymPy's, and give no verdict."""
        return all(isinstance(call, _KNOWN_FUNCTIONS) for call in self.atoms(sympy.Function))

    def __repr__(self) -> str:
        remark = origin_of(self).remark
        return f"{self}   {remark}" if remark else str(self)

    def _repr_markdown_(self) -> str | None:
        """Jupyter shows the conditions beside the formula. Without any, it takes SymPy's LaTeX."""
        if not (remark := origin_of(self).remark):
            return None
        words = "".join(f"&#{ord(c)};" if c in "\\`*_[]<>&$|~" else c for c in remark)
        return rf"$\displaystyle {sympy.latex(self)}$ &emsp; {words}"
