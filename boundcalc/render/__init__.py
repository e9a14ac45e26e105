"""Results as text, JSON, LaTeX and HTML."""
