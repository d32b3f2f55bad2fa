"""The symbols and standing hypotheses of appendices A and B of He, Liu and Tao, "Control Batch Size and Learning Rate
to Generalize Well: Theoretical and Empirical Evidence", NeurIPS 2019.

Our copy is a text extraction of the appendices alone. What they quote from the main text is reconstructed from the
proofs, and a slip may be the extraction's and not the authors'.
"""

from symbound import Derivation
from symbound.notation import Expression, det, dimension, exp, half, identity, matrix, pi, scalar, sqrt, vector, written

d = dimension("d")  # the number of parameters
theta = vector(r"\theta", d)  # the parameters, measured from the minimum
I = identity(d)
A = matrix("A", d, d)  # the Hessian of the risk at the minimum
C = matrix("C", d, d)  # the covariance of one example's gradient
Sigma = matrix(r"\Sigma", d, d)  # the covariance of Q, the distribution that SGD settles in
eta, S = scalar(r"\eta"), scalar("|S|")  # the learning rate and the batch size
N, delta = scalar("N"), scalar(r"\delta")  # the sample size, and the probability that a bound fails
risk, empirical_risk = scalar(r"\mathcal{R}(Q)"), scalar(r"\hat{\mathcal{R}}(Q)")


def gaussian(offset: Expression, covariance: Expression) -> Expression:
    """The density of a Gaussian, at this offset from its mean."""
    return written(1) / sqrt((2 * pi) ** d * det(covariance)) * exp(-half * offset.T * covariance.I * offset)


paper = Derivation("Control Batch Size and Learning Rate to Generalize Well (He, Liu and Tao, 2019)")

minimum = paper.assume(A > 0, reason="Reconstructed (14): the risk is ½θᵀAθ, with a strict minimum at the origin.")
noise = paper.assume(C >= 0, reason="Reconstructed (13): the gradient noise has the covariance C = BBᵀ.")
spread = paper.assume(Sigma > 0, reason="The stationary distribution has a density.")
rate = paper.assume(eta > 0, reason="The learning rate.")
batch = paper.assume(S > 0, reason="The batch size.")
sample = paper.assume(N >= 1, reason="The sample size.")
can_fail = paper.assume(delta > 0, reason="The probability that a bound fails.")
can_hold = paper.assume(delta < 1)
