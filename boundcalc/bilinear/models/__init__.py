"""The paper's models, a file each."""
