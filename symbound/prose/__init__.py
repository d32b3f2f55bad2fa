"""From sentences to typed annotations. Every English cue lives here.

An annotation is a guess. It may find a definition or withhold a verdict, and never makes a hypothesis.
"""
