"""Reasons, titles and labels that stand within a formula."""

import pytest

from symbound.documents import check_text

SQUARE, BOUND = "(a+b)^2", "2a^2+2b^2"


def status(text):
    return check_text(text).steps[-1].verdict.status


@pytest.mark.parametrize(
    "row",
    [
        rf"{SQUARE} \substack{{(a) \\ \le}} {BOUND}",
        rf"{SQUARE} {{(a) \atop \le}} {BOUND}",
        rf"{SQUARE} \le_{{(a)}} {BOUND}",
        rf"{SQUARE} \le {BOUND} (\text{{due to }} 2ab \le a^2 + b^2)",
        rf"{SQUARE} \le {BOUND}. (\text{{using }} \eqref{{young}})",
        rf"\|e\|^2 \text{{ has: }} {SQUARE} \le {BOUND}",
    ],
)
def test_a_note_is_no_part_of_the_claim(row):
    assert status(f"$${row}$$") == "proved"
    assert status(f"$${row.replace(BOUND, 'a^2+b^2')}$$") == "open"


@pytest.mark.parametrize("name", [r"w^{\textit{ave,full}}", r"{\textnormal{{dist}}}(q)"])
def test_a_word_in_a_name(name):
    assert status(f"$${name} + {name} = 2 {name}$$") == "proved"


@pytest.mark.parametrize(("points", "expected"), [("", "proved"), (" for all $x > 0$", "open")])
def test_a_property_on_a_range_does_not_hold_everywhere(points, expected):
    assert status(f"Assume $f$ is convex{points}. $$f(-1) + f(1) \\ge 2f(0)$$") == expected


def test_a_property_of_each_member():
    text = r"Assume $f_i$ is $L$-smooth for all $i \in [n]$. $$\|\nabla f_i(x) - \nabla f_i(y)\| \le L\|x-y\|$$"
    assert status(text) == "proved"
