"""Text to SymPy, and SymPy to a certified number, to LaTeX and to a rate."""
