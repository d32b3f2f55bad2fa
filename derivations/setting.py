"""The symbols and standing hypotheses of appendices A and B of He, Liu and Tao, "Control Batch Size and Learning Rate
to Generalize Well: Theoretical and Empirical Evidence", NeurIPS 2019.

Our copy is a text extraction of the appendices alone. What they quote from the main text is reconstructed from the
proofs, and a slip may be the extraction's and not the authors'. Such remarks stand in brackets at the end of a reason,
where the export for a paper leaves them out.
"""

from symbound import Derivation
from symbound.notation import Expression, det, dimension, exp, half, identity, matrix, pi, scalar, sqrt, vector, written

d = dimension("d")
theta, I = vector(r"\theta", d), identity(d)
A, C, Sigma = matrix("A", d, d), matrix("C", d, d), matrix(r"\Sigma", d, d)
eta, S, N, delta = scalar(r"\eta"), scalar("|S|"), scalar("N"), scalar(r"\delta")
risk, empirical_risk = scalar(r"\mathcal{R}(Q)"), scalar(r"\hat{\mathcal{R}}(Q)")


def gaussian(offset: Expression, covariance: Expression) -> Expression:
    """The density of a Gaussian, at this offset from its mean."""
    return written(1) / sqrt((2 * pi) ** d * det(covariance)) * exp(-half * offset.T * covariance.I * offset)


paper = Derivation("Control Batch Size and Learning Rate to Generalize Well (He, Liu and Tao, 2019)")
paper.describe(
    {
        d: "the number of parameters",
        theta: "the parameter vector, measured from the minimum",
        A: "the Hessian of the risk at the minimum",
        C: "the covariance of one example's gradient",
        Sigma: "the covariance of SGD's stationary distribution Q",
        eta: "the learning rate",
        S: "the batch size",
        N: "the sample size",
        delta: "the probability of failure",
        risk: "the expected risk under Q",
        empirical_risk: "the empirical risk under Q",
    }
)

minimum = paper.assume(A > 0, reason="The risk is ½θᵀAθ, with a strict minimum at the origin. [Reconstructed (14).]")
noise = paper.assume(C >= 0, reason="The gradient noise has the covariance C = BBᵀ. [Reconstructed (13).]")
spread = paper.assume(Sigma > 0, reason="The stationary distribution has a density.")
rate = paper.assume(eta > 0)
batch = paper.assume(S > 0)
sample = paper.assume(N >= 1)
can_fail = paper.assume(delta > 0)
can_hold = paper.assume(delta < 1)
