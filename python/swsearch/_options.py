"""Keyword arguments as the program's options."""

import atexit
import numbers
import os
import re
import tempfile
from collections.abc import Iterable, Mapping
from functools import cache
from typing import IO, Any, NamedTuple

from . import _core
from ._lists import Options

Named = dict[bytes, bytes | float]


class Scopes(NamedTuple):
    """In the order of _core.scope_of."""

    engine: Named
    database: Named
    search: Named


@cache
def matrix_file(text: str) -> IO[str]:
    file = tempfile.NamedTemporaryFile("w", prefix="matrix-")  # noqa: SIM115 (later searches may read it)
    atexit.register(file.close)
    print(text, file=file, flush=True)
    return file


def native_value(value: Any) -> bytes | float:
    if isinstance(value, (str, os.PathLike)):
        return os.fsencode(value)
    # Biopython's substitution matrices.
    if hasattr(value, "alphabet"):
        rows = (f"{a} " + " ".join(f"{value[a][b]:g}" for b in value.alphabet) for a in value.alphabet)
        return os.fsencode(matrix_file("\n".join((" ".join(value.alphabet), *rows))).name)
    if isinstance(value, Iterable):
        return os.fsencode(",".join(map(str, value)))
    if isinstance(value, bool):
        return value
    # Such as NumPy's booleans.
    if not isinstance(value, numbers.Real):
        return os.fsencode(str(value).lower())
    number = float(value)
    return int(number) if number.is_integer() and abs(number) < 2**63 else number


def sort_options(options: Mapping[str, object]) -> Scopes:
    scopes = Scopes({}, {}, {})
    for keyword, value in options.items():
        name = os.fsencode(keyword.replace("_", "-"))
        scope = _core.scope_of(name)
        if scope is None:
            raise TypeError(f"there is no option {keyword!r}; the options are {', '.join(Options.__annotations__)}")
        if value is None:
            continue
        scopes[scope][name] = native = native_value(value)
        if isinstance(native, bytes) and (not native or b"\0" in native):
            raise ValueError(f"{keyword}: {value!r} is no value")
    return scopes


def in_python_spelling(message: str) -> str:
    return re.sub(r"(?<!\S)--([a-z][a-z-]*)", lambda option: option[1].replace("-", "_"), message)
