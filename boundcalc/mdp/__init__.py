"""Exact finite-horizon MDPs, their dynamic programming, and their importers."""
