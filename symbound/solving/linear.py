"""Solving an equation that is linear in its unknown, once denominators and invertible factors are cleared."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from symbound.errors import InputError, NotProved
from symbound.kernel import terms as t
from symbound.kernel.algebra import INVERTED, TRANSPOSED, Poly, Rational, Word, content, merged, minus, plus, scaled
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.printing import fact_text, term_text
from symbound.search.binders import gradient_of
from symbound.search.factoring import factor
from symbound.search.forms import by_word, raised, ratio, single
from symbound.solving.grouping import Writer, replaced
from symbound.solving.length import length
from symbound.solving.proof import Derived, as_meant, can_hold, hypotheses_of, resting_on, unproved, verdict_on
from symbound.solving.reduction import FAULTS, Reducer, without_equations
from symbound.solving.simplification import Simplifier, has_calculus, worked_out
from symbound.verdict import CERTIFIED, Premise, Verdict

MOST_MULTIPLIERS = 9  # that are tried before a trace is taken


class Solution(NamedTuple):
    value: Term
    conditions: list[Fact]  # that what was divided by is invertible


class _NoSolution(Exception):
    """Says why this form of the equation gives none."""


def solved(equation: Fact, unknown: Term, premises: Sequence[Premise]) -> Derived:
    """The kernel proves both that the equation gives the unknown this value, and that the value meets the equation."""
    if equation.relation != "=":
        raise InputError(f"only an equation can be solved, and {fact_text(equation)} is none")
    premises = [premise for premise in premises if premise.fact != equation]
    if unknown.shape == SCALAR and unknown.op == "trace" and equation.left.shape != SCALAR:
        return _by_a_trace(equation, unknown, premises)
    stated = equation = as_meant(equation, premises)
    earlier = [worked_out(side, premises) if has_calculus(side) else None for side in equation[1:]]
    sides = [result.term if result else side for result, side in zip(earlier, equation[1:], strict=True)]
    equation = Fact("=", *sides)
    reasons, failure = list[str](), None
    for solution in _solutions(equation, unknown, hypotheses_of(premises), reasons):
        conditions = unproved(solution.conditions, premises)
        if conditions and not can_hold(conditions, premises):
            reasons.append(f"it would need that {' and '.join(map(fact_text, conditions))}, which cannot hold")
            continue
        claim = Fact("=", unknown, solution.value)
        verdict = verdict_on(claim, [*premises, Premise(equation, fact_text(stated))], conditions)
        if verdict.status in CERTIFIED and (converse := _converse(equation, claim, premises, conditions)) is not None:
            defined = verdict_on(Fact("=", solution.value, solution.value), premises, conditions)
            before = [_at(result.verdict, claim, premises, conditions) for result in earlier if result]
            return Derived(solution.value, resting_on(verdict, [converse, defined, *before]))
        failure = failure or f"{fact_text(claim)} was found, and could not be proved to be the one solution"
    if failure:
        raise NotProved(failure)
    why = reasons[-1] if reasons else "it is too large"
    raise InputError(f"cannot solve {fact_text(equation)} for {term_text(unknown)}: {why}")


def _by_a_trace(equation: Fact, unknown: Term, premises: Sequence[Premise]) -> Derived:
    """Multiplied by one of its letters or an inverse, a matrix equation may give a trace and not the matrix."""
    shape = equation.left.shape
    letters = [part for part in t.subterms(*equation[1:]) if part.op in ("symbol", "named") and part.shape == shape]
    multipliers = [[], *([power] for one in letters for power in (t.inv(one), one))][:MOST_MULTIPLIERS]
    inside = {letter for letter in unknown.free if letter.shape != SCALAR}
    found = []
    for multiplier in multipliers if shape[0] == shape[1] else ():
        with suppress(InputError, NotProved):
            traced = Fact("=", *(t.trace(t.mul(side, *multiplier)) for side in equation[1:]))
            step = verdict_on(traced, [*premises, Premise(equation, fact_text(equation))])
            value, verdict = solved(traced, unknown, premises)
            if step.status in CERTIFIED and not inside <= value.free:
                verdict = replace(verdict, uses=tuple(name for name in verdict.uses if name != fact_text(traced)))
                found.append(Derived(value, resting_on(verdict, [step])))
    if not found:
        raise InputError(
            f"cannot solve {fact_text(equation)} for {term_text(unknown)}: "
            "no trace of the equation was found that gives it; multiply both sides and take the trace yourself"
        )
    return min(found, key=lambda one: length(one.term))


def _converse(equation: Fact, claim: Fact, premises: Sequence[Premise], conditions: list[Fact]) -> Verdict | None:
    """That the value meets the equation. A hypothesis on the unknown, such as AΣ = ΣA, may be needed for that."""
    filled = Fact("=", *(replaced(side, *claim[1:]) for side in equation[1:]))
    for goal, more in [(filled, [])] * (claim.left.op == "symbol") + [(equation, [Premise(claim, "")])]:
        if (verdict := verdict_on(goal, [*premises, *more], conditions)).status in CERTIFIED:
            return verdict
    return None


def _at(verdict: Verdict, claim: Fact, premises: Sequence[Premise], conditions: list[Fact]) -> Verdict:
    """With the value put for the unknown in its needs, less those that then hold."""
    needs = verdict.certificate.needs if verdict.certificate else ()
    moved = {need: Fact(need.relation, *(replaced(side, *claim[1:]) for side in need[1:])) for need in needs}
    left = unproved(list(moved.values()), [*premises, *(Premise(condition, "") for condition in conditions)])
    others = [text for text in verdict.needs if text not in map(fact_text, needs)]
    return replace(verdict, needs=(*map(fact_text, left), *others))


def _solutions(equation: Fact, unknown: Term, hypotheses: list[Fact], reasons: list[str]) -> Iterator[Solution]:
    """From the equation as it stands, then rewritten, and then with the help of the other equations."""
    difference, seen = t.sub(*equation[1:]), set[Term]()
    forms = [(difference, unknown)]
    if unknown.op != "symbol":  # such as a defined name
        stand_in = t.symbol("#unknown", unknown.shape)
        forms.insert(unknown.op != "named", (replaced(difference, unknown, stand_in), stand_in))
    plain = without_equations(hypotheses)
    for facts, rewrite in ((plain, False), (plain, True), (hypotheses, True)):
        for term, target in forms:
            try:
                ws = Reducer(facts, term)
                poly = ws.defined(term)
                poly = ws.reduce(poly, term.shape).poly if rewrite else poly
                rough = _Isolation(ws, poly, term).of(ws.normal(target), target)
            except _NoSolution as reason:
                reasons += [str(reason)] * (target is unknown)
                continue
            except FAULTS:
                continue
            for solution in _spellings(rough, difference, plain):
                if solution.value not in seen:
                    seen.add(solution.value)
                    yield solution


def _spellings(rough: Solution, source: Term, hypotheses: list[Fact]) -> Iterator[Solution]:
    simplifier = Simplifier(source, hypotheses)
    writer: Writer = simplifier.writer
    conditions = [
        t.invertible(writer.shortest(c.left.args[0])) if c.left.op == "det" else simplifier.tidy_condition(c)
        for c in rough.conditions
    ]
    values = [writer.shortest(rough.value)]
    if rough.value.op == "mul":  # M⁻¹ b, with b not multiplied out
        with suppress(*FAULTS):
            values.append(writer.joined([writer.shortest(part) for part in rough.value.args]))
    for value in (*sorted(values, key=length), rough.value):
        yield Solution(value, conditions)


class _Isolation:
    """Takes `poly` = 0 apart."""

    def __init__(self, ws: Reducer, poly: Poly, like: Term) -> None:
        self.ws, self.poly, self.shape = ws, poly, like.shape

    def of(self, target: Poly, unknown: Term) -> Solution:
        ws = self.ws
        [((scalars, word), value), *others] = target.items() or [(((), ()), 0)]
        if others or len(scalars) + len(word) != 1:
            raise _NoSolution("it does not stand in the equation as one factor")
        atom = scalars[0][0] if scalars else word[0] >> 2
        if atom not in ws.all_inside(self.poly):
            raise _NoSolution("the equation does not depend on it")
        found = self._scalar(atom, scalars[0][1]) if scalars else self._matrix(atom)
        result = t.inv(found.value) if word and word[0] & INVERTED else found.value
        result = t.transpose(result) if word and word[0] & TRANSPOSED else result
        return found._replace(value=result if value == 1 else t.mul(t.number(value), result))

    def _holders(self, atom: int, poly: Poly) -> list[int]:
        return [other for other in self.ws.atoms_in(poly) if atom in self.ws.inside(other)]

    def _scalar(self, atom: int, power: Rational) -> Solution:
        ws = self.ws
        coefficients = list(by_word(self.poly).values())
        if len(coefficients) > 1:
            raise _NoSolution("a scalar is found from a scalar equation; take the trace or an inner product first")
        factors = [base for base, k in factor(ws, coefficients[0]).factors if k > 0]
        moving = [base for base in factors if atom in ws.all_inside(base)]
        moving = [base for base in moving if len(moving) == 1 or not ws.nonzero(base)]
        if len(moving) != 1:
            raise _NoSolution("the equation is not linear in it" if moving else "the equation has no solution")
        conditions = [t.sign("!=", ws.term(base)) for base in factors if atom not in ws.all_inside(base)]
        words = [ws.word_term(word, self.shape[0]) for word in by_word(self.poly) if word]
        found = self._linear_scalar(moving[0], atom, power)
        return Solution(found.value, [*conditions, *(t.sign("!=", word) for word in words), *found.conditions])

    def _linear_scalar(self, poly: Poly, atom: int, power: Rational) -> Solution:
        ws, holders = self.ws, self._holders(atom, poly)
        holder = holders[0]
        exponents = {dict(scalars).get(holder, 0) for scalars, _ in poly} - {0}
        if len(holders) > 1 or len(exponents) > 1:
            raise _NoSolution("the equation is not linear in it")
        [k] = exponents
        own = {key: value for key, value in poly.items() if holder in dict(key[0])}
        slope = ws.product(own, single(((holder, -k),)))
        value = t.div(ws.term(minus(own, poly)), ws.term(slope))
        conditions = [t.sign("!=", ws.term(base)) for base, times in factor(ws, slope).factors if times > 0]
        entry = ws.atoms[holder]
        if holder == atom and k == power:
            return Solution(value, conditions)
        if holder == atom and (k.denominator > 1 or ws.nonneg(ws.of_atom(atom))):
            return Solution(t.power(value, t.number(ratio(power, k))), conditions)
        if holder != atom and entry.op == "log" and k == 1:
            rest = minus(ws.argument(holder)[0], ws.normal(t.exp(value)))
        elif holder != atom and entry.op == "exp":
            rest = minus(single(entry.data, (), k), ws.normal(t.log(value)))
        else:
            raise _NoSolution("the equation is not linear in it")
        inner = _Isolation(ws, rest, t.ONE)._scalar(atom, power)
        return Solution(inner.value, conditions + inner.conditions)

    def _matrix(self, atom: int) -> Solution:
        """M X N = B."""
        ws, poly, shape = self.ws, self.poly, self.shape
        unknown = ws.atom_term(atom)
        letters = {letter for _, word in poly for letter in word if letter >> 2 == atom}
        if letters and all(letter & TRANSPOSED for letter in letters):
            poly, shape = ws.transposed(poly), shape[::-1]
        if shape != unknown.shape:
            raise _NoSolution("its shape is not that of the equation, so there may be no solution or many")
        for end in (0, -1):
            if any(word and word[end] == 4 * atom + INVERTED for _, word in poly):
                poly = ws.product(*[ws.of_atom(atom), poly][:: -1 if end else 1])
        own = {key: value for key, value in poly.items() if atom in ws.all_inside({key: 1})}
        left, right = self._column_factors(own, atom) if shape[1] == 1 else self._factors(own, atom)
        before, after = ws.term(left, (shape[0], shape[0])), ws.term(right, (shape[1], shape[1]))
        value = t.mul(t.inv(before), ws.term(minus(own, poly), shape), t.inv(after))
        return Solution(value, [*self._invertible(left, before), *self._invertible(right, after)])

    def _invertible(self, poly: Poly, term: Term) -> list[Fact]:
        ws, groups = self.ws, by_word(poly)
        if len(groups) > 1:
            size = content(poly) * (-1 if max(poly.values()) < 0 else 1)
            return [t.invertible(ws.term(scaled(poly, ratio(1, size)), term.shape))]
        [(word, coefficient)] = groups.items()
        conditions = [t.sign("!=", ws.term(base)) for base, k in factor(ws, coefficient).factors if k > 0]
        if any(1 in ws.letter_shape(letter) for letter in word):
            raise _NoSolution("it is multiplied by a matrix of rank one, so there may be no solution or many")
        if any(ws.letter_shape(letter) != term.shape for letter in word):
            return [*conditions, t.invertible(ws.word_term(word))]
        squares = dict.fromkeys(ws.atom_term(letter >> 2) for letter in word)
        return conditions + [t.invertible(square) for square in squares if square.op != "inv"]

    def _column_factors(self, own: Poly, atom: int) -> tuple[Poly, Poly]:
        """The unknown may also stand in an inner product, as in w + (uᵀw) v."""
        ws, unknown = self.ws, self.ws.atom_term(atom)
        if unknown.op != "symbol":
            return self._factors(own, atom)
        slope = gradient_of(ws, ws.term(own, unknown.shape), unknown)
        if not slope or atom in ws.all_inside(slope):
            raise _NoSolution("the equation is not linear in it")
        return slope, single()

    def _factors(self, own: Poly, atom: int) -> tuple[Poly, Poly]:
        """M and N, where the terms that hold X add up to M X N."""
        ws, table = self.ws, dict[Word, Poly]()
        for (scalars, word), value in own.items():
            places = [k for k, letter in enumerate(word) if atom in ws.inside(letter >> 2)]
            if len(places) != 1 or word[places[0]] | TRANSPOSED != 4 * atom + TRANSPOSED:
                raise _NoSolution("the equation is not linear in it, or holds it inside a trace")
            if word[places[0]] & TRANSPOSED or atom in ws.all_inside(single(scalars)):
                raise _NoSolution("it stands in the equation both as it is and transposed or inside a scalar")
            after = word[places[0] + 1 :]
            table[after] = plus(table.get(after, {}), single(scalars, word[: places[0]], value))
        left, right = next(iter(table.values())), []
        (pivot_scalars, pivot_word), pivot = max(left.items())
        for after, before in table.items():
            (scalars, _), value = max(((k, v) for k, v in before.items() if k[1] == pivot_word), default=(((), ()), 0))
            multiple = single(merged(scalars, raised(pivot_scalars, -1)), (), ratio(value, pivot))
            if ws.product(multiple, left) != before:
                raise _NoSolution(
                    "one term multiplies it on the left and another on the right, as in Lyapunov's equation"
                )
            right.append(ws.product(multiple, single((), after)))
        return left, plus(*right)
