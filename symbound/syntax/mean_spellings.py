"""Other readings of the subscripts of means and probabilities, for a step that does not hold as it is typed."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from symbound.syntax.alphabet import core
from symbound.syntax.binding import names_in
from symbound.syntax.formulas import Formula, on_each_side, parse
from symbound.syntax.lexemes import Lexeme, descendants, spell, split
from symbound.syntax.respelling import is_everything, respelled
from symbound.syntax.trees import Node, lexemes_of, nodes_in, written
from symbound.syntax.vocabulary import SCALAR_ORDERS

_PLAIN_SUM = re.compile(r"\\sum_\{[a-z]=[01]\}\^\{[A-Za-z](-1)?\}|\\frac\{1\}\{[nmNMTK]+\}")
_OVER_AN_INDEX = re.compile(r"\\mathbb\{E\}_\{([a-z])\\sim ?(.+)\}")
_MEAN = r"\mathbb{E}"
_PROBABILITIES = (r"\Pr", r"\mathrm{Pr}", r"\mathbb{P}", r"\mathrm{P}")
_MEASURES = ("P", "Q", r"\Pi", r"\mathbb{Q}", r"\mathbf{P}", r"\mathcal{P}")
_LAWS = (r"\rho", r"\pi", "P", "Q")
_RISKS = ("R", "r", "L", r"\hat{R}", r"\hat{L}", r"\ell", r"\exp")  # and no index
_VARIABLES = ("X", "Y", "Z")
_MEMBERS = re.compile(r"(?:\\\{)?(\\?[A-Za-z]+'?)(?:_\{(?:[ij1nm]|1:[nm])\})?('?)(?:\\\})?")


def _calls(formula: Formula) -> Iterator[tuple[Node, Node]]:
    """Each factor that a bracket follows, with the bracket."""
    for node in nodes_in(formula.tree) if not formula.fault else ():
        yield from (pair for pair in pairwise(node.factors) if pair[1].is_group("(", "[", r"\{"))


@on_each_side
def with_means_of_events(formula: Formula) -> Formula:
    """A probability under several laws, as the mean of its indicator under them."""
    if formula.fault or formula.spelling.count(r"\sim") < 2:
        return formula
    text = written(formula.tree)
    for head, group in _calls(formula):
        laws, event = spell(head.scripts), group.children[0]
        is_plain = not group.scripts and event.kind == "chain" and [x.kind for x in head.scripts] == ["SUB"]
        if head.text in _PROBABILITIES and is_plain and laws.count(r"\sim") > 1:
            text = text.replace(written(head) + written(group), rf"({_MEAN}{laws}\mathbb{{1}}[{written(event)}])")
    return respelled(text, formula)


@on_each_side
def with_laws_as_means(formula: Formula) -> Formula:
    """∫ f(θ) dρ(θ), ∫ f dρ and ρ[f] as means under ρ."""
    if formula.fault:
        return formula
    text = written(formula.tree)
    for node in (node for node in nodes_in(formula.tree) if node.kind == "integral" and node.children):
        law, _, point = spell(node.marks[-1].inner).removesuffix(")").partition("(")
        is_whole = len(node.marks) < 3 and is_everything(spell(node.marks[0].inner) * (len(node.marks) - 1), point)
        is_a_variable = not point and law in parse(written(node.children[0])).mentions
        if core(law) in _LAWS and is_whole and not is_a_variable and re.fullmatch(r"\\?[\w{}']*", point):
            drawn = rf"{point} \sim {law}" if point else law
            text = text.replace(written(node), f" {_MEAN}_{{{drawn}}}[{written(node.children[0])}]")
    for head, group in _calls(formula):
        is_plain = group.is_group("[") and group.children[0].kind not in ("list", "chain") and not head.script("SUP")
        if head.kind == "NAME" and core(head.text) in _LAWS[:2] and is_plain and group.children[0].text in _RISKS:
            text = text.replace(written(head) + written(group), f" {_MEAN}_{{{written(head)}}}{written(group)}")
    return respelled(text, formula)


def holds_a_function_still(step: Formula) -> bool:
    """Whether a function with no argument stands both under a mean and outside, where it would pass for a constant."""
    free, averaged = names_in(step)
    return bool(free & averaged & step.usage.bare & {*_RISKS, "f", "g", "h"})


def with_values_in_means(step: Formula) -> Formula:
    """𝔼[g(X, Y)] as the mean of g(x, y) under the one p(x, y) of the step."""
    laws = {written(head) + written(group): group for head, group in _calls(step) if written(head) == "p"}

    @on_each_side
    def side(one: Formula) -> Formula:
        text = written(one.tree)
        for head, group in (
            pair for pair in _calls(one) if pair[0].text == _MEAN and pair[1].children[0].kind != "list"
        ):
            capitals = {node.text for node in nodes_in(group) if written(node) in _VARIABLES}
            values = {letter.lower() for letter in capitals}
            own = [law for law, inside in laws.items() if sorted(written(inside)[1:-1].split(",")) == sorted(values)]
            is_free = values.isdisjoint(node.text for node in nodes_in(group))
            if len(own) == 1 and is_free and spell(head.scripts) in ("", f"_{{{own[0]}}}"):
                body = " ".join(x.text.lower() if x.text in capitals else spell([x]) for x in lexemes_of(group))
                text = text.replace(written(head) + written(group), f"{_MEAN}_{{{own[0]}}} {body}")
        return respelled(text, one)

    return side(step) if laws and _MEAN in step.spelling else step


def with_unions(formula: Formula, step: Formula) -> Formula:
    """A supremum lies above a level where one of its members does, if the step sums over them."""

    @on_each_side
    def side(one: Formula) -> Formula:
        text = written(one.tree)
        for head, group in _calls(one):
            event = group.children[0]
            if head.text in (*_PROBABILITIES, "P") and event.kind == "chain" and len(event.marks) == 1:
                (sign, *operand), relation = event.children[0].factors, event.marks[0].text
                is_exact = (sign.text, relation) in ((r"\sup", ">"), (r"\max", ">"), (r"\max", r"\geq"))
                if is_exact and operand and r"\sum" + spell(sign.scripts) in step.spelling:
                    member = f"{' '.join(map(written, operand))} {relation} {written(event.children[1])}"
                    text = text.replace(written(event), rf"\bigcup{spell(sign.scripts)} \{{{member}\}}")
        return respelled(text, one)

    return side(formula) if not formula.fault and r"\sum" in formula.spelling else formula


def _drawn(mean: Node) -> str:
    """The σ of the subscripts σ, σᵢ and σ₁, …, σₙ."""
    parts = split(mean.scripts[0].inner, "SEPARATOR", ",") if [x.kind for x in mean.scripts] == ["SUB"] else []
    matches = [_MEMBERS.fullmatch(text) for text in map(spell, parts) if text != r"\dots"]
    letters = {match[1] + match[2] if match else "" for match in matches}
    return letters.pop() if len(letters) == 1 else ""


def _may_be_one(means: Sequence[str], step: Formula) -> bool:
    """The mean over σᵢ is one over all only if i is summed over. Those up to σₘ and up to σₙ differ."""
    single = {
        index for text in means if r"\dots" not in text for index in re.findall(r"_\{(\w)\}", text.partition("_")[2])
    }
    ends = {end for text in means for end in re.findall(r"[{:]([nm])\}", text)}
    is_whole = any(r"\dots" in text or ":" in text or text.count("_") == 1 for text in means)
    return means[0] != means[1] and is_whole and single <= step.usage.indices and len(ends) < 2


def with_one_mean(step: Formula) -> Formula:
    """Where each side has one mean, over the members of one letter, their subscripts say the same."""
    if not step.sides or step.fault or step.spelling.count(_MEAN + "_") != 2:
        return step
    means = [[x for x in nodes_in(side.tree) if x.kind == "NAME" and x.text == _MEAN] for side in step.sides[::2]]
    if list(map(len, means)) != [1, 1] or not (letter := _drawn(means[0][0])) or letter != _drawn(means[1][0]):
        return step
    texts = [written(mean) for mean, *_ in means]
    if not _may_be_one(texts, step):
        return step

    @on_each_side
    def side(one: Formula) -> Formula:
        own = next(text for text in sorted(texts, key=len, reverse=True) if text in written(one.tree))
        return respelled(written(one.tree).replace(own, rf"{_MEAN}_{{{letter}}}"), one)

    return side(step)


@on_each_side
def with_probabilities(formula: Formula) -> Formula:
    """Πₙ[a > b] as the probability of that event under a law Πₙ."""
    text = "" if formula.fault else written(formula.tree)
    for head, group in _calls(formula):
        inside = group.children[0]
        is_an_event = inside.kind == "chain" and all(mark.text in SCALAR_ORDERS for mark in inside.marks)
        if is_an_event and head.kind == "NAME" and head.text in _MEASURES and not head.script("SUP"):
            text = text.replace(written(head) + written(group), rf"\mathbb{{P}}_{{{written(head)}}}{written(group)}")
    return respelled(text, formula) if text else formula


@on_each_side
def with_means_inside(formula: Formula) -> Formula:
    """𝔼 Σᵢ Xᵢ as Σᵢ 𝔼[Xᵢ], for sums from a number up to one letter."""
    text = "" if formula.fault or r"\sum" not in formula.spelling else written(formula.tree)
    for run in (node.children for node in nodes_in(formula.tree) if node.kind == "run") if text else ():
        for k in (k for k, node in enumerate(run[:-1]) if written(node) == _MEAN):
            is_bracketed = run[k + 1].is_group("[") and not run[k + 1].scripts
            factors = run[k + 1].children[0].factors if is_bracketed else run[k + 1 :]
            outer = list(takewhile(lambda one: _PLAIN_SUM.fullmatch(written(one)), factors))
            if any(one.kind == "OPERATOR" for one in outer) and factors[len(outer) :]:
                sums, body = (
                    spell(x for one in part for x in lexemes_of(one)) for part in (outer, factors[len(outer) :])
                )
                whole = spell(x for one in run[k : k + 2 if is_bracketed else None] for x in lexemes_of(one))
                text = text.replace(whole, rf" \left({sums} {_MEAN}[{body}]\right) ")
    return respelled(text, formula) if text else formula


def with_one_drawn_letter(step: Formula) -> Formula:
    """𝔼_{k∼p} ℓₖ as 𝔼_{i∼p} ℓᵢ, beside a mean over i under the same law."""
    runs = (
        [node.children for node in nodes_in(step.tree) if node.kind == "run"] if step.sides and not step.fault else []
    )
    means = [
        (found, run[k:]) for run in runs for k, x in enumerate(run) if (found := _OVER_AN_INDEX.fullmatch(written(x)))
    ]
    first = {found[2]: found[1] for found, _ in reversed(means)}
    changes = {}
    for found, (sign, *rest) in means:
        nodes = [sign, *rest[: 1 if rest and rest[0].is_group("[") else None]]
        old = tuple(lexeme for node in nodes for lexeme in lexemes_of(node))
        if all(one.text != first[found[2]] for one in descendants(old)):
            changes[spell(old)] = spell(_renamed(old, found[1], first[found[2]]))

    @on_each_side
    def side(one: Formula) -> Formula:
        text = written(one.tree)
        for old in sorted(changes, key=len, reverse=True):
            text = re.sub(rf"{re.escape(old)}(?=$|[-+)\]}}]|\\[}}|])", lambda found: changes[found[0]], text)
        return respelled(text, one)

    return side(step) if changes else step


def _renamed(lexemes: Sequence[Lexeme], old: str, new: str) -> Iterator[Lexeme]:
    for one in lexemes:
        yield (
            one._replace(text=new) if one.is_("NAME", old) else one._replace(inner=tuple(_renamed(one.inner, old, new)))
        )
