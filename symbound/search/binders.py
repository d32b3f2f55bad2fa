"""Evaluating derivatives, integrals, expectations and sums."""

from collections.abc import Iterator
from itertools import product

from symbound.dependence.graph import is_opaque
from symbound.kernel import terms as t
from symbound.kernel.algebra import TRANSPOSED, Monomial, Poly, Rational, Word, constant, merged, minus, plus, scaled
from symbound.kernel.calculus import Rejected, is_polynomial
from symbound.kernel.derivative import NoDerivative, derivative
from symbound.kernel.domain import INFINITE, canonical, closed, conditions, fact_conditions, length, opened
from symbound.kernel.replay import instance
from symbound.kernel.terms import SCALAR, Shape, Term
from symbound.kernel.theories.intervals import inside

from .factoring import factor, tidy
from .forms import raised, ratio, single
from .workspace import Node, Part, Reduction, Workspace, within

MAX_UNROLLED = 20


def law(name: str, binder: Term) -> str:
    """A series and an integral over a set have the laws of the others under names of their own."""
    return {"set_integral": "set_", "series": "series_"}.get(t.kind(binder), "") + name


def is_core(binder: Term) -> bool:
    """Whether this module leads the work on it. A binomial sum, or an integral of a log or a sine, is a theory's."""
    if binder.op == "sum":
        return not any(t.kind(part) == "binomial" and part.args[1].free for part in t.subterms(binder.args[0]))
    if binder.op != "integral":
        return binder.op != "binding" or binder.data == "set_integral"
    body, x = binder.args[:2]

    def is_plain(part: Term) -> bool:
        if part.op == "pow":
            return (t.literal(part.args[1]) or 0) in range(1, 1000)
        if part.op == "integral":
            return is_core(part)
        if part.op == "div":
            return x not in part.args[1].free
        return part.op not in ("log", "sqrt", "abs", "inv", "operator")

    moving = [part for part in t.subterms(body) if x in part.free]
    return all(is_plain(part) or part is t.power(x, t.ZERO) for part in moving) or not is_scalar_formula(body, x)


def is_scalar_formula(body: Term, x: Term) -> bool:
    moving = (part for part in t.subterms(body) if x in part.free)
    is_known = (
        part.shape == SCALAR and (part.op == "integral" or part.op not in ("apply", *t.BINDERS)) for part in moving
    )
    return body.shape == SCALAR and all(is_known)


def without_names(term: Term) -> Term:
    """A product with its factors side by side."""
    if term.op == "named":
        return without_names(term.args[0])
    if term.op in ("mul", "div", "neg"):
        sign = [t.number(-1)] * (term.op == "neg")
        parts = (
            [without_names(term.args[0]), t.inv(term.args[1])] if term.op == "div" else map(without_names, term.args)
        )
        return t.make("mul", (*sign, *(f for part in parts for f in (part.args if part.op == "mul" else [part]))))
    return term


def is_partial(ws: Workspace, binder: Term) -> bool:
    """Whether it is an integral whose integrand is not shown to be defined on the whole line."""
    variable, body = opened(binder)
    return binder.op == "integral" and not all(ws.establish(c) for c in conditions(body) if variable in c.free)


def as_multiple(ws: Workspace, binder: Term) -> Node | None:
    """A step that shows it to exist, where a constant multiple of it is given to."""
    variable, body = opened(binder)
    for other in ws.existing():
        if (t.kind(other), other.args[1:], other.shape) == (t.kind(binder), binder.args[1:], binder.shape):
            place = {variable: inside(variable, *binder.args[2:])} if is_partial(ws, binder) else {}
            scale = constant_ratio(ws, t.substitute(body, place), t.substitute(opened(other)[1], place), variable)
            multiple = closed(binder, t.mul(scale or t.ONE, opened(other)[1]))
            if scale and (node := congruent(ws, binder, multiple.args[0])):
                ws.evaluated[canonical(multiple)] = ws.derive(law("linearity", binder), [multiple])
                return node
    return None


def constant_ratio(ws: Workspace, above: Term, below: Term, variable: Term) -> Term | None:
    """A guess at the constant c with above = c · below."""
    tops, bottoms = (ws.reduce(ws.normal(term), term.shape).poly for term in (above, below))
    for ((scalars, word), value), ((others, letters), divisor) in product(sorted(tops.items())[:1], bottoms.items()):
        quotient = merged(scalars, raised(others, -1))
        scale = ws.term(single(quotient, (), ratio(value, divisor)))
        if word == letters and variable not in scale.free and all(map(ws.establish, conditions(scale))):
            return scale
    return None


def spread(ws: Workspace, binder: Term) -> Node | None:
    try:
        return _linear(ws, binder)
    except (NoDerivative, Rejected):
        return None


def simplify(ws: Workspace, binder: Term) -> Node | None:
    """binder = something simpler, or None where it is a canonical leaf."""
    return _parameters(ws, binder) or _evaluate(ws, binder)


def _evaluate(ws: Workspace, binder: Term) -> Node | None:
    try:
        node = _differentiate(ws, binder) if binder.op == "diff" else _linear(ws, binder) or _leaf(ws, binder)
    except (NoDerivative, Rejected):
        node = None
    ws.evaluated.setdefault(binder, node)
    return node


def existence(ws: Workspace, binder: Term) -> Node | None:
    """A step after which the kernel knows that the operation converges, or is differentiable."""
    node = ws.evaluated[binder] if binder in ws.evaluated else _evaluate(ws, binder)
    try:
        if binder.op == "integral":
            return node or (None if is_partial(ws, binder) else ws.apply("converges", binder))
        return node or _evaluate(ws, binder)
    except (NoDerivative, Rejected):
        return None


def _with_body(ws: Workspace, binder: Term, body: Term, parts: list[Part]) -> Node:
    return ws.derive(law("congruence", binder), [binder, body], ws.equation(opened(binder)[1], body, body.shape, parts))


def congruent(ws: Workspace, binder: Term, body: Term) -> Node | None:
    if is_partial(ws, binder):
        return _congruent_inside(ws, binder, body)
    return ws.apply(law("congruence", binder), binder, body)


def _congruent_inside(ws: Workspace, binder: Term, body: Term) -> Node | None:
    guard, _ = instance("interval_congruence", (binder, body), ws)
    ws.reduce(ws.normal(inside(opened(binder)[0], *binder.args[2:])), SCALAR)  # which makes the point's bounds known
    return ws.apply("interval_congruence", binder, body) if all(map(ws.establish, fact_conditions(guard))) else None


def _differentiate(ws: Workspace, binder: Term) -> Node | None:
    variable, body = opened(binder)
    try:
        direction = t.ONE if variable.shape == SCALAR else t.fresh(variable, binder, variable)
        rate = t.substitute(derivative(body, variable, direction, ws, chain=True), {variable: binder.args[2]})
        if is_opaque(body) and not _obeys_chain_rule(ws, binder, rate):
            raise NoDerivative
        if variable.shape == SCALAR:
            return ws.derive("differentiate", [binder])
    except NoDerivative:
        poly, parts = ws.reduce(ws.normal(body), body.shape)
        return _with_body(ws, binder, ws.term(poly, body.shape), parts) if parts else None
    poly, parts = ws.normal(rate), []
    if any(
        ws.binder(atom) or ws.atoms[atom].shape != SCALAR and ws.atoms[atom].op == "operator"
        for atom in ws.all_inside(poly)
    ):
        poly, parts = ws.reduce(poly, SCALAR)
    row = coefficient_of(ws, poly, direction)
    if row is None:
        return None
    result = ws.term(ws.transposed(row), variable.shape)
    same = ws.equation(rate, t.trace(t.mul(t.transpose(result), direction)), SCALAR, parts)
    return ws.derive("gradient", [binder, result], same)


def _obeys_chain_rule(ws: Workspace, binder: Term, rate: Term) -> bool:
    """Whether the unknown functions are differentiable, and the derivative is not just one of theirs."""
    outer = [c for c in conditions(rate) if c.relation == "exists" and c.left.op == "diff" and is_opaque(c.left)]
    return all(canonical(c.left) is not canonical(binder) for c in outer) and all(map(ws.establish, outer))


def coefficient_of(ws: Workspace, poly: Poly, direction: Term) -> Poly | None:
    """J, where a scalar is tr(J H) or a column is J H."""
    [atom] = ws.atoms_in(ws.normal(direction))
    summands = []
    for (scalars, word), value in poly.items():
        if word and word[-1] == 4 * atom:
            summands.append(single(scalars, word[:-1], value))
            continue
        holder = next((a for a, k in scalars if k == 1 and atom in ws.inside(a)), None)
        rest = single(merged(scalars, ((holder, -1),)), word, value) if holder is not None else {}
        if holder == atom:
            summands.append(rest)
        elif holder is not None and ws.atoms[holder].op == "trace":
            turn = next((turn for turn in ws.turns(ws.atoms[holder].data) if turn[-1] == 4 * atom), None)
            if turn is None:
                return None
            summands.append(ws.product(rest, ws.of_word(turn[:-1])))
        else:
            return None
    result = plus(*summands)
    return None if atom in ws.all_inside(result) else result


def _parameters(ws: Workspace, binder: Term) -> Node | None:
    if binder.op == "sum":
        count = ws.term(ws.normal(length(binder)))
        return ws.apply("sum_length", binder, count) if count is not length(binder) or count is t.ZERO else None
    for k, parameter in enumerate(binder.args[2:], 2) if binder.op == "integral" else ():
        if parameter in INFINITE:
            continue
        poly, parts = ws.reduce(ws.normal(parameter), SCALAR)
        if (limit := ws.term(poly)) is not parameter:
            same = ws.equation(parameter, limit, SCALAR, parts)

            def placed(value: Term, k: int = k) -> Term:
                return t.with_args(binder, *binder.args[:k], value, *binder.args[k + 1 :])

            return ws.equation(binder, placed(limit), binder.shape, [lambda holes: placed(holes(same))])  # noqa: B023
    return None


def _linear(ws: Workspace, binder: Term) -> Node | None:
    variable, body = opened(binder)
    [atom] = ws.atoms_in(ws.normal(variable))
    partly = is_partial(ws, binder)
    poly, parts = Reduction(ws.normal(body), []) if partly else ws.reduce(ws.normal(body), body.shape)
    if binder.op == "integral" and not partly:
        poly, parts = _constants_outward(ws, atom, poly, parts, body.shape)
    arranged = [_arranged(ws, binder, atom, scalars, word, value) for (scalars, word), value in sorted(poly.items())]
    grouped = t.add(*arranged) if arranged else t.zero(body.shape)
    spread = ws.derive(law("linearity", binder), [closed(binder, grouped)])
    if grouped is body and not spread.poly:
        return None
    is_unknown = any(term.op == "apply" and variable in term.free for term in t.subterms(body))
    if binder.op != "sum" and (is_unknown or partly or not is_core(binder)):
        # That the whole converges says nothing of its parts.
        leaves = [c for c in conditions(spread.right) if c.relation == "exists" and c.free <= binder.free]
        if not all(map(ws.establish, leaves)):
            return None
    if partly and grouped is not body:
        return _congruent_inside(ws, binder, grouped)
    return spread if grouped is body else _with_body(ws, binder, grouped, parts)


def _constants_outward(ws: Workspace, atom: int, poly: Poly, parts: list[Part], shape: Shape) -> Reduction:
    """Move constant letters out past the exponentials with which they commute."""

    def moves(letter: int) -> bool:
        return atom in ws.inside(letter >> 2)

    def commutes(a: int, b: int) -> bool:
        square = ws.letter_shape(a) == ws.letter_shape(b) == ws.letter_shape(a)[::-1]
        return square and not ws.reduce(minus(ws.of_word((a, b)), ws.of_word((b, a))), ws.letter_shape(a)).poly

    def leftward(word: Word) -> Word:
        for k, letter in enumerate(word):
            start = next((j for j in range(k) if moves(word[j])), k)
            if start < k and not moves(letter) and all(commutes(letter, other) for other in word[start:k]):
                word = (*word[:start], letter, *word[start:k], *word[k + 1 :])
        return word

    shuffled = plus(
        *(ws.product(single(s, (), v), ws.of_word(leftward(leftward(w[::-1])[::-1]))) for (s, w), v in poly.items())
    )
    back = ws.reduce(shuffled, shape)
    return Reduction(shuffled, parts + within(t.neg, back.parts)) if back.poly == poly else Reduction(poly, parts)


def _arranged(ws: Workspace, binder: Term, atom: int, scalars: Monomial, word: Word, value: Rational) -> Term:
    """A term of the body as constants round one core, in the form in which linearity takes them out."""

    def moves(letter: int) -> bool:
        return atom in ws.inside(letter >> 2)

    def ends(letters: Word) -> tuple[Word, Word, Word]:
        spots = [k for k, letter in enumerate(letters) if moves(letter)] or [len(letters), len(letters) - 1]
        return letters[: spots[0]], letters[spots[0] : spots[-1] + 1], letters[spots[-1] + 1 :]

    moving = tuple(part for part in scalars if atom in ws.inside(part[0]))
    before, core, after = ends(word)
    outside: Word = () if core else word
    before, traced = before if core else (), False
    cuts = () if binder.op == "integral" and core else _cuts(ws, atom, moving, core)
    for inner, exponent in cuts:
        if ws.atoms[inner].op != "trace" or exponent.denominator > 1 or (core and binder.op != "sum"):
            continue
        for _ in range(int(exponent)):
            # Cut the trace open where the longest run of constant letters ends, and not between a column and a row.
            turns = [ends(turn) for turn in ws.turns(ws.atoms[inner].data) if moves(turn[-1])]
            left, middle, _ = min(turns, key=lambda e: (-len(e[0]), _core_order(ws, e[1]), e))
            rows, columns = ws.word_shape(middle)
            if not core:
                before, core, traced = left, middle, True
            elif left and columns == 1 and rows != 1 and not after and ws.word_shape(before + core)[1] == 1:
                core, after = core + ws.flipped(middle), ws.flipped(left)
            elif left and columns == 1 and rows != 1 and not before and ws.letter_shape(core[0])[0] == 1:
                before, core = left, middle + core
            else:
                break
            moving = merged(moving, ((inner, -1),))
            if binder.op != "sum":
                break
    flip = bool(core) and _core_order(ws, ws.flipped(core)) < _core_order(ws, core)
    factors = ws.factor_terms(moving) + [ws.letter_term(letter) for letter in (ws.flipped(core) if flip else core)]
    centre = t.mul(*factors) if factors else t.ONE
    result = t.mul(*map(ws.letter_term, before), t.transpose(centre) if flip else centre, *map(ws.letter_term, after))
    result = t.trace(result) if traced else result
    fixed = tuple(part for part in scalars if atom not in ws.inside(part[0]))
    if not fixed and value == 1 and not outside and result.shape == binder.shape:
        return result
    constants = ws.term(single(fixed, outside, value), SCALAR if word and not outside else binder.shape)
    return t.mul(constants, result) if factors or binder.op in ("expect", "sum") else t.mul(constants, _one(binder))


def _cuts(ws: Workspace, atom: int, moving: Monomial, core: Word) -> Monomial:
    """The factors that may be cut open. Σ xᵢyᵢzᵢ and Σ xᵢ log xᵢ are no matrix products, and stay whole.

    Out of those come only another unit vector, which picks one term, and the direction of a derivative.
    """
    if not any(ws.atoms[a].data == "unit" and atom in ws.inside(a) for a in ws.all_inside(single(moving))):
        return moving
    traces = [(a, k) for a, k in moving if ws.atoms[a].op == "trace" and k > 0 and k.denominator == 1]
    letters = [*core, *(letter for a, k in traces for letter in ws.atoms[a].data * min(int(k), 3))]
    if len(traces) == len(moving) and sum(atom in ws.inside(letter >> 2) for letter in letters) <= 2:
        return moving
    for a, _ in traces if not core else ():
        parts = [ws.atom_term(letter >> 2) for letter in ws.atoms[a].data]
        if [t.kind(part) for part in parts] == ["unit"] * 2 or any(part.op == "generic" for part in parts):
            return ((a, 1),)
    return ()


def _one(binder: Term) -> Term:
    """1, written so that it depends on the bound variable and constants can be taken out before it."""
    variable = opened(binder)[0]
    return t.power(variable, t.ZERO) if binder.op != "volume" and variable.shape == SCALAR else t.ONE


def _core_order(ws: Workspace, core: Word) -> tuple[object, ...]:
    return ws.letter_shape(core[0])[0] == 1, core[0] & TRANSPOSED, core


def _leaf(ws: Workspace, binder: Term) -> Node | None:
    variable, body = opened(binder)
    if binder.op == "sum":
        count = ws.normal(length(binder))
        extra = count.get(((), ()), 0)
        return ws.derive("sum_last", [binder]) if 0 < extra <= MAX_UNROLLED else None
    if binder.op == "integral" and all(limit in INFINITE for limit in binder.args[2:]):
        return ws.derive("whole_line", [binder]) if existence(ws, t.volume(body, variable)) else None
    if len(ws.normal(body)) != 1:
        return None
    if binder.op in ("expect", "volume") and not is_polynomial(body, variable):
        return _gaussian(ws, binder)
    return _moment(ws, binder) if binder.op == "expect" else None


def _moment(ws: Workspace, binder: Term) -> Node | None:
    x, body = opened(binder)
    [atom] = ws.atoms_in(ws.normal(x))
    [((scalars, word), value)] = ws.normal(body).items()
    if x.shape == SCALAR and not word:
        row, shape = single(merged(scalars, ((atom, -1),)), (), value), SCALAR
    elif word and word[0] == 4 * atom:
        row, shape = single(scalars, word[1:], value), (body.shape[1], 1)  # type: ignore[assignment]
    else:
        return None
    g = ws.term(ws.transposed(row), shape)
    direction = t.fresh(x, binder, x)
    jacobian = coefficient_of(ws, ws.normal(derivative(g, x, direction, ws)), direction)
    return None if jacobian is None else ws.apply("stein", binder, g, ws.term(jacobian, (shape[0], x.shape[0])))


def gradient_of(ws: Workspace, term: Term, variable: Term) -> Poly | None:
    """The Jacobian of a scalar or a column."""
    direction = t.fresh(variable, term, variable)
    return coefficient_of(ws, ws.normal(derivative(term, variable, direction, ws)), direction)


def _gaussian(ws: Workspace, binder: Term) -> Node | None:
    """A polynomial times the exponential of a quadratic."""
    x, body = opened(binder)
    [((scalars, word), value)] = ws.normal(body).items()
    bells = tuple(part for part in scalars if ws.atoms[part[0]].op == "exp")
    exponent = ws.term({(ws.atoms[atom].data, ()): power for atom, power in bells})
    rest = ws.term(single(merged(scalars, raised(bells, -1)), word, value), body.shape)
    if not bells or not is_polynomial(exponent, x) or (row := gradient_of(ws, exponent, x)) is None:
        return None
    slope = ws.term(ws.transposed(row), x.shape)
    square: Shape = (x.shape[0], x.shape[0])
    if (curvature := gradient_of(ws, slope, x)) is None or x in ws.term(curvature, square).free:
        return None
    if binder.op == "expect":
        return ws.derive("density", [binder]) if curvature else ws.apply("tilt", binder, rest, slope)
    if not ws.positive(scaled(curvature, -1), square):
        return None
    precision = ws.term(scaled(curvature, -1), square)
    linear = ws.term(ws.normal(t.substitute(slope, {x: t.zero(x.shape)})), x.shape)
    mean = ws.term(ws.normal(t.mul(t.inv(precision), linear)), x.shape)
    peak = t.mul(t.HALF, t.transpose(linear), mean)
    offset = t.sub(x, mean)
    completed = t.sub(peak, t.mul(t.HALF, t.transpose(offset), precision, offset))
    if (parts := ws.equal(minus(ws.normal(exponent), ws.normal(completed)), SCALAR)) is None:
        return None
    same = ws.equation(exponent, completed, SCALAR, parts)
    guard = ws.equation(body, t.mul(t.exp(completed), rest), body.shape, [lambda h: t.mul(t.exp(h(same)), rest)])
    return ws.derive("gaussian_integral", [binder, t.mul(t.exp(peak), rest), mean, precision], guard)


def equations(ws: Workspace, binder: Term) -> Iterator[Node]:
    """What ties a leaf to simpler ones: the integral of a derivative, or a sum that telescopes."""
    variable, body = opened(binder)
    if is_partial(ws, binder):
        return
    if body.shape != SCALAR and ws.transposed(ws.normal(body)) == ws.normal(body):
        yield ws.derive(law("linearity", binder), [closed(binder, t.transpose(body))])
    primitive = t.mul(variable, body) if is_polynomial(body, variable) else body
    try:
        if binder.op == "integral":
            slope = derivative(primitive, variable, t.ONE, ws)
            node = ws.apply("antiderivative", closed(binder, slope), primitive)
        elif binder.op == "sum" and (constant(ws.normal(length(binder))) is None):
            yield from _sum_equations(ws, binder, primitive)
            return
        else:
            return
    except (NoDerivative, Rejected):
        return
    if node:
        yield node


def _sum_equations(ws: Workspace, binder: Term, primitive: Term) -> Iterator[Node]:
    i, body = opened(binder)
    count = ws.normal(length(binder))
    if -MAX_UNROLLED <= count.get(((), ()), 0) < 0:
        longer = t.total(body, i, t.ONE, ws.term(plus(count, single())))
        yield ws.derive("sum_last", [longer])
        return
    if body.op == "sum" and i not in length(body).free:
        yield ws.derive("sum_comm", [binder])
    items = [term for term in t.subterms(body) if term.op in ("item", "apply") and i in term.free]
    shifts = {ws.normal(arg).get(((), ()), 0) for term in items for arg in term.args if i in arg.free}
    if shifts and 0 in shifts and len(shifts) == 1 or len(shifts) > 1 and min(shifts) <= 0 <= max(shifts):
        return
    if shifts and max(shifts) < 0:
        primitive = t.substitute(primitive, {i: t.add(i, t.ONE)})
    if not items and ws.denominator(ws.normal(body)):
        primitive = _rational_primitive(ws, i, body) or primitive
    step = t.sub(primitive, t.substitute(primitive, {i: t.sub(i, t.ONE)}))
    if all(map(ws.establish, conditions(step) + conditions(t.substitute(primitive, {i: t.ZERO})))):
        is_body = ws.is_zero(ws.normal(t.sub(step, body)))
        if node := ws.apply("telescope", binder if is_body else closed(binder, step), primitive):
            yield node


def _rational_primitive(ws: Workspace, i: Term, body: Term) -> Term | None:
    """−1/(i + 1) for 1/(i (i + 1)): a multiple of the term with its lowest factor cancelled."""
    for base, exponent in factor(ws, ws.normal(body)).factors if body.shape == SCALAR else ():
        if exponent == -1:
            guess = ws.term(tidy(ws, ws.expanded(ws.product(ws.normal(body), base))))
            if all(map(ws.establish, conditions(t.substitute(guess, {i: t.ZERO})))):
                step = t.sub(guess, t.substitute(guess, {i: t.sub(i, t.ONE)}))
                if multiple := constant(tidy(ws, ws.normal(t.div(step, body)))):
                    return t.div(guess, t.number(multiple))
    return None
