"""Forged certificates are rejected, and each guard of the kernel is needed to reject one of them."""

import ast

import pytest
from soundness import forgeries
from soundness.forgeries import FALSE, SMALL_BUDGET, SMALL_WORK, UNDEFINED
from soundness.mutants import GUARDS, forget_conditions, replay_without, trees
from soundness.theories import gathered

from symbound.kernel import replay
from symbound.witness import find_counterexample, has_model

FORGERIES = [forgery for some in (forgeries.FORGERIES, *gathered("FORGERIES")) for forgery in some]


def complaint_of(kernel, certificate):
    try:
        kernel.replay(certificate)
    except kernel.Rejected as error:
        return str(error)
    except Exception as error:
        return f"crashed with {type(error).__name__}"
    return "accepted"


def first_missed_by(kernel):
    kernel.BUDGET, kernel.WORK = SMALL_BUDGET, SMALL_WORK
    forget_conditions()
    try:
        return next((f for f in FORGERIES if f.complaint not in complaint_of(kernel, f.certificate)), None)
    finally:
        forget_conditions()


@pytest.mark.parametrize("forgery", FORGERIES, ids=lambda forgery: forgery.complaint)
def test_a_forged_certificate_is_rejected(forgery, monkeypatch):
    monkeypatch.setattr(replay, "BUDGET", SMALL_BUDGET)
    monkeypatch.setattr(replay, "WORK", SMALL_WORK)
    forget_conditions()
    assert forgery.complaint in complaint_of(replay, forgery.certificate)


def test_an_unchanged_copy_of_the_kernel_misses_no_forgery():
    assert first_missed_by(replay_without(None)) is None


@pytest.mark.parametrize("guard", GUARDS, ids=str)
def test_without_a_guard_a_forgery_is_missed(guard):
    assert first_missed_by(replay_without(guard)), "add a case that needs this guard to forgeries.py"


def test_the_guards_are_found_and_none_is_an_assert():
    assert {guard.module for guard in GUARDS} >= {"algebra", "calculus", "derivative", "domain", "replay"}
    assert not any(isinstance(node, ast.Assert) for tree in trees().values() for node in ast.walk(tree))


def test_the_false_goals_are_false():
    for _, (goal, hypotheses, _, _) in FALSE:
        assert find_counterexample(goal, hypotheses), goal


def test_the_undefined_goals_have_hypotheses_that_can_hold():
    assert all(has_model(certificate.hypotheses) for _, certificate in UNDEFINED)
