"""`symbound.parse`, `symbound.simplify` and `symbound.solve`."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

import sympy

from symbound.errors import InputError, Unread
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.notation import expressions as nodes
from symbound.notation.derivable import stated
from symbound.notation.equations import Equality
from symbound.printing import fact_text, term_text
from symbound.solving.jacobian import is_jacobian, jacobian
from symbound.solving.length import CALCULUS
from symbound.solving.linear import solved
from symbound.solving.proof import Derived, as_meant, resting_on, unproved, verdict_on, with_needs
from symbound.solving.reading import Problem, read
from symbound.solving.simplification import expanded, simplified, unchanged, worked_out
from symbound.verdict import CERTIFIED, Premise, Status, Verdict

Method = Callable[[Term, Sequence[Premise]], Derived]
_IN_SYMPY = (sympy.Derivative, sympy.Integral, sympy.Sum)


def parse(latex: str, given: Any = ()) -> Any:
    r"""LaTeX as an expression or a relation of `symbound.notation`. A chain gives the conjunction of its links.

    `given` declares the letters, as for `check`, and stays with the result for `.doit()`, `simplify` and `solve`.

    >>> parse(r"\log\det(cA)", [r"A \in \mathbb{R}^{d \times d}", "c > 0"])
    log det(c A)
    """
    if not isinstance(latex, str):
        raise InputError(f"parse takes a string of LaTeX, and got a {type(latex).__name__}")
    problem = read([latex], given)
    [formula] = problem.formulas
    if isinstance(formula, Term):
        return _result(problem, as_meant(Fact("=", formula, formula), problem.premises).left)
    links = [_result(problem, as_meant(fact, problem.premises)) for fact in formula]
    return links[0] if len(links) == 1 else sympy.And(*links, evaluate=False)


def simplify(expr: Any, given: Any = ()) -> Any:
    r"""A shorter expression that the kernel proves equal, with derivatives, integrals, means and sums worked out.

    Its `needs` are its conditions, and its `verdict` has the proof. A relation has each of its sides simplified.

    >>> simplify(r"\operatorname{tr}(A B A^{-1})", r"A, B \in \mathbb{R}^{d \times d}")
    tr(B)   if A is invertible
    """
    return _derived(expr, given, simplified)


def expand(expr: Any, given: Any = ()) -> Any:
    return _derived(expr, given, expanded)


def work_out(expr: Any, given: Any = ()) -> Any:
    """`.doit()`. SymPy calls that on its operands too, so it costs nothing where there is nothing to do."""
    tree = stated(expr)
    is_ours = tree is not expr or any(map(nodes.is_binder, sympy.preorder_traversal(tree)))
    if not is_ours and not expr.has(*_IN_SYMPY):
        return expr
    try:
        return _derived(expr, given, worked_out)
    except Unread:
        if is_ours:
            raise
        return sympy.Basic.doit(expr)  # plain SymPy that the kernel does not know, and a result with no verdict


def solve(equation: Any, unknown: Any, given: Any = ()) -> Any:
    r"""The one solution of an equation that is linear in a scalar, a vector or a matrix, proved by the kernel.

    An expression stands for the equation that it is zero. The unknown may be a term such as tr(Σ).

    >>> solve("A x = b", "x", [r"A \in \mathbb{R}^{d \times d}", r"x, b \in \mathbb{R}^d"])
    A⁻¹ b   if A is invertible
    """
    problem = read([equation, unknown], given)
    facts, target = problem.formulas
    if not isinstance(target, Term):
        raise InputError("the unknown is a relation: solve takes the equation first, and then what to solve it for")
    if isinstance(facts, Term):
        facts = [t.sign("=", facts)]
    if len(facts) != 1:
        raise InputError(f"solve takes one equation, and got {len(facts)}")
    value, verdict = solved(facts[0], target, problem.premises)
    return _result(problem, value, verdict, source=equation)


def follows(equation: Any, earlier: Sequence[Any], given: Any) -> Verdict:
    """The verdict on an equation that was made from earlier ones."""
    problem = read([equation.func(*equation.args), *earlier], given)
    claim, *used = (facts[0] for facts in problem.formulas if not isinstance(facts, Term))
    steps = [Premise(fact, fact_text(fact), "step") for fact in used]
    return _inheriting(with_needs(verdict_on(claim, [*problem.premises, *steps]), equation._origin.needs), earlier)


def _inheriting(verdict: Verdict, sources: Sequence[Any], met: Collection[str] = ()) -> Verdict:
    """A result is no better than the steps and the derived equations that it came from."""
    for source in sources if verdict.status in CERTIFIED else ():
        if (earlier := getattr(source, "verdict", None)) is None:
            continue
        if earlier.status not in (*CERTIFIED, Status.ASSUMED):
            message = f"it comes from {stated(source)}, which is {earlier.status}"
            return Verdict(Status.OPEN, verdict.claim, message=message)
        verdict = with_needs(verdict, [need for need in earlier.needs if need not in met])
    return verdict


def _derived(expr: Any, given: Any, method: Method) -> Any:
    problem = read([expr], given)
    [formula] = problem.formulas
    if isinstance(formula, Term):
        result = (jacobian if is_jacobian(formula) else method)(formula, problem.premises)
        return _result(problem, *result, _stuck(method, result.term))
    if len(formula) != 1 or formula[0].relation in ("exists", "integer"):
        raise InputError(f"an expression or one relation between two sides is expected, and this is {expr}")
    as_meant(formula[0], [])  # the two sides must fit each other
    others = [premise for premise in problem.premises if premise.fact != formula[0]]
    _, first, second = formula[0]
    is_statement_about_name = first.op == "named" and bool(second.free) and second.op != "named"
    left, right = (unchanged if is_statement_about_name else method)(first, others), method(second, others)
    worst_first = sorted([left, right], key=lambda side: (side.verdict.status in CERTIFIED, side.term in formula[0]))
    verdict = resting_on(worst_first[0].verdict, [worst_first[1].verdict])
    found = Fact(formula[0].relation, left.term, right.term)
    stuck = _stuck(method, right.term) if is_statement_about_name else _stuck(method, left.term, right.term)
    return _result(problem, found, verdict, stuck, source=expr)


def _result(
    problem: Problem, found: Term | Fact, verdict: Verdict | None = None, stuck: Sequence[Term] = (), source: Any = None
) -> Any:
    """`stuck` are the parts that were to be worked out, and are still there. `source` is the relation it came from."""
    result = problem.builder.build(found)
    if not isinstance(result, nodes.Expression | Equality):
        return result
    own = result.func(*result.args)  # the builder's may be an object of the user's
    if isinstance(result, nodes.Leaf):
        own.is_shared = getattr(result, "is_shared", False)
    own._origin = problem.origin
    if verdict is not None:
        inherited = [*problem.origin.conditions, *_conditions(getattr(source, "verdict", None))]
        unmet = unproved(inherited, problem.premises)
        met = set(map(fact_text, inherited)) - set(map(fact_text, unmet))
        final = with_needs(verdict, [need for need in problem.origin.needs if need not in met])
        shortfall = f"no closed form was found for {', '.join(map(term_text, stuck))}" if stuck else ""
        shortfall = "no closed form was found" if found in stuck else shortfall
        if final.status not in CERTIFIED:
            is_open = stuck and final.status is Status.OPEN
            shortfall = f"{shortfall}, nor a proof that it exists" if is_open else f"left as it is: {final.message}"
        elif (final := _inheriting(final, [source], met)).status not in CERTIFIED:
            shortfall = f"not proved: {final.message}"
        own._origin = problem.origin._replace(
            verdict=lambda: final, needs=final.needs, shortfall=shortfall, conditions=(*unmet, *_conditions(verdict))
        )
    return own


def _conditions(verdict: Verdict | None) -> list[Fact]:
    """Those of its needs that its certificate states."""
    if verdict is None or verdict.certificate is None:
        return []
    facts = (*verdict.certificate.needs, *verdict.certificate.hypotheses)
    return [fact for fact in facts if fact_text(fact) in verdict.needs]


def _stuck(method: Method, *terms: Term) -> list[Term]:
    """A finite sum is a closed form as it stands."""
    parts = [part for part in t.subterms(*terms) if part.op in CALCULUS and method is not expanded]
    return [part for part in parts if not any(part in t.subterms(*other.args) for other in parts)]
