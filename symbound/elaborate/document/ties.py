"""What a document says of how its letters vary, and which is no hypothesis: z = w x, or y ∼ N(0, 1)."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Sequence
from string import ascii_letters
from typing import NamedTuple

from symbound.dependence.graph import By, Tie
from symbound.outline.chains import Link
from symbound.outline.document import Outline
from symbound.outline.scopes import scoping
from symbound.outline.statements import EQUALS, Note, Placed, Statement
from symbound.prose.cues import Cue, is_one_branch, is_quantified
from symbound.prose.letters import Annotation, Said
from symbound.prose.structure import Role
from symbound.syntax.alphabet import GREEK, core, subscript_letters
from symbound.syntax.binding import as_rate, names_in
from symbound.syntax.bracketing import with_long_extrema
from symbound.syntax.formulas import Formula
from symbound.syntax.operators import PROBABILITY, operator_named
from symbound.syntax.usage import has_several_arguments, name_of
from symbound.syntax.vocabulary import ASSIGNS, SCALAR_ORDERS

_LAID_DOWN = (Cue.DEFINE, Cue.LET, Cue.WHERE, Cue.MODEL, Cue.ASSUME)
_PARAMETERS = (*(f"\\{name}" for name in GREEK), "w", "W", r"\mathbf{w}", r"\mathbf{\theta}", r"\mathbf{\eta}")
_DIFFERENTIATED = [form.format(x) for x in ascii_letters if x not in "xyzXYZ" for form in ("{}", r"\mathbf{{{}}}")]
_SAMPLE_SIZES = ("m", "n")  # which only scale a statistic that has a law
_MAX_TIES = 8  # the latest that are followed from one letter, which keeps the work linear


class StatedTie(NamedTuple):
    tie: Tie
    is_firm: bool  # otherwise it may be an equation to solve, or its solution


def spellings(names: Iterable[str]) -> frozenset[str]:
    """x_i is a symbol, or a member of the family `x_`, or an entry of x."""
    found = set[str]()
    for name in names:
        base, _, subscript = name.partition("_")
        found |= {name, f"{base}_", *([base] if set(subscript) <= set("{},ijk") else [])}
    return frozenset(found)


class StatedTies:
    def __init__(self, outline: Outline) -> None:
        self._ties: defaultdict[str, list[StatedTie]] = defaultdict(list)
        self._bounds: defaultdict[tuple[int, str], list[StatedTie]] = defaultdict(list)  # by the part and a letter
        self._random: defaultdict[str, list[Placed]] = defaultdict(list)
        self._normalisers: defaultdict[str, list[StatedTie]] = defaultdict(list)
        placed = [item for item in outline.items if isinstance(item, Placed)]
        for item in placed:
            for name in spellings(_made_random(item)):
                self._random[name].append(item)
        for item in placed:
            if isinstance(item, Statement):
                self._note_bound(item, outline.statements[item.position + 1 : item.position + 2])
                self._note_equation(item)
            elif isinstance(item, Note) and (sources := _sources_in_words(item.annotation)):
                times = subscript_letters(item.annotation.name)
                for name in spellings([item.annotation.name]):
                    self._add([name], Tie(By.FORMULA, _sources_of(name, sources, times), item), True)
                if item.annotation.said is Said.NORMALISES:
                    tie = Tie(By.FORMULA, spellings(_DIFFERENTIATED), item)
                    self._normalisers[item.annotation.name].append(StatedTie(tie, True))

    def ties(self, letter: str, at: Statement) -> list[StatedTie]:
        return _latest(self._ties.get(letter, []), at)

    def under_a_derivative(self, letter: str, at: Statement) -> list[StatedTie]:
        """There a normaliser moves with any letter but the usual variables of a density."""
        return [*self.ties(letter, at), *_latest(self._normalisers.get(letter, []), at)]

    def bounds(self, letter: str, at: Statement) -> list[StatedTie]:
        return _latest(self._bounds.get((at.part, letter), []), at)

    def randomness(self, letter: str, at: Statement) -> list[Placed]:
        """The places that make a letter random."""
        places = self._random.get(letter, [])
        places = places[: bisect(places, at.display_number + 1, key=lambda place: place.display_number)]
        return [place for place in places[:1] + places[1:][-_MAX_TIES:] if _speaks_of(place, at)]

    def _free(self, formula: Formula) -> frozenset[str]:
        """A formula in x₀ alone does not move with the later xₜ. A sum of the xᵢ moves with their family, and no i."""
        free, averaged = names_in(with_long_extrema(formula))
        names = free | (averaged - self._random.keys())
        summed = {name for name in names if not (free | averaged).issuperset(subscript_letters(name))}
        return (spellings(name for name in names if not name.endswith("_{0}")) | names) - summed

    def _add(self, names: Iterable[str], tie: Tie, is_firm: bool) -> None:
        for name in names:
            self._ties[name].append(StatedTie(tie, is_firm))

    def _note_bound(self, statement: Statement, following: Sequence[Statement]) -> None:
        """y > x may move either letter with the other, but "for t ≤ b", a ≤ t ≤ b and t ∈ [a, b] give t a range."""
        link = statement.link
        is_range = link.relation == r"\in" and any(lexeme.text in ("[", "(") for lexeme in link.right.lexemes[:1])
        is_stated = (statement.is_condition or statement.is_supposed) and statement.cue is not Cue.NONE
        if not is_stated or not (is_range or link.relation in SCALAR_ORDERS):
            return
        moving = names = self._free(link.left) | self._free(link.right)
        goes_on = any(other.link.continues for other in following)
        if is_range or goes_on or link.continues or (statement.is_inline and is_quantified(statement.display.lead)):
            moving = self._free(link.right if goes_on and not link.continues else link.left)
        for name in names:
            self._bounds[statement.part, name].append(StatedTie(Tie(By.BOUND, moving, statement), False))

    def _note_equation(self, statement: Statement) -> None:
        link, is_laid_down = statement.link, statement.cue in _LAID_DOWN
        has_an_optimiser = any(sign in link.right.spelling for sign in (r"\arg", "{arg"))
        gives_a_value = link.relation in (*EQUALS, ASSIGNS) or (link.relation == r"\in" and has_an_optimiser)
        if statement.is_inline and is_one_branch(statement.display):
            return
        is_a_name = link.left.head is not None and not link.left.head.is_call  # as the y of z = y = f(w) is
        is_worked_out = link.continues and not statement.is_inline and not is_a_name
        if not gives_a_value or statement.cue is Cue.SOLVE or is_worked_out:
            return
        named, called = link.right.head, link.left.head
        if is_laid_down and named and not named.is_call and called and called.is_call:  # f(x) = y
            self._add(spellings([named.name]), Tie(By.FORMULA, self._free(link.left), statement), True)
        sources = self._free(link.right)
        if head := link.left.head:
            own = spellings([head.name])
            if not head.is_call and set(subscript_letters(head.name)) <= set("ijk"):
                sources -= spellings(subscript_letters(head.name))  # each member has its own, and the family none
            below = subscript_letters(head.name.partition("(")[0] if head.is_call else head.name)
            times = [letter for letter in below if not head.is_call or letter in "ijkt"]
            for name in own:
                moving = _sources_of(name, sources, times) | set(head.parameters)
                self._add([name], Tie(By.FORMULA, moving, statement), True)
            if not has_an_optimiser:  # whose parts do not move with its variable
                self._add(sources, Tie(By.PART, own, statement), is_laid_down)
        elif rate := as_rate(link.left):
            if link.right.spelling != "0":
                self._add(spellings(rate[:1]), Tie(By.FORMULA, spellings(rate[1:]), statement), True)
        elif (statement.is_condition or statement.is_supposed) and not _gives_a_call(link):
            sources |= self._free(link.left)
            self._add(sources, Tie(By.EQUATION, sources, statement), is_laid_down)


def _sources_of(name: str, sources: frozenset[str], times: Sequence[str]) -> frozenset[str]:
    """The family of the wₜ does not move with t. Nor does it move with the member fₜ, but with the family of those."""
    if not name.endswith("_"):
        return sources
    return frozenset(one for one in sources - spellings(times) if set(times).isdisjoint(subscript_letters(one)))


def _sources_in_words(annotation: Annotation) -> frozenset[str]:
    """The letters with which a sentence makes its subject move."""
    if annotation.said is Said.NORMALISES:
        return spellings(_PARAMETERS)
    others = annotation.others if annotation.said in (Said.DEPENDS, Said.OPTIMISES) else ()
    names = {name for other in others for name in (*other.mentions, *names_in(other).free)}
    labelled = {name for name in names if name.startswith(annotation.name + "_")}  # "V for Vₜ"
    labelled.update(name for other in others for name in other.usage.called)
    names.update(letter for name in labelled for letter in subscript_letters(name))
    if annotation.said is Said.OPTIMISES:
        names = {name for name in names if core(name) != core(annotation.name)}
    return spellings(names)


def _gives_a_call(link: Link) -> bool:
    """p(x | h = k) = pₖ(x) says what a function is, and ties no argument to another."""
    calls = (side.tree.factors for side in (link.left, link.right) if not side.fault)
    has_a_call = any(
        len(factors) == 2 and factors[0].kind == "NAME" and has_several_arguments(factors[1]) for factors in calls
    )
    return has_a_call and bool(link.left.mentions and link.right.mentions)


def _latest(ties: list[StatedTie], at: Statement) -> list[StatedTie]:
    here, beyond = (
        bisect(ties, at.display_number + k, key=lambda one: one.tie.statement.display_number) for k in (0, 1)
    )
    near = ties[max(0, here - _MAX_TIES) : min(beyond, here + _MAX_TIES)]
    return [one for one in near if _speaks_of(one.tie.statement, at) and not _is_elsewhere(one.tie.statement, at)]


def _is_elsewhere(other: Placed, at: Statement) -> bool:
    """Within a proof or an example that has ended, or in a later sentence that has left the step's own."""
    own, there = scoping(other), scoping(at)
    if other.position > at.position:
        return own != there or other.part != at.part
    is_private = not isinstance(other, Statement) or not other.link.left.head
    return other.part != at.part and any(one not in there and (one[0] is not Role.THEOREM or is_private) for one in own)


def _speaks_of(other: Placed, statement: Statement) -> bool:
    """The words after a display speak of it too, and so does a next display that starts with "where"."""
    looks_back = isinstance(other, Statement) and (other.cue is Cue.WHERE or other.link.relation == r"\sim")
    return other.display_number <= statement.display_number + (looks_back and not other.display.is_inline)


def _made_random(item: Placed) -> Iterable[str]:
    """By words, by a law, by a Gaussian density, or by a statement on E[y] or Var(y)."""
    if isinstance(item, Note):
        return [item.annotation.name] if item.annotation.said is Said.RANDOM else []
    if not isinstance(item, Statement) or item.link.continues:
        return []
    left, right = item.link.left, item.link.right
    if item.link.relation == r"\sim":
        is_a_formula = not left.fault and any(one.kind != "NAME" for one in left.tree.members)
        fixed = (*_SAMPLE_SIZES, *right.mentions) if is_a_formula else ()  # as the A of Az ∼ N(0, AAᵀ) is
        return [name for name in _before_the_bar(left) if name not in fixed]
    if left.fault or len(factors := left.tree.factors) != 2 or not factors[1].is_group("(", "["):
        return []
    operator, inside = operator_named(factors[0].text), factors[1].children[0]
    if operator is PROBABILITY or factors[0].text == "f":
        is_gaussian = any(lexeme.text == r"\mathcal{N}" for lexeme in right.lexemes)
        start = next(k for k, lexeme in enumerate(left.lexemes) if lexeme.kind == "OPEN")
        return _before_the_bar(left.part(left.lexemes[start + 1 : -1])) if is_gaussian else []
    is_moment = operator.is_statistic or factors[0].text in ("E", r"\mathrm{E}", r"\mathbf{E}", r"\mathsf{E}")
    return [name_of(inside).text] if is_moment and inside.kind == "NAME" and inside.text != "e" else []


def _before_the_bar(formula: Formula) -> Iterable[str]:
    lexemes = formula.lexemes
    end = next((k for k, lexeme in enumerate(lexemes) if lexeme.text in ("|", r"\mid", ";")), len(lexemes))
    return formula.part(lexemes[:end]).mentions
