"""From a statement and an environment to a goal, its premises, its guesses, and the next environment.

Scopes and environments never change, and nothing here calls the prover. A tree becomes a draft (`resolver`, with the
rules in `notation/`), the drafts get shapes (`shapes/`), and then they become kernel terms (`builder`).
"""
