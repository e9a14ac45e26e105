"""The jobs that join the calculator, the MDPs and the claims."""
