"""The catalogue of statements and its solvers."""
