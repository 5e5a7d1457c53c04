"""Keyword arguments as the program's options."""

import os
import re
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple, TypedDict

from . import _core
from ._inputs import Path


class Options(TypedDict, total=False):
    """The program's options. None, at run time, leaves one at its default."""

    # Of a search
    mode: Literal["blastp", "blastn", "blastx", "tblastn"]
    task: str
    matrix: Path
    gapopen: int
    gapextend: int
    ungapped: bool
    reward: int
    penalty: int
    strand: Literal["both", "plus", "minus"]
    query_gencode: int
    db_gencode: int
    lcase_masking: bool
    max_target_seqs: int | Literal["all"]
    keep_ties: bool
    max_hsps: int | Literal["all"]
    composition: bool
    rank: Literal["score", "evalue"]
    max_drop: float
    plain: bool
    evalue: float
    min_score: int
    min_identity: float
    min_query_cover: float
    min_target_cover: float
    culling_limit: int
    dbsize: int
    iterations: int
    inclusion_evalue: float
    chunk_size: int
    order: Literal["fifo", "ascending", "descending", "mountain"]
    wait_tasks: int
    # Of a database
    taxids: int | Iterable[int]
    taxidlist: Path
    negative_taxids: int | Iterable[int]
    negative_taxidlist: Path
    seqidlist: Path
    negative_seqidlist: Path
    # Of the devices
    devices: str | int | Iterable[str | int]
    threads: int
    simd: Literal["avx512", "avx2", "sse4", "neon"]
    gpu_memory: str | int
    gpu_arithmetic: Literal["auto", "int16", "half", "int32"]


class Scopes(NamedTuple):
    """In the order of _core.scope_of."""

    engine: dict[bytes, bytes]
    database: dict[bytes, bytes]
    search: dict[bytes, bytes]


def as_typed(value: object) -> str:
    if isinstance(value, (str, os.PathLike)):
        return os.fsdecode(value)
    if isinstance(value, Iterable):
        return ",".join(map(as_typed, value))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).lower()


def sort_options(options: Mapping[str, object]) -> Scopes:
    scopes = Scopes({}, {}, {})
    for keyword, value in options.items():
        name = os.fsencode(keyword.replace("_", "-"))
        scope = _core.scope_of(name)
        if scope is None:
            raise TypeError(f"there is no option {keyword!r}; the options are {', '.join(Options.__annotations__)}")
        if value is None:
            continue
        text = as_typed(value)
        if not text or "\0" in text:
            raise ValueError(f"{keyword}: {value!r} is no value")
        scopes[scope][name] = os.fsencode(text)
    return scopes


def in_python_spelling(message: str) -> str:
    return re.sub(r"(?<!\S)--([a-z][a-z-]*)", lambda option: option[1].replace("-", "_"), message)
