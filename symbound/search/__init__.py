"""The search for proofs. It is not trusted: what it finds counts only once the kernel has replayed it."""
