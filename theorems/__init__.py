"""The mathematics, as TOML. The format is described in docs/theorem-files.md."""
