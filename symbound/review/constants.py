"""Which letters are constant under a mean. To the kernel each may be random, until a premise says otherwise."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from symbound.elaborate.reading import Reading
from symbound.goal import Goal
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.kernel.theories.probability import family, holds, is_conditioning, known, sources
from symbound.printing import fact_latex, name_text
from symbound.review import filtrations, hints
from symbound.review.guesses import stem_of_member
from symbound.review.random_counts import PLACES
from symbound.review.verdicts import warn
from symbound.syntax.alphabet import core, subscript_letters
from symbound.syntax.derivative_names import differentiated
from symbound.syntax.operators import PROBABILITY, is_deterministic, operator_named
from symbound.verdict import Premise, Verdict

_DRAWN = re.compile(r"\\mathbb\{E\}_\{(\\[a-z]+|[A-Za-z])(?:_\{\w\})?(?: ?\\sim|\})")
_DRAWN_MEMBER = re.compile(r"\\mathbb\{E\}_\{(\\?[A-Za-z]+_\{\w\})\}")
_AT_A_DRAW = re.compile(r"_\{[A-Zai]_\{[tks□]")
_OF_THE_DRAWS = re.compile(r"(N|\\hat\{\\mu\})_\{[^{}]+\}(\\left|$)")  # the count and the average of an arm
_OF_AN_ARM = (r"\mu", r"\Delta")
_POINTS = ("x", "w", r"\theta")
_OPTIMUM = re.compile(r"(?:[xwfFL]|\\theta|\\mathbf\{[xw]\})[\^_]\{(?:\*|\\inf|\\min)\}")
_STATEMENTS = ("random", "independent", "members_independent", "members_identical")
_DESCRIPTIONS = (r"\mu", r"\sigma", r"\Sigma", r"\rho")


def _letters(*terms: Term) -> set[Term]:
    """Symbols, families and unknown functions, under means too."""
    free = frozenset[Term]().union(*(term.free for term in terms))
    found = {v for v in free if v.op == "symbol"}
    parts = list(t.subterms(*terms))
    tags = {part.args[0] for part in parts if t.kind(part) == "law"}
    return found | {family(part) for part in parts if part.op in ("item", "apply") and part not in tags}


def _outside(term: Term) -> set[Term]:
    """The letters that stand outside every mean."""
    return set(_outside_means(term))


@lru_cache(maxsize=4096)
def _outside_means(term: Term) -> tuple[Term, ...]:
    parts = (part for part in sources(term) if part.op in ("symbol", "item", "apply"))
    return tuple(x for part in parts for x in {family(part)}.union(*map(_outside_means, part.args)))


def _meaning(term: Term) -> Term:
    return _meaning(term.args[0]) if term.op == "named" else term


def _values(letters: Iterable[Term]) -> set[Term]:
    return {letter for letter in letters if letter.op != "apply"}


def _picked(letters: Iterable[Term]) -> set[Term]:
    """Those that move with the draws: μ_{Aₜ}, the Aₜ in it, and Nₐ(t)."""
    own = {x for x in letters if _AT_A_DRAW.search(x.data) or (x.op == "apply" and _OF_THE_DRAWS.match(x.data))}
    return own | {x for x in letters if "_" in x.data and any(f"_{{{x.data}}}" in one.data for one in own)}


def _tested(means: list[Term]) -> set[Term]:
    """The Aₜ of 𝟙[Aₜ = i], which is there to say what happened in round t."""
    parts = (part for part in t.subterms(*means) if part.op == "named" and part.data.startswith(r"\mathbb{1}"))
    return {x for x in _letters(*parts) if x.op == "item" or (x.op == "symbol" and filtrations.time_of(x))}


def _in_a_formula(claim: Fact) -> set[Term]:
    """The iterates and gradients behind a name such as G = maxₜ ‖gₜ‖, which looks like a constant and is none."""
    names = (part for part in t.subterms(*claim[1:]) if part.op == "named" and not part.args[2:])
    letters = _letters(*(name for name in names if any(part.op == "norm" for part in t.subterms(name))))
    return {x for x in letters if core(x.data) == "g" or (core(x.data) in _POINTS and x.op != "symbol")}


def _is_all_held(letters: set[Term], held: set[Term]) -> bool:
    """Whether a mean of these would have nothing random left. Beside μ_{Aₜ}, only the mean of an arm is fixed."""
    picked = _picked(letters)
    values = _values(letters) - picked
    are_means = values and all(x.data.startswith(_OF_AN_ARM) for x in values)
    return not (are_means and picked - held) and (values or letters) <= held


def _means(facts: Iterable[Fact]) -> list[Term]:
    parts = t.subterms(*(side for fact in facts for side in fact[1:]))
    return [part for part in parts if part.data == "mean" and part.op in t.THEORY_OPS]


def _stem(letter: Term) -> str:
    """The same for f, f′ and ∇f, and for fₜ and fₜ₊₁."""
    name = differentiated(letter.data)[0] if letter.op == "apply" else letter.data
    return "".join(name.removesuffix(r"\left(□\right)").partition("_")[:2]) + "_" * (letter.op == "item")


def _is_density(letter: Term) -> bool:
    return letter.op == "apply" and operator_named(letter.data) is PROBABILITY


def _points(*terms: Term) -> set[Term]:
    """The symbols and the single members of families."""
    free = frozenset[Term]().union(*(term.free for term in terms))
    return {part for part in t.subterms(*terms) if part.op == "item" or (part.op == "symbol" and part in free)}


def _noisy_functions(goal: Goal, named: set[Term]) -> set[Term]:
    """In 𝔼[g(x)] = ∇f(x) the point x is held fixed, so the mean is over g."""
    steps = {premise.fact for premise in (*goal.premises, *goal.reserve) if premise.kind == "step"}
    given = {*goal.constraints, *(premise.fact for premise in (*goal.premises, *goal.reserve))} - steps
    iterates, shown, found = {x for fact in given for x in _iterates(fact)}, set(map(_stem, named)), set[Term]()
    for fact in given:
        for term in _means([fact]):
            held = _points(*(part for side in fact[1:] for part in sources(side)), *term.args[1:])
            if _points(term.args[0]) <= (held | iterates if term.args[1:] else held):
                calls = _outside(term.args[0]) - _values(_outside(term.args[0]))
                found |= {call for call in calls if _stem(call) not in shown and not is_deterministic(call.data)}
    return found


class _Roles:
    """What the hypotheses make random, and what they leave in doubt."""

    def __init__(self, goal: Goal, reading: Reading) -> None:
        given = [*goal.constraints, *(premise.fact for premise in (*goal.premises, *goal.reserve))]
        self.letters = _letters(*(side for fact in (goal.claim, *given) for side in fact[1:]))
        stated = [fact.left for fact in given if fact.relation == "exists" and fact.left.op == "operator"]
        self.stated = {term.args[0] for term in stated if term.data == "known" and len(term.args) == 1}
        self.drawn = {letter for letter in self.letters if letter.data in reading.drawn}
        self.undeclared = {x for x in self.letters - self.stated if not reading.is_fixed(x)} - self.drawn
        self.random = _values(_letters(*(term for term in stated if term.data in _STATEMENTS))) | self.drawn
        self.random |= _letters(
            *(arg for term in stated if term.data == "known" and term.args[1:] for arg in term.args)
        )
        self.random |= {one for term in stated if term.data == "random" for one in term.args if not one.args}
        self.doubtful = set[Term]()
        is_explicit = any(term.data == "random" for term in stated)
        means = _means(given)
        for term in _means([goal.claim, *given]):
            self.random |= _values(_letters(*term.args[1:])) if is_conditioning(term.args[1:]) else set()
        named = set[Term]().union(*(_outside(side) for fact in given if _means([fact]) for side in fact[1:]))
        self.random |= _noisy_functions(goal, named) - self.stated
        for own in (self._varying(term) for term in means):
            self.random |= own if len(own) == 1 else set()
        for own in map(self._varying, means):
            if not own & self.random:
                self.doubtful |= own - named or own
            elif not is_explicit:
                self.doubtful |= own - self.random - named
        conditioned = [*_means([goal.claim, *given]), *(term for term in stated if term.data == "known")]
        self.conditions = list(dict.fromkeys(one for term in conditioned for one in term.args[1:]))
        self.random |= {family(point) for fact in given for point in _iterates(fact)} - self.stated
        self._add_kin()
        self.doubtful |= self._labelled(_means([goal.claim, *given])) - named
        equations = [fact for fact in given if fact.relation == "=" and fact.left.op != "named"]
        self.equations = equations
        self._follow(equations)
        self.doubtful |= self._solved_for(equations, goal)
        self.earlier = self._earlier_members()
        self.random |= self.earlier
        self._follow(equations if self.earlier else [])
        averaged = set[Term]().union(*map(self._varying, means))
        for own in map(self._varying, _means([goal.claim])):
            if not own & (self.random | self.undeclared):
                self.doubtful |= own & averaged - named if is_explicit else own
        self.random -= self.stated
        self.doubtful -= self.random | self.stated

    def _varying(self, mean: Term) -> set[Term]:
        letters = _outside(mean.args[0])
        return (_values(letters) | letters & self.random) - self.stated

    def _follow(self, equations: list[Fact]) -> None:
        """What equals something random is not constant, but for the a of 𝔼[X | Y] = a."""
        for _ in equations:
            before = len(self.random), len(self.doubtful)
            for _, left, right in equations:
                for side, other in [(left, right), *[(right, left)] * (t.kind(_meaning(left)) != "mean")]:
                    own, others = _values(_outside(side)), _outside(other)
                    if not own & self.random and others & (self.random | self.doubtful):
                        is_defined = side is left and side.op in ("symbol", "item") and others & self.random
                        (self.random if is_defined else self.doubtful).update(own)
            if before == (len(self.random), len(self.doubtful)):
                return

    def _add_kin(self) -> None:
        """The derivatives of a random function are random, and so is what a random subscript picks."""
        stems, places = set(map(_stem, self.random)), {letter.data for letter in self.random} & PLACES
        for letter in self.letters:
            is_kin = letter.op == "apply" and _stem(letter) in stems
            self.random |= {letter} if is_kin or not places.isdisjoint(subscript_letters(letter.data)) else set()

    def _labelled(self, means: list[Term]) -> set[Term]:
        """The L_S of a sample S moves with it, where μ_X only describes X."""
        tags = [term.args[1].args[0].data for term in means if not is_conditioning(term.args[1:])]
        bound = {letter for tag in tags for letter in subscript_letters(re.split(r"\\sim|\\left\[", tag)[0])}
        labels = bound | {letter.data for letter in self.random}
        letters = (x for x in self.letters if x.op == "apply" or core(x.data) not in _DESCRIPTIONS)
        return {x for x in letters if not labels.isdisjoint(subscript_letters(x.data)) and not _is_density(x)}

    def _solved_for(self, equations: list[Fact], goal: Goal) -> set[Term]:
        """The w of Xᵀ(Xw − y) = 0 moves with y, if no other hypothesis speaks of it."""
        steps = {premise.fact for premise in (*goal.premises, *goal.reserve) if premise.kind == "step"}
        said = {fact: _letters(*fact[1:]) for fact in (*goal.constraints, *equations) if fact not in steps}
        found = set[Term]()
        for fact in (fact for fact in equations if fact in said):
            sides = [_values(_outside(side)) for side in fact[1:]]
            is_explicit = any(side.op in ("symbol", "item") or t.kind(_meaning(side)) == "mean" for side in fact[1:])
            if not is_explicit and any(sides) and all(own & self.random or not own for own in sides):
                others = (letters for other, letters in said.items() if other != fact)
                found |= (sides[0] | sides[1]).difference(self.random, *others)
        return found

    def _earlier_members(self) -> set[Term]:
        """Beside a random xₜ₊₁, xₜ is fixed under the mean over one step. Given the past, it is only known."""
        if not any(is_conditioning([one]) for one in self.conditions):
            return set()
        times = {letter: time for letter in self.letters if (time := filtrations.time_of(letter)) and time[1]}
        moving = {time[:2] for letter, time in times.items() if letter in self.random}
        return {letter for letter in self.constants() if letter in times and times[letter][:2] in moving}

    def constants(self) -> set[Term]:
        return self.letters - self.random - self.doubtful - self.undeclared - self.stated


def _is_never_fixed(letter: Term) -> bool:
    """An indicator is random, and Std(X) is no function of the value of X."""
    is_statistic = letter.op == "apply" and operator_named(letter.data).is_statistic and not _is_density(letter)
    return is_statistic or letter.data.startswith(r"\mathbb{1}_")


def _presumed(claim: Fact, roles: _Roles) -> Iterator[Term]:
    """A letter that the claim shows both under a mean and outside it, beside another that stays under it."""
    means = _means([claim])
    unsure = {letter for letter in roles.undeclared | roles.doubtful if not _is_never_fixed(letter)} - roles.random
    top = _outside(claim.left) | _outside(claim.right)
    started = {family(start.args[0]) for start in _initial_points(claim, roles)}
    for given in dict.fromkeys(term.args[1:] for term in means):
        insides = [_outside(term.args[0]) - roles.constants() for term in means if term.args[1:] == given]
        beside = [_outside(term.args[0]) for term in means if term.args[1:] != given and given]
        candidates = unsure if not given else unsure | (roles.random - _letters(*given)) & roles.undeclared
        out = top.union(*(_outside(term.args[0]) for term in means if beside and _holds_mean(term, given)))
        out = (out | _pulled_out(claim, given)) - started
        held = {x for x in out & candidates & set[Term]().union(*insides) if not _is_drawn(x, given)}
        held -= set() if given else _picked(set[Term]().union(*insides)) | _tested(means) | _in_a_formula(claim)
        held -= {family(part) for part in t.subterms(*means) if filtrations.comes_after_the_draw(part, given)}
        held -= {family(term.args[0]) for term in means if term.args[0].op in ("symbol", "item")}
        held -= set[Term]().union(*(own for own in insides if _is_all_held(own, held)))
        held -= _tied(held, set[Term]().union(*insides) - held, given, roles.equations)
        varying = set[Term]().union(*insides) - held
        held = {x for x in held if not any(_is_one_of(x, y) or _is_one_of(y, x) for y in varying)}
        yield from (known(letter, *given) for letter in sorted(held, key=repr))


def _tied(held: set[Term], varying: set[Term], given: tuple[Term, ...], equations: list[Fact]) -> set[Term]:
    """Those that a hypothesis gives by a formula in what the mean runs over, as g = z does."""
    found = set[Term]()
    for _, left, right in equations * 2:
        sources = _outside(right)
        is_drawn = any(_is_the_draw(x, given) for x in sources)
        if left.op in ("symbol", "item") and (is_drawn or _values(sources) & (varying | found)):
            found.add(family(left))
    return found & held


def _is_the_draw(letter: Term, given: tuple[Term, ...]) -> bool:
    """Whether it is, or has for a subscript, the zₖ of a mean over zₖ."""
    laws = (str(one.args[0].data) for one in given if t.kind(one) == "law")
    return any(match[1] in str(letter.data) for law in laws if (match := _DRAWN_MEMBER.match(law)))


def _is_one_of(letter: Term, members: Term) -> bool:
    """As the symbol Xₜ is one of the Xₛ under a sum."""
    return members.op == "item" and stem_of_member(letter) == members.data


def _pulled_out(claim: Fact, given: tuple[Term, ...]) -> set[Term]:
    """The letters that stand under fewer means on one side than on the other."""

    def depths(term: Term, depth: int) -> dict[Term, int]:
        found = dict.fromkeys(_outside(term), depth)
        for mean in hints.outermost(_means([Fact("=", term, term)])):
            for letter, inner in depths(mean.args[0], depth + (mean.args[1:] == given)).items():
                found[letter] = max(inner, found.get(letter, 0))
        return found

    left, right = (depths(side, 0) for side in claim[1:])
    return {letter for letter in left.keys() & right.keys() if left[letter] != right[letter]}


def _past(fact: Fact) -> tuple[Term, ...]:
    """The ℱₜ of an equation that gives a formula for a mean given ℱₜ."""
    given = fact.left.args[1:] if fact.relation == "=" and t.kind(fact.left) == "mean" else ()
    is_past = len(given) == 1 and str(given[0].data).startswith(r"\mathcal{F}")
    return given if is_past and not _means([Fact("=", fact.right, fact.right)]) else ()


def _iterates(fact: Fact) -> list[Term]:
    """The xₜ of 𝔼ₜ[gₜ] = ∇f(xₜ) and the mₜ of 𝔼ₜ[gₜ] = mₜ are no constants, though a step size ηₜ may be one."""
    calls = (part for part in t.subterms(fact.right) if part.op == "apply") if _past(fact) else ()
    points = [*(arg for call in calls for arg in call.args), *[fact.right] * len(_past(fact))]
    return [x for x in points if x.op == "item" or ((time := filtrations.time_of(x)) and time[1])]


def _adapted(goal: Goal, roles: _Roles) -> Iterator[Term]:
    """To write 𝔼ₜ[gₜ] = ∇f(xₜ) is to take xₜ for known at time t."""
    for fact in dict.fromkeys(premise.fact for premise in (*goal.premises, *goal.reserve)):
        if given := _past(fact):
            letters = (part for part in t.subterms(fact.right) if part.op == "item" or part in fact.right.free)
            letters = (x for x in letters if x.op in ("symbol", "item") and not filtrations.is_later(x, *given))
            yield from (known(x, *given) for x in letters if family(x) not in roles.constants())


def _equal_to_means(goal: Goal) -> Iterator[Term]:
    """What equals a mean is known wherever that mean is."""
    for relation, left, right in dict.fromkeys(premise.fact for premise in (*goal.premises, *goal.reserve)):
        is_a_mean = relation == "=" and t.kind(left) == "mean" and is_conditioning(left.args[1:])
        if is_a_mean and right.op in ("symbol", "item", "apply") and right is not left.args[0]:
            yield known(right, *left.args[1:])


def _initial_points(claim: Fact, roles: _Roles) -> Iterator[Term]:
    """The x₀ of f(x₀) − 𝔼[f(x_T)], which stands outside the means, is no draw."""
    outside = (part for side in claim[1:] for source in sources(side) for part in t.subterms(source))
    starts = {part for part in outside if part.op == "item" and all(t.literal(arg) == 0 for arg in part.args)}
    is_averaged = {family(part) for mean in _means([claim]) for part in t.subterms(mean) if part.op == "item"}
    starts -= set(t.subterms(*_means([claim])))
    unsure = roles.undeclared | roles.doubtful
    for start in sorted(starts, key=repr):
        yield from [known(start)] * (family(start) in is_averaged & unsure and core(start.data) in _POINTS)


def _optima(claim: Fact, roles: _Roles) -> Iterator[Term]:
    """Nor are the x* and the f* of f(x*) ≤ 𝔼[f(x)]."""
    outside = _outside(claim.left) | _outside(claim.right) if claim.relation != "=" else set()
    starred = (x for x in outside & roles.undeclared - roles.random if x.op == "symbol" and _OPTIMUM.fullmatch(x.data))
    return map(known, sorted(set(starred) - _letters(*_means([claim])), key=repr))


def _from_the_past(roles: _Roles) -> Iterator[Term]:
    for letter in sorted(roles.earlier, key=repr):
        conditions = (one for one in roles.conditions if one is not letter and not filtrations.is_later(letter, one))
        yield from (known(letter, one) for one in conditions if is_conditioning([one]))


def _holds_mean(term: Term, given: tuple[Term, ...]) -> bool:
    return any(t.kind(part) == "mean" and part.args[1:] == given for part in t.subterms(term.args[0]))


def _premise(term: Term) -> Premise:
    return Premise(holds(term), fact_latex(holds(term)))


def with_constants(goal: Goal, reading: Reading) -> Goal:
    """A witness keeps constant all that may be so, and none is sought where a law is given."""
    if not _means([goal.claim, *goal.constraints, *(premise.fact for premise in (*goal.premises, *goal.reserve))]):
        return goal
    roles = _Roles(goal, reading)
    facts = [*map(known, sorted(roles.constants(), key=repr)), *_presumed(goal.claim, roles), *_adapted(goal, roles)]
    given = [*goal.constraints, *(premise.fact for premise in (*goal.premises, *goal.reserve))]
    facts += [*filtrations.inclusions(roles.conditions, given), *_from_the_past(roles)]
    facts += [*_initial_points(goal.claim, roles), *_optima(goal.claim, roles)]
    averaged = [roles._varying(term) - roles.constants() for term in _means([goal.claim])]
    free = set[Term]().union(*(own for own in averaged if len(own) == 1 or not own & roles.random))
    steady = (roles.doubtful | roles.undeclared) - roles.random - (free & roles.undeclared)
    world = [holds(term) for term in (*facts, *map(known, sorted(steady, key=repr)))]
    # A capital under a mean is mostly a scalar, so a witness in a guessed shape shows nothing.
    unknowable = roles.drawn | {letter for letter in free & roles.undeclared if letter.shape != t.SCALAR}
    unknowable |= set(filtrations.unordered(roles.conditions, given))
    world += [Fact("=", letter, t.apply("a draw", (), letter.shape)) for letter in sorted(unknowable, key=repr)]
    facts = list(dict.fromkeys([*facts, *_equal_to_means(goal)]))  # a witness meets these of itself
    return goal._replace(premises=(*goal.premises, *map(_premise, facts)), world=(*goal.constraints, *world))


def presumed_under_means(verdict: Verdict, goal: Goal, reading: Reading) -> Verdict:
    """A constant that is declared needs no mention, and one that is presumed gets a warning."""
    added = list(filter(_is_added, verdict.premises))
    if not added:
        return verdict
    own = goal._replace(premises=tuple(p for p in goal.premises if not _is_added(p)), world=())
    roles = _Roles(own, reading)
    constants = roles.constants()
    evident = {*constants, *roles.earlier, *roles.conditions, *(x.args[0] for x in _equal_to_means(own) if x.args[1:])}
    evident |= {x for premise in own.premises for x in _iterates(premise.fact) if reading.is_fixed(family(x))}
    presumed = [p.fact.left.args[0] for p in added if p.fact.left.args[0] not in evident]
    declared = {p.name for p in added if p.fact.left.args[0] in constants}
    verdict = replace(verdict, uses=tuple(name for name in verdict.uses if name not in declared))
    names = ", ".join(dict.fromkeys(name_text(letter.data.replace("□", "·")) for letter in presumed))
    return warn(verdict, f"{names}: not declared, and taken to be constant under the mean") if names else verdict


def presumed_letters(premises: Iterable[Premise]) -> Iterator[tuple[Term, ...]]:
    """Each letter that was taken to be constant, followed by the conditions or the law under which it was."""
    return (premise.fact.left.args for premise in premises if _is_added(premise))


def _is_drawn(letter: Term, given: tuple[Term, ...]) -> bool:
    """Whether the subscript of a mean names it, as that of 𝔼_σ names σᵢ, or it comes after the mean's time."""
    laws = (one.args[0].data for one in given if t.kind(one) == "law" and one.args[0].op == "apply")
    drawn = {match[1] for name in laws if (match := _DRAWN.match(name))}
    is_to_come = any(filtrations.is_later(letter, one) for one in given if str(one.data).startswith(filtrations.FIELDS))
    return is_to_come or not drawn.isdisjoint([core(letter.data), *subscript_letters(letter.data)])


def _is_added(premise: Premise) -> bool:
    return t.kind(premise.fact.left) == "known" and premise.name == fact_latex(premise.fact)
