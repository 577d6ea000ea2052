"""Writes docs/reference from the TableGen records."""
