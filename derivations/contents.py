"""The modules in reading order. `symbound check` takes them all."""

from symbound.derivations.setting import paper

__all__ = ["BEYOND", "PAPER", "paper"]

PAPER = ("setting", "lemma1", "lemma2", "theorem1", "lemma3", "theorem2", "corollary1")
BEYOND = tuple(
    f"beyond.{name}" for name in ("exact", "noncommuting", "best_ratio", "prior", "discrete", "pac_bayes_kl")
)
