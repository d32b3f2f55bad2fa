"""Each stage handles each operator of the theories, or refuses it cleanly."""

from contextlib import suppress
from itertools import product
from types import SimpleNamespace

import pytest
from witness.shorthand import term

import symbound
from symbound.certificates.storage import load, save
from symbound.checking.decision import decide
from symbound.errors import InputError
from symbound.kernel import calculus, rules
from symbound.kernel import terms as t
from symbound.kernel.replay import Certificate
from symbound.kernel.terms import Fact
from symbound.kernel.theories import LAWS, RULES, THEORIES
from symbound.notation.from_terms import Builder
from symbound.operators import RECORDS
from symbound.printing import term_latex, term_text
from symbound.verdict import Status

OPERANDS = [term(text) for text in ("a", "i", "1", "n", "x", "A")]


def example(name):
    """The operator at the first arguments that fit it."""
    build = t.binding if t.SIGNATURES[name].binds else t.operator
    for count in range(1 + t.SIGNATURES[name].binds, 6):
        for args in product(OPERANDS, repeat=count):
            if (found := build(name, *args)).shape != t.MISFIT:
                return found
    raise AssertionError(f"nothing fits {name}")


def test_no_name_is_taken_twice():
    theories = THEORIES.values()
    assert len(RULES | LAWS) == len(rules.RULES) + len(calculus.LAWS) + sum(
        len(x.rules) + len(x.laws) for x in theories
    )
    assert len(t.SIGNATURES) == sum(len(theory.signatures) for theory in theories)
    assert set(RECORDS) == set(t.SIGNATURES)


@pytest.mark.parametrize("name", t.SIGNATURES)
def test_each_stage_handles_or_refuses_an_operator(name, tmp_path):
    one = example(name)
    assert "□" not in term_text(one) + term_latex(one)
    assert rf"\text{{{name}}}" not in term_latex(one), "its layout is not read"
    twice = t.mul(t.TWO, one)
    assert decide(Fact("=", t.add(one, one), twice)).status != Status.REFUTED
    verdict = decide(Fact("=", t.diff(twice, term("a")), twice))
    assert "broke off" not in verdict.message
    assert "rejected" not in verdict.message
    saved = Certificate(Fact("=", one, one), (), (), ())
    step = SimpleNamespace(name="", file="", verdict=SimpleNamespace(certificate=saved, premises=()))
    save([SimpleNamespace(steps=[step])], tmp_path / "proofs.json")
    assert load(tmp_path / "proofs.json")[0].certificate == saved
    expression = Builder().build(one)
    with suppress(InputError):
        symbound.lambdify([Builder().build(v) for v in sorted(one.free, key=repr)], expression)


@pytest.mark.parametrize("name", t.SIGNATURES)
def test_an_operator_with_other_arguments_is_ill_shaped(name):
    one = example(name)
    assert t.make("operator" if one.op == "binding" else "binding", one.args, name).shape == t.MISFIT
    assert t.make(one.op, (), name).shape == t.MISFIT
    assert t.make(one.op, one.args, "no such " + name).shape == t.MISFIT
    for count in range(1, 7):  # a stranger's file may hold any number
        assert term_text(t.make(one.op, (term("X"),) * count, name))
