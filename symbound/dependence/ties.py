"""What a derivative, an integral or an expectation means when a hypothesis ties its variable to other letters.

The kernel holds every other letter fixed. That is what the writer means only if those letters can stay while the
variable moves: under AΣ + ΣA = C/k, nobody holds Σ fixed as k changes.
"""

from collections.abc import Callable, Sequence

from symbound.dependence.graph import Dependence, is_definition
from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.kernel.theories.distributions import DISTRIBUTIONS
from symbound.printing import term_text
from symbound.syntax.operators import Template
from symbound.verdict import Premise

Oracle = Callable[[Fact, Sequence[Fact]], bool]
MOVING = ("diff", "integral", "volume", "expect")


def _moves(term: Term) -> bool:
    """Whether it lets a real variable move."""
    return term.op in MOVING or (term.op == "binding" and term.shape != t.MISFIT and term.args[1].op != "index")


class Ambiguous(Exception):
    """An operation has no single meaning under the hypotheses."""


def settle_ties(claim: Fact, premises: Sequence[Premise], is_proved: Oracle) -> Fact:
    """The claim, with the body of each such operation written in letters that may be held fixed."""
    parts = list(t.subterms(claim.left, claim.right))
    stated = [premise.fact for premise in premises if premise.kind != "step"]
    for part in parts:
        if part.op in t.BINDERS and part.shape != t.MISFIT and part.args[1].op == "index":
            _require_no_tied_count(part, stated)
    if not any(map(_moves, parts)):
        return claim
    equations = [p for p in premises if p.fact.relation == "=" and not _ties_nothing(p)]
    equations.sort(key=lambda p: (p.kind == "step", _solved_for(p.fact)[0] is None, -len(p.fact.free)))
    signs = [p.fact for p in premises if p.fact.relation != "="]
    relations = [p.fact for p in premises if p.kind != "step" and not _ties_nothing(p)]
    done: dict[Term, Term] = {}

    def visit(term: Term) -> Term:
        if term not in done:
            node = t.with_args(term, *map(visit, term.args)) if term.args else term
            if _moves(node):
                _require_no_known_rate(node, stated)
                _require_no_moving_law(node, stated)
                node = _settled(node, [p for p in equations if node.op == "diff" or p.kind != "step"], signs, is_proved)
                if node.op != "diff":
                    _require_no_bound(node, relations, is_proved)
            done[term] = node
        return done[term]

    return Fact(claim.relation, visit(claim.left), visit(claim.right))


def written_into(claim: Fact, premises: Sequence[Premise]) -> list[Premise]:
    """The formulas and Gaussian laws that became part of the claim, and so stand in no certificate."""
    parts = list(t.subterms(claim.left, claim.right))
    names = {part.data for part in parts if part.op == "named"}
    laws = {t.sign(">=", part.args[3]) for part in parts if part.op == "expect"}

    def is_formula(fact: Fact) -> bool:
        target = fact.left if is_definition(fact) else _solved_for(fact)[0]
        return fact.relation == "=" and target is not None and target.data in names

    return [p for p in premises if p.kind != "step" and (p.fact in laws or is_formula(p.fact))] if names or laws else []


def _letters(*terms: Term) -> list[Term]:
    """The free symbols, and for each family xᵢ a stand-in without a subscript."""
    symbols = {variable for term in terms for variable in term.free if variable.op == "symbol"}
    families = {_letter(part) for part in t.subterms(*terms) if part.op == "item"}
    return sorted(symbols | families, key=lambda letter: (letter.data, letter.op))


def _letter(term: Term) -> Term:
    return t.item(term.data, (), term.shape) if term.op == "item" else term


def _ties_nothing(premise: Premise) -> bool:
    """A definition, a symmetry, or a derivative that has been worked out."""
    _, left, right = premise.fact
    worked_out = premise.kind == "step" and any(term.op == "diff" for term in t.subterms(left, right))
    is_symmetry = left is t.transpose(right) or right is t.transpose(left)
    return worked_out or is_symmetry or is_definition(premise.fact)


def _require_no_known_rate(term: Term, stated: list[Fact]) -> None:
    """A hypothesis about dy/dt, or about y(t), makes y a function of t."""
    body, variable = term.args[:2]
    functions: set[str] = set()
    for part in t.subterms(*(side for fact in stated for side in fact[1:])):
        if part.op == "apply" and any(variable in arg.free for arg in part.args):
            functions.add(part.data.letter if isinstance(part.data, Template) else part.data)
        elif part.op == "diff" and part.args[1] is variable and variable not in part.args[0].free:
            functions.update(letter.data for letter in _letters(part.args[0]))
    if tied := [letter for letter in _letters(body) if letter.data in functions and letter is not variable]:
        raise _ambiguous(tied, variable)


def _reached(letters: set[Term], stated: list[Fact]) -> set[Term]:
    """With all that equations outside means tie to them."""
    plain = (fact for fact in stated if fact.relation == "=" and not _means(*fact[1:]))
    equations, found = [set(_letters(*fact[1:])) for fact in plain], set(letters)
    while more := [own for own in equations if own & found and own - found]:
        found.update(*more)
    return found


def _means(*terms: Term) -> list[Term]:
    return [part for part in t.subterms(*terms) if t.kind(part) == "mean"]


def _require_no_moving_law(term: Term, stated: list[Fact]) -> None:
    """Under X ∼ Exp(λ), a mean of X moves with λ."""
    body, variable = term.args[:2]
    laws = [fact.left for fact in stated if t.kind(fact.left) in DISTRIBUTIONS]
    movers = _reached({variable}, stated) if laws else set()
    drawn = _reached(
        {x for law in laws if movers & set(_letters(*law.args[1:])) for x in _letters(law.args[0])}, stated
    )
    if tied := [letter for letter in _letters(*_means(body)) if letter in drawn and letter is not variable]:
        raise _ambiguous(tied, variable)


def _require_no_tied_count(term: Term, stated: list[Fact]) -> None:
    """Under m = n², m does not stay as n → ∞. The n of the hypothesis is a size, and that of the operation an index."""
    body, variable, *limits = term.args
    size, kinds = t.dimension(variable.data), ("dimension",) if t.counts(term) else ("dimension", "symbol")
    equal = [fact.free for fact in stated if fact.relation == "=" and all(v.op == "dimension" for v in fact.free)]
    sizes = {size}
    while more := [own for own in equal if own & sizes and own - sizes]:
        sizes.update(*more)
    related = {letter for fact in stated if sizes & fact.free and fact.relation != "!=" for letter in fact.free}
    free = (related & body.free).difference([size], *(limit.free for limit in limits))
    if tied := sorted((letter for letter in free if letter.op in kinds), key=repr):
        raise _ambiguous(tied, variable)


def _require_no_bound(term: Term, relations: list[Fact], is_proved: Oracle) -> None:
    """Under y > x, a constant y can stay while x moves a little, but not while x runs through a whole range.

    So y may be a function of x, unless it is in the limits, or the bound is known to hold all the way between them.
    """
    body, variable, *rest = term.args
    point, fixed = t.symbol(f"{variable.data} on the way", variable.shape), set(_letters(*rest))
    ends = zip("><", rest, strict=True) if term.op == "integral" else ()
    between = [Fact(sign, point, end) for sign, end in ends if t.INFINITY not in t.subterms(end)]
    movers = _with_followers(variable, relations)
    waiting = {fact: set(_letters(*fact[1:])) - fixed - movers for fact in relations}
    # The R of ‖x‖ ≤ R and ‖y‖ ≤ R can grow with x and leave y alone.
    pushing = {letter for fact, own in waiting.items() for letter in own if not _is_ceiling(letter, fact)}
    for bound in (fact for fact in relations if fact.relation not in ("=", "!=") and not movers.isdisjoint(fact.free)):
        moving = set(waiting[bound])
        while more := [own for own in waiting.values() if own & moving & pushing and own - moving]:
            moving.update(*more)
        tied = [letter for letter in _letters(body) if letter in moving]
        moved = Fact(bound.relation, *(t.substitute(side, {variable: point}) for side in bound[1:]))
        if tied and not (movers & bound.free == {variable} and is_proved(moved, [*relations, *between])):
            name = term_text(variable)
            raise _ambiguous(tied, variable, f"if they speak of another {name}, rename the bound variable")


def _is_ceiling(letter: Term, fact: Fact) -> bool:
    low, high = fact[1:] if fact.relation in ("<", "<=") else fact[:0:-1]
    return fact.relation not in ("=", "!=") and high is letter and letter not in low.free


def _with_followers(variable: Term, relations: list[Fact]) -> set[Term]:
    """The variable, and each letter that an equation gives as a formula in it."""
    graph = Dependence()
    for target, value in (_solved_for(fact) for fact in relations if fact.relation == "="):
        graph = graph.assuming(Fact("=", target, value)) if target and value else graph
    names = graph.followers(variable.data)
    return {variable, *(v for fact in relations for v in fact.free if v.data in names)}


def _settled(term: Term, equations: list[Premise], signs: list[Fact], is_proved: Oracle) -> Term:
    body, variable, *rest = term.args
    moving = {variable}
    if term.op == "diff" and rest[0].op == "named":  # a derivative by a defined name, such as k := |S|/η
        moving.update(_letters(rest[0]))
        body = _in_terms_of(body, variable, rest[0].args[0], signs, is_proved)
    waiting = {premise: _letters(*premise.fact[1:]) for premise in equations}
    pinned = {letters[0] for p, letters in waiting.items() if len(letters) == 1 and p.kind != "step"}
    followers: set[Term] = set()  # letters that move to keep an equation true
    while premise := next((p for p, own in waiting.items() if len(own) > 1 and not moving.isdisjoint(own)), None):
        tie, letters, inside = premise.fact, waiting.pop(premise), _letters(body)
        if not followers.isdisjoint(letters) and (premise.kind == "step" or _is_commutation(tie)):
            continue
        held = [letter for letter in letters if letter in inside and letter not in moving | pinned]
        loose = [letter for letter in letters if letter not in inside and letter not in moving | pinned]
        target, value = _solved_for(tie)
        solved = target and _letter(target)
        if solved is variable and value is not None:
            body = _in_terms_of(body, variable, value, signs, is_proved)
            moving.update(letters)
            continue
        if target and solved in held and value is not None:
            body, loose = _with_formula(body, target, value, variable), [_letter(target)]
        elif solved in loose and (target is tie.left or not held):
            loose = [letter for letter in loose if letter is solved]
        elif held and premise.kind == "step" and is_proved(tie, signs):
            continue
        elif held and (len(loose) != 1 or loose[0] not in _letters(tie.left) or variable not in body.free):
            raise _ambiguous(held, variable)  # in x + y = c, it is hardly c that follows x
        moving.update(loose)
        followers.update(loose)
    tied = [letter for letter in _letters(body) if letter in moving and letter is not variable]
    if not all(_is_idle(body, letter, signs, is_proved) for letter in tied):
        raise _ambiguous(tied, variable)
    return t.with_args(term, body, variable, *rest)


def _is_commutation(equation: Fact) -> bool:
    _, left, right = equation
    return left.op == right.op == "mul" and left.args == right.args[::-1]


def _solved_for(equation: Fact) -> tuple[Term | None, Term | None]:
    for one, other in (equation[1:], equation[:0:-1]):
        if one.op in ("symbol", "item") and _letter(one) not in _letters(other):
            return one, other
    return None, None


def _with_formula(body: Term, target: Term, value: Term, variable: Term) -> Term:
    """Put the value for a symbol, or for each member of a family. Binders in the body are meant to capture."""
    if any(index.op != "index" for index in target.args) or len(set(target.args)) < len(target.args):
        raise _ambiguous([_letter(target)], variable)
    done: dict[Term, Term] = {}

    def visit(node: Term) -> Term:
        if node not in done:
            if _letter(node) is _letter(target) and len(node.args) == len(target.args):
                formula = t.substitute(value, dict(zip(target.args, node.args, strict=True)))
                done[node] = t.named(node.data, formula, *node.args)
            elif node.op in t.BINDERS and node.args[1] is target:
                raise _ambiguous([target], variable)
            else:
                done[node] = t.with_args(node, *map(visit, node.args)) if node.args else node
        return done[node]

    return visit(body)


def _in_terms_of(body: Term, variable: Term, value: Term, signs: list[Fact], is_proved: Oracle) -> Term:
    """Where variable = value is a product or a quotient, put the variable in place of one of its letters."""
    letters = _letters(value)
    if set(_letters(body)).isdisjoint(letters):
        return body
    for letter in letters if value.shape == SCALAR and all(letter.op == "symbol" for letter in letters) else ():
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
    raise _ambiguous([letter for letter in letters if letter in _letters(body)], variable)


def _is_idle(body: Term, letter: Term, signs: list[Fact], is_proved: Oracle) -> bool:
    """Whether the body keeps its value as the letter changes."""
    if letter not in _letters(body):
        return True
    rate = t.diff(body, letter)
    return rate.shape != t.MISFIT and is_proved(t.sign("=", rate), signs)


def _ambiguous(letters: list[Term], variable: Term, remedy: str = "") -> Ambiguous:
    names, name = ", ".join(term_text(t.symbol(letter.data)) for letter in letters), term_text(variable)
    return Ambiguous(
        f"the hypotheses tie {names} to {name}, so it is not clear what stays fixed as {name} moves; "
        + (remedy or f"write the formula out in terms of {name}")
    )
