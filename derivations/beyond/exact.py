"""(37) is an equality, and Assumption 2 says that tr Σ < d."""

from symbound.derivations.corollary1 import assumption2
from symbound.derivations.lemma1 import D
from symbound.derivations.setting import Sigma, d, paper
from symbound.derivations.theorem1 import eq30, eq35, eq36, eq37

from symbound.notation import Eq, tr

exact = paper.section("The divergence, exactly", ours=True)

divergence = exact.theorem(
    "(37) is an equality",
    Eq(D, eq37.statement.rhs),
    by=[eq30, eq35, eq36],
    reason="Each step on the way to (37) was an equation.",
)

meaning = paper.section("What Assumption 2 says", ours=True)

with meaning.section() as forwards:
    forwards.assume(assumption2)
    necessary = forwards.theorem(
        "Assumption 2 gives tr Σ < d",
        tr(Sigma) < d,
        by=eq35,
        reason="By (35), the right side of Assumption 2 is the trace of Σ.",
    )

with meaning.section() as backwards:
    backwards.assume(tr(Sigma) < d, reason="On average the posterior is narrower than the prior.")
    sufficient = backwards.theorem(
        "tr Σ < d gives Assumption 2", assumption2.statement, by=eq35, reason="Read (35) backwards."
    )
