"""Fail if a file of the package or the catalogue is missing from the wheel."""

import sys
from pathlib import Path
from zipfile import ZipFile

wanted = {
    f"{prefix}{path.as_posix()}"
    for folder, prefix in (("boundcalc", ""), ("theorems", "boundcalc/"))
    for path in Path(folder).rglob("*")
    if path.is_file() and "__pycache__" not in path.parts
}
if missing := sorted(wanted - set(ZipFile(sys.argv[1]).namelist())):
    sys.exit(f"missing from the wheel (see [tool.setuptools] in pyproject.toml): {missing}")
