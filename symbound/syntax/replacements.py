"""The parts that are replaced between the two sides of a step, and how the whole moves with each of them."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product as pairs
from itertools import repeat, takewhile
from typing import Generic, NamedTuple, TypeVar

from symbound.syntax.alphabet import is_capital
from symbound.syntax.binding import free_in, variables_of
from symbound.syntax.lexemes import UPRIGHT_D, Lexeme, spell
from symbound.syntax.matching import (
    BRACKETS,
    Matcher,
    Sum,
    Summand,
    is_an_index,
    is_bracketed,
    powers,
    product,
    script_tree,
    summands,
)
from symbound.syntax.trees import Node

Reason = TypeVar("Reason")
Factors = tuple[Node, ...]

_MEANS = (r"\mathbb{E}", "E", r"\mathrm{E}", r"\mathbf{E}")
_MONOTONE = (r"\sum", r"\max", r"\min", r"\sup", r"\inf", r"\lim", r"\limsup", r"\liminf")
_RUNNING_ON = (*_MONOTONE, r"\prod", r"\arg", r"\argmax", r"\argmin", r"\bigcup", r"\bigcap")
_INCREASING = (r"\exp", r"\log", r"\ln")
_DERIVATIVES = (r"\nabla", r"\partial")
_OF_MATRICES = (r"\tr", r"\det")
_OPERATORS = (r"\mathcal", r"\Delta", "P", r"\mathbb{P}", "T")  # that may act on the function after them
_MAX_PARTS = 600  # that are compared


class Site(NamedTuple):
    """The whole grows with a part if the trend is 1 and the weights are not negative. The trend 0 says nothing."""

    trend: int = 1
    weights: tuple[Factors, ...] = ()
    is_opaque: bool = False  # its letters may be no numbers there, as in a subscript ij and in a trace
    reaching: frozenset[str] = frozenset()  # the variables whose operators may reach over the end of their term

    def turned(self, trend: int, *weights: Factors) -> "Site":
        return self._replace(trend=self.trend * trend, weights=(*self.weights, *filter(None, weights)))


class Replacements(Generic[Reason]):
    """`justify` gives a reason to replace one part by another at a site, if it has one."""

    def __init__(self, justify: Callable[[Sum, Sum, Site], Reason | None]) -> None:
        self._justify, self._left = justify, _MAX_PARTS

    def between(self, old: Node, new: Node, site: Site) -> list[Reason] | None:
        """One reason for each part in which they differ, or None."""
        return self._sums(summands(old), summands(new), site)

    def _sums(self, old: Sum, new: Sum, site: Site) -> list[Reason] | None:
        if (found := self._as_a_whole(old, new, site)) is not None or self._left < 0:
            return found
        if len(old) == len(new) and all(a.is_taken_away == b.is_taken_away for a, b in zip(old, new, strict=True)):
            sites = (_of_a_summand(old, new, k, site) for k in range(len(old)))
            found = _all(self._runs(a.factors, b.factors, at) for a, b, at in zip(old, new, sites, strict=True))
        start = _shared(old, new, _is_one_summand)
        end = _shared(old[start:][::-1], new[start:][::-1], _is_one_summand)
        for k, j in pairs(range(start, -1, -1), range(end, -1, -1)) if found is None else ():
            parts = old[k : len(old) - j], new[k : len(new) - j]
            if k + j and all(parts) and not any(_reaching(side[:k], side[k:]) for side in (old, new)):
                found = (
                    None if any(map(_reaching, parts, [old[len(old) - j :]] * 2)) else self._as_a_whole(*parts, site)
                )
                if found is not None:
                    break
        return found

    def _as_a_whole(self, old: Sum, new: Sum, site: Site) -> list[Reason] | None:
        self._left -= 1
        if Matcher().sums(old, new):
            return []
        is_whole = site.reaching.isdisjoint(_variables((*old, *new)))
        reason = self._justify(old, new, site) if self._left >= 0 and is_whole else None
        return None if reason is None else [reason]

    def _runs(self, old: Factors, new: Factors, site: Site, before: Factors = ()) -> list[Reason] | None:
        """`before` are the factors that have been passed."""
        if Matcher().runs(old, new):
            return []
        start = _shared(old, new, lambda a, b: Matcher().runs([a], [b]))
        for k in range(start, -1, -1):
            passed = (*before, *old[:k])
            for i, j in pairs(range(k + 1, len(old) + 1), range(k + 1, len(new) + 1)):
                parts, rests = (old[k:i], new[k:j]), (old[i:], new[j:])
                if self._left < 0 or bool(rests[0]) != bool(rests[1]) or not _may_be_cut(passed, parts, rests[0]):
                    continue
                is_last = Matcher().runs(*rests)
                inner = _among_factors(passed, parts, rests[0], site) if is_last else site.turned(0)
                is_an_argument = _is_an_argument(passed, parts)
                found = self._argument(passed[-1], *parts, inner) if is_an_argument else self._part(*parts, inner)
                more = [] if is_last or not found else self._runs(*rests, site.turned(0), (*passed, *parts[0]))
                if found and more is not None:
                    return found + more
        return None

    def _argument(self, function: Node, old: Factors, new: Factors, site: Site) -> list[Reason] | None:
        """The square of f(x)² is not that of its argument."""
        (first,), (second,) = old, new
        if not all(map(_is_plain, first.scripts)) or not Matcher().scripts(first.scripts, second.scripts):
            return None
        site = site.turned(0) if first.scripts else site
        site = site._replace(is_opaque=True) if function.text in _OF_MATRICES else site
        members = [one.children[0].members for one in (first, second)]
        if function.text in (r"\max", r"\min") and not function.scripts and len(members[0]) == len(members[1]) > 1:
            is_a_list = all(mark.text == "," for one in (first, second) for mark in one.children[0].marks)
            return _all(map(self.between, *members, repeat(site))) if is_a_list else None
        return self._part((first._replace(scripts=()),), (second._replace(scripts=()),), site)

    def _part(self, old: Factors, new: Factors, site: Site) -> list[Reason] | None:
        if any(len(one) == 1 and is_bracketed(one[0]) for one in (old, new)):
            return self._sums(product(old), product(new), site)
        if (found := self._as_a_whole(product(old), product(new), site)) is not None:
            return found
        last = [powers(one[-1]) for one in (old, new)]
        if last[0] and _is_a_unit(old) and _is_a_unit(new) and Matcher().scripts(*last):
            bases = ((*one[:-1], one[-1].without(*own)) for one, own in zip((old, new), last, strict=True))
            return self._part(next(bases), next(bases), site.turned(0))
        return self._within(old[0], new[0], site) if len(old) == len(new) == 1 else None

    def _within(self, old: Node, new: Node, site: Site) -> list[Reason] | None:
        if old.kind == new.kind == "NAME":
            return self._in_scripts(old, new, site) if old.text == new.text and old.text not in _MEANS else None
        has_one_frame = Matcher().runs([_frame(old)], [_frame(new)]) and len(old.children) == len(new.children)
        if not has_one_frame or old.kind == "accent" or _is_a_derivative(old) or not all(map(_is_plain, old.scripts)):
            return None
        sites = [site.turned(0)] * len(old.children)
        is_a_root = old.kind == "root" and "-" not in spell(old.lexeme.inner)  # a negative index turns the order
        if not old.scripts and (is_a_root or (old.kind == "integral" and _is_monotone(old))):
            sites = [site]
        elif not old.scripts and old.kind == "fraction" and old.text == r"\frac":
            is_over_one = Matcher().runs(old.children[1:], new.children[1:])
            sites[0] = site.turned(1, old.children[1:]) if is_over_one else site.turned(0)
        return _all(map(self.between, old.children, new.children, sites)) if old.children else None

    def _in_scripts(self, old: Node, new: Node, site: Site) -> list[Reason] | None:
        changed = [(a, b) for a, b in zip(old.scripts, new.scripts, strict=False) if not Matcher().scripts([a], [b])]
        if len(old.scripts) != len(new.scripts) or len(changed) != 1 or changed[0][0].kind != changed[0][1].kind:
            return None
        if len({is_an_index(one) for one in changed[0]}) > 1:
            return None
        first, second = (script_tree(one) if one.inner else None for one in changed[0])
        is_an_exponential = old.text in ("e", r"\mathrm{e}") and [one.kind for one in old.scripts] == ["SUP"]
        site = site if is_an_exponential else site._replace(trend=0, is_opaque=True)
        return self.between(first, second, site) if first and second else None


def _all(results: Iterator[list[Reason] | None]) -> list[Reason] | None:
    found: list[Reason] = []
    for result in results:
        if result is None:
            return None
        found += result
    return found


def _shared(old: Sequence[Reason], new: Sequence[Reason], is_same: Callable[[Reason, Reason], bool]) -> int:
    return len(list(takewhile(bool, map(is_same, old, new))))


def _is_one_summand(old: Summand, new: Summand) -> bool:
    return Matcher().sums((old,), (new,))


def _variables(terms: Sum) -> set[str]:
    return {name for one in terms for factor in one.factors for name in variables_of(factor)}


def _reaching(earlier: Sum, later: Sum) -> set[str]:
    """The variables of the operators that may reach over the sign after them, as that of Σᵢ aᵢ + bᵢ does."""
    bound = _variables(earlier)
    return {name for one in later if bound for name in bound & free_in(one.factors)}


def _of_a_summand(old: Sum, new: Sum, k: int, site: Site) -> Site:
    is_reached = any(_reaching(side[:k], side[k : k + 1]) for side in (old, new))
    reaching = site.reaching.union(*(_reaching(side[k : k + 1], side[k + 1 :]) for side in (old, new)))
    return site._replace(reaching=reaching).turned(0 if is_reached else -1 if old[k].is_taken_away else 1)


def _frame(node: Node) -> Node:
    """Without what it holds."""
    is_a_row = node.kind in ("list", "chain")  # whose lexeme is that of its first member
    return node._replace(children=(), kind=node.kind if is_a_row else "frame")


def _is_plain(script: Lexeme) -> bool:
    """Not the prime of a derivative."""
    return script.kind in ("SUB", "SUP", "BANG")


def _is_monotone(integral: Node) -> bool:
    """Whether it runs upwards or over a set, and by a variable: a measure may be signed."""
    limits, variable = {mark.kind: spell(mark.inner) for mark in integral.marks[:-1]}, integral.marks[-1].inner
    is_upwards = limits.get("SUP", r"\infty").endswith(r"\infty") and not limits.get("SUP", "").startswith("-")
    is_by_a_variable = (
        len(variable) == 1
        and not is_capital(variable[0].text)
        and any(variable[0].text in free_in([x]) for x in integral.children)
    )
    return is_by_a_variable and (is_upwards or (limits.get("SUB"), limits.get("SUP")) == ("0", "1"))


def _is_a_derivative(node: Node) -> bool:
    tops = [group.children[0].factors[0].text for group in node.children] if node.kind == "fraction" else []
    return node.text in _DERIVATIVES or (bool(tops) and set(tops) <= {"d", UPRIGHT_D, r"\partial"})


def _is_a_unit(factors: Factors) -> bool:
    """One factor, or a call."""
    return len(factors) == 1 or (len(factors) == 2 and factors[0].kind == "NAME" and factors[1].is_group("(", "["))


def _is_open(factors: Factors, k: int) -> bool:
    """Whether it is an operator or a slash that has no bracket to end its operand."""
    one, has_a_bracket = factors[k], any(after.kind == "group" for after in factors[k + 1 : k + 2])
    if one.text in _RUNNING_ON and one.kind == "OPERATOR" and (one.scripts or one.text == r"\sum"):
        return True
    is_a_mean = one.kind == "NAME" and one.text in _MEANS
    return one.kind == "JOIN" or ((one.kind == "OPERATOR" or is_a_mean) and not has_a_bracket)


def _is_a_mean(factors: Factors, k: int) -> bool:
    """A plain E(x) may be an energy."""
    return factors[k].text in _MEANS[:1] or (factors[k].text in _MEANS and factors[k + 1].is_group("["))


def _takes_a_bracket(node: Node) -> bool:
    return node.text in _MEANS or (node.kind == "OPERATOR" and not (node.text in _RUNNING_ON and node.scripts))


def _is_an_argument(before: Factors, parts: tuple[Factors, Factors]) -> bool:
    """Whether each part may start with the bracket of a call."""
    is_a_function = bool(before) and (before[-1].kind == "NAME" or _takes_a_bracket(before[-1]))
    return is_a_function and all(part[0].is_group(*BRACKETS) for part in parts)


def _may_be_cut(before: Factors, parts: tuple[Factors, Factors], after: Factors) -> bool:
    """Whether both stretches are terms of their own, however the factors round them are read."""
    whole = (*before, *parts[0])
    for k in (k for k, one in enumerate(before) if _is_a_derivative(one)):
        is_a_call = [one.kind for one in whole[k + 1 : k + 3]] == ["NAME", "group"] and k + 2 <= len(before)
        if not is_a_call or before[k].kind == "fraction" or before[k].script("SUB"):
            return False
    if after and any(_is_open(part, k) for part in parts for k in range(len(part))):
        return False
    has_a_call = any(part[0].kind == "NAME" and part[1:] and part[1].is_group("(") for part in parts)
    if has_a_call and before and before[-1].kind == "NAME" and before[-1].text.startswith(_OPERATORS):
        return False
    if _is_an_argument(before, parts):
        return all(len(part) == 1 for part in parts)
    if before and _takes_a_bracket(before[-1]):  # and has one on one side only
        bracketed = [part for part in parts if part[0].is_group(*BRACKETS)]
        if any(after or part[1:] or part[0].scripts for part in bracketed):
            return False
    binding = [one for k, one in enumerate(before) if _is_open(whole, k) and one.text not in (*_RUNNING_ON, *_MEANS)]
    return all(map(_is_a_unit, parts)) or not (binding or (before and before[-1].text in _INCREASING))


def _among_factors(before: Factors, parts: tuple[Factors, Factors], after: Factors, site: Site) -> Site:
    whole, is_an_argument = (*before, *parts[0]), _is_an_argument(before, parts)
    weights: list[list[Node]] = [[]]
    for k, one in enumerate(before):
        is_its_own = k == len(before) - 1 and (is_an_argument or one.kind == "OPERATOR" or one.text in _MEANS)
        is_monotone = one.text in _MONOTONE or (_is_a_mean(whole, k) and not powers(one))
        is_increasing = one.text in _INCREASING and not one.scripts and (is_an_argument or not after)
        if (is_monotone and (is_its_own or _is_open(whole, k))) or (is_increasing and is_its_own):
            weights.append([])
        elif is_its_own or _is_open(whole, k):
            return site.turned(0)
        else:
            weights[-1].append(one)
    if after and after[0].text == "/":
        after = after[1:]
    is_plain = all(one.kind != "JOIN" for one in after) and not any(map(_is_a_derivative, after))
    return site.turned(1, *map(tuple, weights), after) if is_plain else site.turned(0)
