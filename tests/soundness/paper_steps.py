"""The steps of the bundled paper, and points of its setting that are built without the witness search."""

from fractions import Fraction
from functools import cache
from random import Random

from flint import fmpq, fmpq_mat

from symbound.derivation.files import bundled_entries
from symbound.derivations import lemma1
from symbound.kernel import terms as t
from symbound.witness.evaluator.points import Point

SQUARE = ("d", "d")
A, C, SIGMA = (t.symbol(name, SQUARE) for name in ("A", "C", r"\Sigma"))
THETA = t.symbol(r"\theta", ("d", 1))
ETA, BATCH, N, DELTA, TIME = map(t.symbol, (r"\eta", "|S|", "N", r"\delta", "t"))
RISK, EMPIRICAL_RISK = t.symbol(r"\mathcal{R}(Q)"), t.symbol(r"\hat{\mathcal{R}}(Q)")


@cache
def steps():
    """Each claim of the paper that is no recorded slip, with what the checker is given for it."""
    ledger, entries = bundled_entries(beyond=False)
    run = ledger.run()
    wanted = [entry for entry in entries if entry.kind in ("step", "theorem")]
    # The steps about a random sample have no value at a point: test_means.py tries their laws.
    wanted = [entry for entry in wanted if lemma1.drawn._entry not in entry.in_force]
    return [(claim, run.problem(entry)) for entry in wanted for claim in run.reader.claims(entry)]


@cache
def cited():
    """The statement of each result that a derivation cites, or None where it is said in words."""
    ledger, entries = bundled_entries(beyond=True)
    reader = ledger.run().reader
    return {entry.name: reader.claims(entry)[0].fact for entry in entries if entry.kind == "cited"}


def scalar(value):
    value = Fraction(value)
    return fmpq_mat([[fmpq(value.numerator, value.denominator)]])


def random_matrix(rng, rows, columns):
    return fmpq_mat(rows, columns, [rng.randint(-3, 3) for _ in range(rows * columns)])


def eye(size):
    return fmpq_mat([[int(i == j) for j in range(size)] for i in range(size)])


def definite(rng, size):
    factor = random_matrix(rng, size, size)
    return factor * factor.transpose() + eye(size)


@cache
def wide_points():
    """Every letter over several orders of magnitude, Σ = ηCA⁻¹/(2|S|), and the risk as high as (20) lets it be."""
    rng, points = Random(0), []

    def magnitude(low=-3, high=3):
        return fmpq(rng.randint(10, 99), 10) * fmpq(10) ** rng.randint(low, high)

    for k in range(90):
        size = 1 + k % 3
        hessian, eta, batch = definite(rng, size) * magnitude(), magnitude(), magnitude()
        covariance = (hessian * rng.randint(0, 2) / hessian[0, 0] + eye(size)) * magnitude(
            *rng.choice([(-3, 3), (-1, 0)])
        )
        values = {A: hessian, SIGMA: covariance, C: hessian * covariance * (2 * batch / eta)}
        scalars = {
            ETA: eta,
            BATCH: batch,
            N: 1 + magnitude(-3, 5),
            DELTA: 1 / (1 + magnitude()),
            TIME: magnitude(-1, 0),
        }
        values |= {letter: fmpq_mat([[value]]) for letter, value in scalars.items()}
        values |= {
            THETA: random_matrix(rng, size, 1),
            EMPIRICAL_RISK: scalar(0),
            RISK: lemma1.mcallester.verdict.claim.right,
        }
        points.append(Point({"d": size}, values))
    return points
