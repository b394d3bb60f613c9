"""Exact sampling algorithms, one per file."""
