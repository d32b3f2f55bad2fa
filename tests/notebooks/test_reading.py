"""The excerpts of a derivation that the notebooks show."""

import pytest

from symbound import Derivation
from symbound.experiments.reading import beneath, only, standing
from symbound.notation import scalar

x = scalar("x")
paper = Derivation()
paper.assume(x > 1, name="Large")
first, second = paper.section("First"), paper.section("Second")
square = first.step(x**2 > x, label=1)
second.step(x > 0, label=2)
second.theorem("Result", x**2 > 1, by=square)


def names(excerpt):
    return [step.name for step in excerpt.steps]


def test_a_section_comes_without_what_it_rests_on():
    assert names(only(second)) == ["(2)", "Result"] and names(standing(second)) == ["Large"]


def test_steps_are_chosen_by_number_or_name_and_a_missing_one_is_an_error():
    assert names(only(second, 2)) == ["(2)"] and names(only(second, "Result")) == ["Result"]
    with pytest.raises(KeyError, match="Second has no step 1"):
        only(second, 1, 2)


def test_a_theorem_lists_its_hypotheses_on_request():
    assert "Large" in beneath(second, "Result")._repr_markdown_()
    assert "Large" not in only(second, "Result")._repr_markdown_()
