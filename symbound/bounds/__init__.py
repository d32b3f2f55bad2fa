"""`symbound bound` and `symbound.bound`: the proved bounds, evaluated for one model.

`api` → `settings`, `model` (`files`, `labels`, `gradients`) → `evaluation` (`quantities`, `curvature`,
`arithmetic`, `kl`) → `result` → `text`, `plot`.
"""
