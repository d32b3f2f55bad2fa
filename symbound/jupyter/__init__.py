"""Notebooks: the cell magic, a saved notebook's `%%symbound` cells, and the derivations that its code builds."""
