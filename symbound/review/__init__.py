"""From an outcome to a verdict and its diagnostics, by ordered lists of small rules.

A rule may withhold a proof or an alarm, explain a verdict, or ask the checker again. None makes a proof of its own.
"""
