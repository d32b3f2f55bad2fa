"""Why a step that fails at sample points may be right all the same, so that it gets no warning."""

import re
from itertools import pairwise, product

from symbound.checking.edits import Edit, without_a_term
from symbound.checking.probe import Probe, probe_within_domain
from symbound.elaborate.substitution import replace as replaced
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.review.document.attempt import Attempt
from symbound.syntax.alphabet import core
from symbound.syntax.operators import HOLE, Template, letters_in_scripts

_OPERATORS = ("P", "T", "M", "W", r"\Pi")
_OPTIMAL = re.compile(r"[vqVQ][_^]\{(\*|\\pi)\}|\\mathbf\{1\}")
_SAMPLES = 12
_MAX_CLAIMS = 3


def is_a_property(claim: Fact, repaired: Fact) -> bool:
    """P² = P and Cov(X, Y) = Cov(Y, X) would say nothing once they were repaired."""
    is_transposed = "transpose" in (repaired.left.op, repaired.right.op)
    is_power = claim.left.op == "pow" and claim.left.args[0] is claim.right
    return repaired.left is repaired.right or is_transposed or is_power


def at_fixed_points(fact: Fact) -> list[Term]:
    """Its sides with P𝟏 as 𝟏, Tv* as v* and PP as P, as for transitions, Bellman operators and projections."""

    def is_idle(factor: Term, following: Term) -> bool:
        base, operand = (one.args[0] if one.op == "pow" else one for one in (factor, following))
        is_fixed = t.kind(following) == "ones" or following is base or _OPTIMAL.fullmatch(str(operand.data))
        return bool(is_fixed and base.op == "symbol" and core(base.data) in _OPERATORS)

    def visit(term: Term) -> Term:
        args = list(map(visit, term.args))
        if term.op != "mul":
            return t.with_args(term, *args) if args else term
        args = [inner for arg in args for inner in (arg.args if arg.op == "mul" else [arg])]
        return t.mul(*(one for one, following in pairwise(args) if not is_idle(one, following)), args[-1])

    return list(map(visit, fact[1:]))


def holds_at_a_fixed_point(claim: Fact, probe: Probe) -> bool:
    if claim.relation != "=" or not claim.fits:
        return False
    fixed = Fact("=", *at_fixed_points(claim))
    is_shorter = len(set(t.subterms(*fixed[1:]))) < len(set(t.subterms(*claim[1:])))
    return bool(is_shorter and fixed.fits and probe.agrees(fixed))


def is_a_symmetry(claim: Fact, probe: Probe) -> bool:
    """The row only turns the sign of a bound variable, whose range or law may be symmetric."""
    parts = list(t.subterms(claim.right))
    ranged = [part for part in parts if part.op in ("binding", "volume", "expect") and not t.counts(part)]
    laws = [part.args[0].data for part in parts if t.kind(part) == "law"]
    drawn = set[str]().union(*map(letters_in_scripts, laws))
    hidden = [x for x in parts if x.op in ("symbol", "item") and (x.data.endswith(" ") or core(x.data) in drawn)]
    variables = dict.fromkeys([*(part.args[1] for part in ranged), *hidden])
    turned = [Fact("=", claim.left, _turned(claim.right, variable)) for variable in variables]
    turned += [  # or it does so in one mean of several
        Fact("=", replaced(claim.left, mean, _turned(mean, variable)), claim.right)
        for mean in (claim.left.args if claim.left.op == "add" else ())
        for variable in (variables if t.kind(mean) == "mean" else ())
    ]
    return any(map(probe.agrees, turned))


def _turned(term: Term, variable: Term) -> Term:
    if term is variable or not term.args:
        return t.neg(term) if term is variable else term
    count = 1 if term.op in t.BINDERS or term.data == Template(HOLE) else len(term.args)
    return t.with_args(term, *(_turned(arg, variable) for arg in term.args[:count]), *term.args[count:])


def has_another_explanation(claim: Fact, edit: Edit, one: Attempt) -> bool:
    """The sample point is outside the domain, a matrix may be orthogonal, or a term may be known to vanish."""
    probe = probe_within_domain(claim)
    is_strained = probe.agrees(claim) is not None and probe.is_strained
    is_strained |= any(t.kind(part) == "step" for part in t.subterms(*claim[1:]))  # the event may be sure there
    return is_strained or "inverted" in edit.description or any(map(one.probe.agrees, without_a_term(claim)))


def holds_in_a_case(one: Attempt) -> bool:
    """It holds for one sign of what is within bars, or of a difference under a root, as the text may have settled."""
    for fact in (claim.claim for claim in one.closest[:_MAX_CLAIMS] if claim.claim.relation == "="):
        sizes = [part for part in t.subterms(*fact[1:]) if part.op in ("abs", "sqrt")]
        has_bars = any(size.op == "abs" and size.args[0].shape == t.SCALAR for size in sizes)
        is_worth_it = has_bars or any(part.op == "neg" for part in t.subterms(*sizes))
        for seed, is_signed in product(range(_SAMPLES), {False, has_bars}) if is_worth_it else ():
            probe = Probe(fact, seed, is_wide=True, is_signed=is_signed)
            if probe.agrees(fact) and not (is_signed and probe.is_strained) and not _underflows(fact, probe):
                return True
    return False


def _underflows(fact: Fact, probe: Probe) -> bool:
    """Far from its centre a density is 0 in floating point, whatever slip it has."""
    has_an_exponential = any(part.op == "exp" for part in t.subterms(*fact[1:]))
    return has_an_exponential and probe.agrees(fact._replace(right=t.neg(fact.right))) is not False
