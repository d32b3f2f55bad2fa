"""The language server. It reads documents, and never runs their code."""
