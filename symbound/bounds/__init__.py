"""`symbound bound` and `symbound.bound`: the proved bounds, evaluated for one model.

`command` → `api` → `settings`, `model` (`files`, `gradients`) → `evaluation` (`kl`) → `result` → `text`, `plot`.
"""
