"""Bilinear Classes: the definition as a check, and the models that meet it."""
