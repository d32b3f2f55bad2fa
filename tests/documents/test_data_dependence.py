"""A bound for a fixed range, a fixed point or one case is not taken to a random one or to the other case."""

import pytest

from symbound.documents import check_text

P = r"\mathbb{P}"
OVER_A_SET = rf"$${P}(\exists i \in S: X_i > u) \le \sum_{{i \in S}} {P}(X_i > u)$$"
UP_TO_A_COUNT = rf"$${P}(\exists s \le N: X_s > u) \le \sum_{{s=1}}^{{N}} {P}(X_s > u)$$"


def last(text):
    return check_text(text).steps[-1].verdict


def is_confirmed(text):
    verdict = last(text)
    return bool(verdict.certificate or verdict.follows_from)


def at(point):
    return rf"$${P}(R({point}) - r({point}) > \epsilon) \le \delta.$$"


@pytest.mark.parametrize(
    ("words", "row", "holds"),
    [
        (r"Let $S$ be a finite set.", OVER_A_SET, True),
        (r"Let $S$ be a finite set with $X_i \le r$.", OVER_A_SET, True),
        (r"Let $S = \{1, \dots, K\}$.", OVER_A_SET, True),
        (r"Let $S = \{i : X_i > 0\}$.", OVER_A_SET, False),
        (r"Let $S = \{h : \hat R(h) = 0\}$.", OVER_A_SET, False),
        (r"Let $S$ be the set of arms that survive the phase.", OVER_A_SET, False),
        (r"Let $S$ be the (random) set of arms.", OVER_A_SET, False),
        (r"Denote by $S$ the set of active arms.", OVER_A_SET, False),
        (r"Consider the active set $S$.", OVER_A_SET, False),
        (r"Let $S = \{i : X_i > 0\}$.", r"$$\mathbb{E}[\sum_{i \in S} X_i] = \sum_{i \in S} \mathbb{E}[X_i]$$", False),
        (r"Let $N$ be the minibatch size.", UP_TO_A_COUNT, True),
        (r"Let $N$ be the number of samples.", UP_TO_A_COUNT, True),
        (r"Let $N$ be the number of pulls.", UP_TO_A_COUNT, False),
        (r"Let $N = \sum_{t=1}^T \mathbb{1}\{A_t = a\}$.", UP_TO_A_COUNT, False),
        (r"Let $X_s$ be a Brownian motion.", UP_TO_A_COUNT, False),
    ],
)
def test_a_union_bound_needs_a_fixed_range(words, row, holds):
    assert is_confirmed(f"{words} Then {row}") is holds


@pytest.mark.parametrize(
    "words",
    [
        "the set of good arms",
        "the non-empty set of good arms",
        "the set of all indices at which $X_i$ is positive",
        "the finite set of indices at which $X_i$ is positive",
    ],
)
def test_a_set_of_which_the_words_leave_it_open_is_named_as_a_gap(words):
    assert last(f"Let $S$ be a finite set. Then {OVER_A_SET}").certificate
    verdict = last(f"Let $S$ be {words}. Then {OVER_A_SET}")
    assert verdict.certificate is None
    assert "fixed in advance" in verdict.message


@pytest.mark.parametrize(
    ("words", "point", "holds"),
    [
        ("", "g", True),
        ("Let $g$ be the constant classifier.", "g", True),
        (r"Let $g = \arg\min_h r(h)$.", "g", False),
        ("Let $g$ be the hypothesis returned by the algorithm.", "g", False),
        ("", "h_S", False),
        ("", r"\check{h}", False),
    ],
)
def test_a_chance_for_each_point_needs_a_fixed_one(words, point, holds):
    assert is_confirmed(f"For every $h$, {at('h')} {words} Then {at(point)}") is holds


@pytest.mark.parametrize(
    ("first", "second", "holds"),
    [
        (r"For $u \le 1$,", r"For $u \le 1$,", True),
        (r"For $u \le 1$,", r"For $u > 1$,", False),
        (r"For $|u| \le 1$,", r"For $1 < u$,", False),
        (r"If $n \ge m$, then", r"If $n < m$, then", False),
        ("Under the null hypothesis,", "So under the null,", True),
        ("Under the null hypothesis,", "Under the alternative,", False),
        ("Conditionally on $E$,", "Unconditionally,", False),
    ],
)
def test_a_bound_of_one_case_does_not_serve_in_the_other(first, second, holds):
    text = rf"{first} $${P}(X > u) \le \delta.$$ {second} $${P}(X > u + 1) \le \delta.$$"
    assert is_confirmed(text) is holds
