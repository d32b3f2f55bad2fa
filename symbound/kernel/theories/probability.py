"""Means of random terms (Williams, Probability with Martingales, chapters 6, 7 and 9).

Any symbol, member of a family or unknown function may be random, and a fact holds almost surely. Sizes, indices and
bound variables are not random. `mean(X, *given)` is 𝔼[X | given], and exists where 𝔼[‖X‖ | given] is finite. With one
`law(..)` for the given it is a mean under some other law, which is linear and positive, and no more is known of it.

These are hypotheses, in the form `exists`. Each is defined just where it is true:

    known(c, *given)          c is a function of the given; with none, it is constant
    independent(X, Y, ..)     they are mutually independent; `joint(X, Y)` counts as one of them
    members_independent(X)    so are all the members of a family, which is an `item` with no subscript
    members_identical(X)      all the members have one law
    random(X)                 says nothing: it is how a reader learns that X is no constant
"""

from collections.abc import Iterable, Mapping, Sequence

from ..algebra import Algebra
from ..calculus import Law, defined, require
from ..domain import closed, opened
from ..rules import eq, ge, gt, ne
from ..terms import (
    BINDERS,
    MISFIT,
    ONE,
    SCALAR,
    SIGNATURES,
    Fact,
    Shape,
    Signature,
    Term,
    add,
    fresh,
    is_integer,
    kind,
    make,
    mul,
    norm,
    operator,
    sub,
    substitute,
    subterms,
    total,
    trace,
    transpose,
    with_args,
)
from ..theory import Theory

MEANS = "properties of the mean"
CONDITIONING = "properties of conditional means"
INDEPENDENCE = "the product rule for independent variables"


def mean(body: Term, *given: Term) -> Term:
    return operator("mean", body, *given)


def known(term: Term, *given: Term) -> Term:
    return operator("known", term, *given)


def holds(term: Term) -> Fact:
    return Fact("exists", term, term)


def family(member: Term) -> Term:
    """All the members of a family, or all the values of a function."""
    return make(member.op, (), member.data, member.shape)


def squared_norm(term: Term) -> Term:
    return trace(mul(transpose(term), term))


def is_conditioning(given: Iterable[Term]) -> bool:
    return all(kind(one) != "law" for one in given)


def sources(term: Term, given: Sequence[Term] = ()) -> list[Term]:
    """Parts of a term that decide its value, together with the given and with what is not random."""
    found, seen, waiting = [], set(given), [term]
    while waiting:
        if (part := waiting.pop()) in seen:
            continue
        seen.add(part)
        if part.op in ("symbol", "item", "apply") or kind(part) == "law":
            found.append(part)
        elif kind(part) in ("mean", "known"):
            waiting += part.args[1:]
        elif part.op in BINDERS:
            variable = fresh(part.args[1], part, *given)
            waiting += [*part.args[2:], substitute(part.args[0], {part.args[1]: variable})]
        else:
            waiting += part.args[:1] if part.op == "named" else part.args
    return found


def _all_known(terms: Iterable[Term], given: Sequence[Term]) -> list[Fact]:
    return [holds(known(term, *given)) for term in terms]


def known_parts(_: Algebra, term: Term) -> list[Fact]:
    value, *given = term.args
    return [*_all_known(sources(value, given), given), holds(term)]


def known_member(_: Algebra, term: Term) -> list[Fact]:
    value, *given = term.args
    require(value.op in ("item", "apply"), "it is no member of a family, and no call")
    return [*_all_known([family(value), *value.args], given), holds(term)]


def known_trans(_: Algebra, term: Term, other: Term) -> list[Fact]:
    require(kind(other) == "known" and other.args[0] is term.args[0], "the two speak of different terms")
    return [holds(other), *_all_known(other.args[1:], term.args[1:]), holds(term)]


def known_value(_: Algebra, term: Term) -> list[Fact]:
    return [eq(term, term.args[0])]


def mean_congr(_: Algebra, term: Term, other: Term) -> list[Fact]:
    require(kind(other) == "mean" and len(other.args) == len(term.args), "it is no mean of the same kind")
    require(is_conditioning(term.args[1:]) == is_conditioning(other.args[1:]), "it is no mean of the same kind")
    return [*map(eq, term.args, other.args), eq(term, other)]


def mean_linear(_: Algebra, term: Term, result: Term) -> list[Fact]:
    """`result` is linear in means with the same given, and each of its coefficients is marked as `known`."""
    given, guards = term.args[1:], list[Fact]()

    def undone(part: Term) -> tuple[Term, Term]:
        """The body that has this mean, and the mean without its marks."""
        if kind(part) in ("mean", "known"):
            require(part.args[1:] == given, "a part has another condition")
            guards.extend([holds(part)] * (kind(part) == "known"))
            return part.args[0], part if kind(part) == "mean" else part.args[0]
        is_scaled = part.op == "mul" and sum(kind(arg) != "known" for arg in part.args) <= 1
        require(is_scaled or part.op in ("add", "neg", "trace", "transpose"), "it is not linear in the means")
        bodies, means = zip(*map(undone, part.args), strict=True)
        return with_args(part, *bodies), with_args(part, *means)

    body, value = undone(result)
    return [eq(term.args[0], body), *guards, eq(term, value)]


def mean_sum(_: Algebra, term: Term) -> list[Fact]:
    series, *given = term.args
    require(series.op == "sum", "it is not the mean of a sum")
    i = fresh(series.args[1], term)
    body = substitute(series.args[0], {series.args[1]: i})
    return [eq(term, total(mean(body, *given), i, *series.args[2:]))]


def mean_nonneg(_: Algebra, term: Term) -> list[Fact]:
    return [ge(term.args[0]), ge(term)]


def mean_pos(_: Algebra, term: Term) -> list[Fact]:
    return [gt(term.args[0]), gt(term)]


def mean_dominated(_: Algebra, term: Term, bound: Term) -> list[Fact]:
    body, *given = term.args
    return [ge(squared_norm(bound), squared_norm(body)), defined(mean(bound, *given)), holds(term)]


def mean_norm(_: Algebra, term: Term) -> list[Fact]:
    return [ge(mean(norm(term.args[0]), *term.args[1:]), norm(term))]


def mean_cauchy_schwarz(_: Algebra, term: Term, a: Term, b: Term) -> list[Fact]:
    squares = mul(*(mean(squared_norm(factor), *term.args[1:]) for factor in (a, b)))
    return [eq(term.args[0], mul(a, b)), defined(squares), ge(squares, squared_norm(term))]


def _coarser(fine: Sequence[Term], coarse: Sequence[Term]) -> list[Fact]:
    require(is_conditioning([*fine, *coarse]), "a mean under another law is no conditional mean")
    return _all_known(coarse, fine)


def mean_tower(_: Algebra, term: Term) -> list[Fact]:
    inner, *given = term.args
    require(kind(inner) == "mean", "it is not the mean of a mean")
    return [*_coarser(inner.args[1:], given), eq(term, mean(inner.args[0], *given))]


def mean_refined(_: Algebra, term: Term, other: Term) -> list[Fact]:
    require(kind(other) == "mean" and other.args[0] is term.args[0], "the two are not means of one term")
    return [*_coarser(term.args[1:], other.args[1:]), defined(other), holds(term)]


def _grouped(term: Term) -> tuple[Term, ...]:
    return term.args if kind(term) == "joint" else (term,)


def _apart(statement: Term, first: Term, others: Sequence[Term]) -> list[Fact]:
    """Guards under which a term is independent of some others. It takes the variables that it shows."""
    require(kind(statement) == "independent", "it does not state independence")
    shown = set(sources(first))
    own = [k for k, group in enumerate(statement.args) if any(shown & set(sources(one)) for one in _grouped(group))]
    mine, rest = (
        [one for k, group in enumerate(statement.args) if (k in own) == is_mine for one in _grouped(group)]
        for is_mine in (True, False)
    )
    require(is_conditioning([*mine, *rest, *others]), "a law is no random variable")
    return [holds(statement), *_all_known([first], mine), *_all_known(others, rest)]


def mean_mul(_: Algebra, term: Term, statement: Term, a: Term, b: Term) -> list[Fact]:
    require(len(term.args) == 1, "a condition may make independent variables dependent")
    return [eq(term.args[0], mul(a, b)), *_apart(statement, a, [b]), eq(term, mul(mean(a), mean(b)))]


def mean_independent(_: Algebra, term: Term, statement: Term) -> list[Fact]:
    return [*_apart(statement, term.args[0], term.args[1:]), eq(term, mean(term.args[0]))]


def members(statement: Term, subscript: Term) -> list[Term]:
    """Of each family that the statement is about, the one with this subscript."""
    require(all(one.op == "item" and not one.args for one in statement.args), "it is not about families")
    require(is_integer(subscript), "a subscript is not an integer")
    return [with_args(one, subscript) for one in statement.args]


def subscripts(statement: Term, *terms: Term) -> list[Term]:
    """Those at which these terms depend on its families."""
    items = [part for term in terms for part in sources(term) if part.op == "item" and len(part.args) == 1]
    return list(dict.fromkeys(item.args[0] for item in items if family(item) in statement.args))


def independent_members(_: Algebra, term: Term, statement: Term) -> list[Fact]:
    require(kind(statement) == "members_independent", "it does not state independence")
    places = [group.args[0].args[0] for group in term.args if kind(group) == "joint" and group.args[0].args]
    require(term.args == tuple(operator("joint", *members(statement, k)) for k in places), "they are not its members")
    return [holds(statement), *(ne(sub(j, k)) for n, j in enumerate(places) for k in places[:n]), holds(term)]


def replaced(body: Term, swap: Mapping[Term, Term]) -> tuple[Term, list[Fact]]:
    """The body at other values of some random terms, and guards under which nothing else in it is random."""
    fixed: dict[Term, None] = {}

    def moved(part: Term) -> Term:
        is_whole = kind(part) == "law" or (part.op == "operator" and SIGNATURES[part.data].averages)
        if part in swap or swap.keys().isdisjoint(subterms(part)) or is_whole:
            fixed.update({} if part in swap else {part: None})
            return swap.get(part, part)
        fixed.update({family(part): None} if part.op in ("item", "apply") else {})
        return with_args(part, *map(moved, part.args))

    require(all(part.op not in BINDERS for part in subterms(body)), "a binder may hide which member is meant")
    return moved(body), _all_known(fixed, ())


def mean_identical(_: Algebra, term: Term, statement: Term, old: Term, new: Term) -> list[Fact]:
    require(kind(statement) == "members_identical" and len(term.args) == 1, "it does not state identical laws")
    body, constants = replaced(term.args[0], dict(zip(members(statement, old), members(statement, new), strict=True)))
    return [holds(statement), *constants, eq(term, mean(body))]


def _in_turn(term: Term, statement: Term, i: Term, place: Term, *bodies: Term) -> list[Fact]:
    """Guards under which the bodies depend on one member alone, the next for each i, and so are independent."""
    require(kind(statement) == "members_independent" and len(term.args) == 1, "it does not state independence")
    is_next = eq(substitute(place, {i: add(i, ONE)}), add(place, ONE))
    return [holds(statement), is_next, *_all_known(bodies, members(statement, place))]


def mean_sum_mul(_: Algebra, term: Term, statement: Term, first: Term, second: Term, place: Term) -> list[Fact]:
    """𝔼[Σ aᵢ Σ bᵢᵀ] = Σ 𝔼aᵢ Σ 𝔼bᵢᵀ + Σ Cov(aᵢ, bᵢ)."""
    require(first.op == second.op == "sum" and first.args[1:] == second.args[1:], "the sums differ in their ranges")
    (i, a), (j, b) = opened(first), opened(second)
    require(i is j, "the variable of one sum is free in the other")
    apart = mul(closed(first, mean(a)), transpose(closed(first, mean(b))))
    spread = closed(first, sub(mean(mul(a, transpose(b))), mul(mean(a), transpose(mean(b)))))
    own = _in_turn(term, statement, i, place, a, b)
    return [eq(term.args[0], mul(first, transpose(second))), *own, eq(term, add(apart, spread))]


def mean_product(_: Algebra, term: Term, statement: Term, product: Term, place: Term) -> list[Fact]:
    require(kind(product) == "product", "it is not a product")
    i, a = opened(product)
    return [eq(term.args[0], product), *_in_turn(term, statement, i, place, a), eq(term, closed(product, mean(a)))]


def _first_shape(first: Term, *given: Term) -> Shape:
    return first.shape if len(given) == 1 or is_conditioning(given) else MISFIT


def _exists(term: Term) -> list[Fact]:
    return [holds(term)]


_ON_KNOWN = (known_parts, known_member, known_trans)
_STATEMENTS = ("independent", "members_independent", "members_identical", "random")
THEORY = Theory(
    {
        "mean": Signature(_first_shape, _exists, averages=True),
        "known": Signature(_first_shape, _exists, averages=True),
        "joint": Signature(lambda *_: SCALAR),
        "law": Signature(lambda *_: SCALAR),
    }
    | {name: Signature(lambda *_: SCALAR, _exists, averages=True) for name in _STATEMENTS},
    laws={law.__name__: Law(("known",), law) for law in _ON_KNOWN}
    | {
        "known_value": Law(("known",), known_value, evaluates=False),
        "mean_congr": Law(("mean",), mean_congr),
        "mean_linear": Law(("mean",), mean_linear),
        "mean_sum": Law(("mean",), mean_sum),
        "mean_nonneg": Law(("mean",), mean_nonneg, evaluates=False),
        "mean_pos": Law(("mean",), mean_pos, evaluates=False),
        "mean_dominated": Law(("mean",), mean_dominated, MEANS),
        "mean_norm": Law(("mean",), mean_norm, MEANS, evaluates=False),
        "mean_cauchy_schwarz": Law(("mean",), mean_cauchy_schwarz, MEANS),
        "mean_tower": Law(("mean",), mean_tower, CONDITIONING),
        "mean_refined": Law(("mean",), mean_refined, CONDITIONING),
        "mean_mul": Law(("mean",), mean_mul, INDEPENDENCE),
        "mean_independent": Law(("mean",), mean_independent, INDEPENDENCE),
        "independent_members": Law(("independent",), independent_members),
        "mean_identical": Law(("mean",), mean_identical),
        "mean_product": Law(("mean",), mean_product, INDEPENDENCE),
        "mean_sum_mul": Law(("mean",), mean_sum_mul, INDEPENDENCE),
    },
)
