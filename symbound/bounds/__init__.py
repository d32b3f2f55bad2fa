"""`symbound.bound`: the proved bounds, evaluated for one model. The command is in `cli/bound.py`.

`api` → `settings`, `model` (`files`, `foreign`, `labels`, `gradients`) → `sweep` → `evaluation` (`quantities`,
`curvature`, `arithmetic`, `kl`), `monte_carlo` (`posterior`) → `result` → `text`, `notices`, `plot`.
"""
