"""Letters that may depend on a variable without showing it.

The kernel holds every other letter fixed under a derivative, an integral, a sum or an expectation. That is right for
a declared symbol, and for an undeclared one where the operand shows its variable, as in ∇ₓ xᵀAx. Where an operand
does not, as in ∂L/∂θ, the undeclared letters become unknown functions of the variable.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from symbound.dependence.graph import letters
from symbound.elaborate.context import Context
from symbound.elaborate.substitution import indexed_by
from symbound.errors import Unread
from symbound.kernel import terms as t
from symbound.kernel.terms import BINDERS, Term
from symbound.operators.sets import is_over_named_set, set_of
from symbound.syntax.alphabet import core, subscript_letters
from symbound.syntax.derivative_names import differentiated
from symbound.syntax.operators import FUNCTION, HOLE, Template, letters_in_scripts, operator_named

_FUNCTION_LETTERS = ("f", "g", "h", "F", "J", "L", r"\ell")


class UnknownFunctions:
    """Rewrites the terms of one formula. `undeclared` are the names of its symbols and families that may vary."""

    def __init__(
        self, context: Context, roots: Sequence[Term], undeclared: Collection[str], steady: Collection[str] = ()
    ) -> None:
        self.context = context
        self.changed: dict[str, None] = {}
        binders = [term for term in t.subterms(*roots) if term.op in BINDERS and term.shape != t.MISFIT]
        derivatives = [term for term in binders if term.op == "diff"]
        domains = {term.args[2].data for term in binders if is_over_named_set(term)}
        self._sets = domains | set(map(set_of, binders))
        self._has_binders = bool(binders)
        outside = _outside(roots, lambda term: term.op == "integral") if binders else set()
        shows_all = all(
            _shows_its_variable(term, steady) or (term.op == "integral" and _is_constant(term.args[0], outside))
            for term in binders
        )
        self._is_steady_throughout = (
            shows_all and bool(derivatives) and all(term.args[1].data in steady for term in derivatives)
        )
        entries = tuple(
            f"{term.args[1].data}_" for term in binders if term.args[1].shape != t.SCALAR
        )  # x_k moves with x
        # The L of ∫ L t dt = L/2 is no function, since it stands outside too.
        constants = (
            {term.data for term in _outside(roots, binders.__contains__)} if binders and not derivatives else set()
        )
        functions = {name for name in undeclared if core(name) in _FUNCTION_LETTERS} - constants
        self.undeclared = {
            name for name in undeclared if not shows_all or name in functions or name.startswith(entries)
        }
        # The undeclared letters that are taken for constants, each with the variable.
        self.held = {
            letter.data: term.args[1].data
            for term in binders
            for letter in sorted(term.args[0].free - {term.args[1]}, key=lambda letter: letter.data)
            if not t.counts(term) and letter.data in undeclared and letter.data not in self.undeclared
        }
        # A letter under a derivative is a function wherever it stands, so that the product rule can be stated.
        self._everywhere = tuple(dict.fromkeys(term.args[1] for term in derivatives))
        self._moving = {part.data for term in derivatives for part in t.subterms(term.args[0]) if part.data}
        self._moving = self._moving.union(
            *(context.dependence.sources(name) for name in self._moving & context.dependence.formulas.keys())
        )
        self._plain = {term.args[0] for term in derivatives if term.args[0].op in ("symbol", "item")} - {
            term.args[0] for term in derivatives if term.args[0] is term.args[1]
        }
        for term in derivatives:
            if term.args[0] in self._everywhere and term.args[0] is not term.args[1]:
                raise Unread(f"{term.args[0].data} is both a variable and a function of {term.args[1].data}")
        for term in binders if context.parameters else ():
            _require_steady_law(context, term)
        self._constants = _outside(roots, _hides_its_index) if binders else set()
        self._done: dict[tuple[Term, tuple[Term, ...]], Term] = {}

    def apply(self, term: Term) -> Term:
        return self._visit(term, ()) if self._has_binders else term

    def _visit(self, term: Term, binders: tuple[Term, ...]) -> Term:
        key = (term, binders)
        if key not in self._done:
            self._done[key] = self._rewrite(term, binders)
        return self._done[key]

    def _rewrite(self, term: Term, binders: tuple[Term, ...]) -> Term:
        if term.op in BINDERS and term.shape != t.MISFIT:
            body = self._visit(term.args[0], binders if term.op == "diff" else (*binders, term))
            body = indexed_by(body, term.args[1], set_of(term)) if term.args[1].op == "index" else body
            rest = term.args[2:] if term.op == "diff" else [self._visit(arg, binders) for arg in term.args[2:]]
            return t.with_args(term, body, term.args[1], *rest)
        args = tuple(arg if _is_a_tag(arg, term) else self._visit(arg, binders) for arg in term.args)
        variables = self._variables(term, binders) if term.op in ("symbol", "item", "apply") else []
        if term.op == "apply":
            variables = [variable for variable in variables if not any(variable in arg.free for arg in args)]
            name = (
                term.data
                if args or not variables or HOLE in term.data
                else Template("{" + term.data + "}", letter=term.data)
            )
            return t.apply(name, (*args, *variables), term.shape)
        if not variables:
            return t.with_args(term, *args) if args else term
        formula = self.context.dependence.formulas.get(term.data) if term.op == "symbol" else None
        sources = self.context.dependence.sources(term.data)
        if (
            formula
            and formula.shape == term.shape
            and term.data not in sources
            and {v.data for v in variables} <= sources
        ):
            return t.named(term.data, self._visit(formula, binders))
        self.changed[term.data] = None
        member = Template(f"{{{term.data}}}_{{{','.join(HOLE * len(args))}}}", letter=term.data)
        name = term.data if term.op == "symbol" else member
        return t.apply(name, (*args, *variables), term.shape)

    def _variables(self, term: Term, binders: tuple[Term, ...]) -> list[Term]:
        """The variables that a symbol, a member of a family or an opaque term may depend on."""
        name, bound = term.data, [binder.args[1] for binder in binders]
        if term in bound or term in self._everywhere or name in self._sets:
            return []
        if term.op == "apply" and differentiated(name)[0] in self.context.domains:
            return []
        is_open = term.op == "apply" or name in self.undeclared
        shown = [name, *subscript_letters(name)] if term.op != "apply" else []
        if term.op == "apply" and self._is_steady_throughout:  # but for a function with a label, as the Q of a policy
            is_open = not name.startswith(r"\sum") and bool(letters_in_scripts(name) - {HOLE})
        found = [
            v for v in self._everywhere if name in self._moving and (is_open or term in self._plain or v.data in shown)
        ]
        for binder, variable in zip(binders, bound, strict=True):
            if any(term in parameter.free for parameter in binder.args[2:]):
                continue
            if binder.op == "expect":
                varies = is_open or self.context.dependence.is_random(name) and name not in self.context.dependence.laws
            elif term.op == "apply":
                is_a_label = operator_named(name) is FUNCTION and variable.data in subscript_letters(name)
                varies = (operator_named(name).hides_letters or is_a_label) and not t.counts(binder)
            else:
                varies = is_open and not (t.counts(binder) and self._is_steady(term, binder))
                varies |= t.counts(binder) and variable.data in self.context.dependence.bounds(name)
            if (
                varies
                or variable.data in shown[1:]
                or (shown and variable.data in self.context.dependence.sources(name))
            ):
                found.append(variable)
        return list(dict.fromkeys(found))

    def _is_steady(self, term: Term, total: Term) -> bool:
        is_an_optimum = term.op == "symbol" and term.data.endswith(("^{*}", "_{*}", r"_{\star}"))
        return is_an_optimum or term in self._constants or term.op == "item" or total.args[1] in total.args[0].free


def _require_steady_law(context: Context, binder: Term) -> None:
    """Under x ∼ p_θ, a mean of x moves with θ, though it does not show θ."""
    body, variable = binder.args[:2]
    means = [part for part in t.subterms(body) if t.kind(part) == "mean"] if variable.op != "index" else []
    graph = context.dependence
    moving = {x for x, name in context.parameters if means and variable.data in (name, *graph.sources(name))}
    if any(name in moving or moving & graph.sources(name) for name in letters(*means) - {variable.data}):
        raise Unread(f"the law of {min(moving)} moves with {variable.data}: write the mean out in terms of that")


def _shows_its_variable(binder: Term, steady: Collection[str]) -> bool:
    """A derivative by a `steady` θ is shown it by the subscript of p_θ too."""
    body, variable = binder.args[:2]
    names = (part.data for part in t.subterms(body) if part.op == "apply" and variable.data in steady)
    return variable in body.free or any(variable.data in letters_in_scripts(name) for name in names)


def _is_a_tag(argument: Term, call: Term) -> bool:
    """Whether it is the last argument, which is not printed, that tells p(x) from p(y)."""
    is_hidden = call.op == "apply" and 0 < call.data.count(HOLE) == len(call.args) - 1 and argument is call.args[-1]
    return is_hidden and argument.op == "apply" and not argument.args


def _hides_its_index(term: Term) -> bool:
    return t.counts(term) and term.args[1] not in term.args[0].free


def _is_constant(integrand: Term, outside: set[Term]) -> bool:
    """Whether it is a number, or a formula in letters that stand outside the integral too."""
    return bool(integrand.args or not integrand.free) and integrand.free <= outside


def _outside(roots: Sequence[Term], binds: Callable[[Term], bool]) -> set[Term]:
    """A symbol that also stands outside every sum cannot depend on an index. The same goes for an integral."""
    seen, stack = set[Term](), list(roots)
    while stack:
        term = stack.pop()
        if term not in seen:
            seen.add(term)
            stack += term.args[2:] if binds(term) else term.args
    return seen
