import pytest

from tests.inputs.samples import furnish


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The working directory, which holds the files that the samples refer to."""
    monkeypatch.chdir(furnish(tmp_path / "work"))
    return tmp_path / "work"
