"""The search for proofs about random terms."""
