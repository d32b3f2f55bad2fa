"""`lambdify` of a theorem or a chain is its right side, under its own hypotheses."""

import numpy as np
import pytest

from symbound import Derivation, InputError, lambdify
from symbound.derivations import setting, theorem1, theorem2
from symbound.notation import Eq, det, dimension, log, matrix, scalar, tr

d = dimension("d")
A, c = matrix("A", d, d), scalar("c")
MATRIX, NOISE = np.diag([1.0, 2]), np.array([[2.0, 1], [1, 2]])


@pytest.fixture
def paper():
    return Derivation("Volumes", given=[A > 0, c > 0])


@pytest.mark.filterwarnings("error")
def test_a_chain_is_its_last_row_and_checks_its_hypotheses(paper):
    chain = paper.chain(log(det(c * A))).equals(d * log(c) + log(det(A))).at_most(d * log(c) + tr(A) - d)
    function = lambdify([A, c], chain)
    assert function(MATRIX, 2) == pytest.approx(2 * np.log(2) + 1)
    with pytest.raises(InputError, match="A ≻ 0 fails"):
        function(-MATRIX, 2)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("theorem", "gap"), [(theorem1.bound, 0.01498104371813568), (theorem2.bound, 0.0149871114936784)]
)
def test_a_theorem_of_the_paper(theorem, gap):
    letters = [getattr(setting, name) for name in ("A", "C", "eta", "S", "N", "delta", "empirical_risk")]
    assert lambdify(letters, theorem)(MATRIX, NOISE, 0.1, 128, 50_000, 0.05, 0.25) == pytest.approx(0.25 + gap, 1e-13)


def test_a_false_theorem_is_warned_of(paper):
    with pytest.warns(UserWarning, match="refuted") as caught:
        function = lambdify([A, c], paper.theorem("T", Eq(det(c * A), c * det(A))))
    assert caught[0].filename == __file__ and function(MATRIX, 3) == pytest.approx(6)


def test_a_bare_relation_is_refused():
    with pytest.raises(InputError, match="pass one side"):
        lambdify([A, c], Eq(tr(c * A), c * tr(A)))
