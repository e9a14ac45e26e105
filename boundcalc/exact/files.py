"""Reading and writing users' files, with errors that name the file and the key."""

import os
import tomllib
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from boundcalc.exact.errors import InputError, shorten


class Schema(BaseModel):
    """Base of the file formats: a misspelt key is an error, never ignored."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


S = TypeVar("S", bound=BaseModel)

MAX_TOML_BYTES = 10**6


def read_text(path: Path, max_bytes: int) -> str:
    try:
        if path.stat().st_size > max_bytes:
            raise InputError(f"{path} is larger than the limit of {max_bytes:,} bytes")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from None


def read_toml(path: Path) -> dict[str, Any]:
    """The file's tables, with its decimals kept exact."""
    text = read_text(path, MAX_TOML_BYTES)
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {shorten(str(error), 120)}") from None


def validate(schema: type[S], data: object, origin: object) -> S:
    """`data` as an instance of `schema`, or an error that names `origin` and the first bad key."""
    try:
        return schema.model_validate(data)
    except ValidationError as error:
        # A misspelt key also leaves the right one missing, and is the better one to report.
        first = min(error.errors(), key=lambda problem: problem["type"] == "missing")
        key = ".".join(str(part) for part in first["loc"] if part != "[key]")
        wording = {"extra_forbidden": "unknown key", "missing": "this key is required"}
        message = wording.get(first["type"], first["msg"].removeprefix("Value error, "))
        raise InputError(f"{origin}: {key + ': ' if key else ''}{message}") from None


def write_whole(path: Path, content: bytes) -> None:
    """Replace `path` only once all of `content` is on disk."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.draft")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise InputError(f"cannot write {path}: {error.strerror}") from None
