"""What a derivative means when a hypothesis ties its variable to other letters.

The kernel's derivative holds every other letter fixed. That is what the writer means only if those letters can stay
while the variable moves: under AΣ + ΣA = C/k, nobody holds Σ fixed as k changes.
"""

from collections.abc import Callable, Sequence

from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.printing import term_text
from symbound.verdict import Premise

Oracle = Callable[[Fact, Sequence[Fact]], bool]


class Ambiguous(Exception):
    """A derivative has no single meaning under the hypotheses."""


def settle_derivatives(claim: Fact, premises: Sequence[Premise], is_proved: Oracle) -> Fact:
    """The claim, with each differentiated body written in letters that may be held fixed."""
    if not any(term.op == "diff" for term in t.subterms(claim.left, claim.right)):
        return claim
    equations = [p for p in premises if p.fact.relation == "=" and not _ties_nothing(p)]
    equations.sort(key=lambda p: (p.kind == "step", _solved_for(p.fact)[0] is None, -len(p.fact.free)))
    signs = [p.fact for p in premises if p.fact.relation != "="]
    done: dict[Term, Term] = {}

    def visit(term: Term) -> Term:
        if term not in done:
            node = t.with_args(term, *map(visit, term.args)) if term.args else term
            done[term] = _settled(node, equations, signs, is_proved) if node.op == "diff" else node
        return done[term]

    return Fact(claim.relation, visit(claim.left), visit(claim.right))


def _symbols(*terms: Term) -> list[Term]:
    return sorted({v for term in terms for v in term.free if v.op == "symbol"}, key=lambda symbol: symbol.data)


def _ties_nothing(premise: Premise) -> bool:
    """A definition, or a derivative that has been worked out."""
    _, left, right = premise.fact
    worked_out = premise.kind == "step" and any(term.op == "diff" for term in t.subterms(left, right))
    return worked_out or (left.op == "named" and left.args[0] is right)


def _settled(term: Term, equations: list[Premise], signs: list[Fact], is_proved: Oracle) -> Term:
    body, variable, point = term.args
    moving = {variable}
    if point.op == "named":  # a derivative by a defined name, such as k := |S|/η
        moving.update(_symbols(point))
        body = _in_terms_of(body, variable, point.args[0], signs, is_proved)
    followers: dict[Term, frozenset[Term]] = {}  # letters that move to keep an equation true, with its letters
    waiting = [premise for premise in equations if len(_symbols(*premise.fact[1:])) > 1]
    while premise := next((p for p in waiting if not moving.isdisjoint(p.fact.free)), None):
        waiting.remove(premise)
        tie, letters = premise.fact, _symbols(*premise.fact[1:])
        if any(premise.kind == "step" or followers[x].issuperset(letters) for x in letters if x in followers):
            continue  # a consequence, or a further equation between the same letters
        held = [letter for letter in letters if letter in body.free and letter not in moving]
        loose = [letter for letter in letters if letter not in body.free and letter not in moving]
        solved, value = _solved_for(tie)
        if solved is variable and value is not None:
            body = _in_terms_of(body, variable, value, signs, is_proved)
            moving.update(letters)
            continue
        if solved is not None and solved in held and value is not None:
            body = t.substitute(body, {solved: t.named(solved.data, value)})
            loose = [solved]
        elif solved is not None and solved in loose:
            loose = [solved]
        elif held and premise.kind == "step" and is_proved(tie, signs):
            continue
        elif held and (len(loose) != 1 or variable not in body.free):
            raise _ambiguous(held, variable)
        moving.update(loose)
        followers |= dict.fromkeys(loose, tie.free)
    tied = [letter for letter in _symbols(body) if letter in moving and letter is not variable]
    if not all(_is_idle(body, letter, signs, is_proved) for letter in tied):
        raise _ambiguous(tied, variable)
    return t.diff(body, variable, point)


def _solved_for(equation: Fact) -> tuple[Term | None, Term | None]:
    for one, other in (equation[1:], equation[:0:-1]):
        if one.op == "symbol" and one not in other.free:
            return one, other
    return None, None


def _in_terms_of(body: Term, variable: Term, value: Term, signs: list[Fact], is_proved: Oracle) -> Term:
    """Where variable = value is a product or a quotient, put the variable in place of one of its letters."""
    letters = _symbols(value)
    if body.free.isdisjoint(letters):
        return body
    for letter in letters if value.shape == SCALAR else ():
        rest = t.substitute(value, {letter: t.ONE}) if letter.shape == SCALAR else value
        for guess, solution in (
            (t.mul(letter, rest), t.div(variable, rest)),
            (t.div(rest, letter), t.div(rest, variable)),
        ):
            if letter not in rest.free and is_proved(Fact("=", value, guess), signs):
                rewritten = t.substitute(body, {letter: solution})
                positive = [t.sign(">", variable)] if is_proved(t.sign(">", value), signs) else []
                if all(_is_idle(rewritten, other, signs + positive, is_proved) for other in letters):
                    return rewritten
    raise _ambiguous([letter for letter in letters if letter in body.free], variable)


def _is_idle(body: Term, letter: Term, signs: list[Fact], is_proved: Oracle) -> bool:
    """Whether the body keeps its value as the letter changes."""
    if letter not in body.free:
        return True
    rate = t.diff(body, letter)
    return rate.shape != t.MISFIT and is_proved(t.sign("=", rate), signs)


def _ambiguous(letters: list[Term], variable: Term) -> Ambiguous:
    names, name = ", ".join(map(term_text, letters)), term_text(variable)
    return Ambiguous(
        f"the hypotheses tie {names} to {name}, so it is not clear what stays fixed as {name} moves; "
        f"write the formula out in terms of {name}"
    )
