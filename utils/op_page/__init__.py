"""Writes docs/ops.md from the dialects' records, and from what the tools do with each op."""
