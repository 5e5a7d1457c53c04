"""The options and columns, as docs/write_lists.cpp writes them from the program's tables."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, TypedDict

from ._inputs import Path


class Options(TypedDict, total=False):
    """The program's options. None, at run time, leaves one at its default."""

    # BEGIN options
    taxids: int | Iterable[int]
    taxidlist: Path
    negative_taxids: int | Iterable[int]
    negative_taxidlist: Path
    no_taxid_expansion: bool
    seqidlist: Path
    negative_seqidlist: Path
    gilist: Path
    negative_gilist: Path
    mode: Literal["blastp", "blastn", "blastx", "tblastn"]
    task: str
    sensitive: bool
    align: Literal["local", "query", "target", "global"]
    max_edits: int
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
    devices: str | int | Iterable[str | int]
    threads: int
    simd: str
    gpu_memory: str | int
    gpu_arithmetic: Literal["auto", "int16", "half", "int32"]
    chunk_size: int
    order: Literal["fifo", "ascending", "descending", "mountain"]
    wait_tasks: int
    # END options


class Columns(NamedTuple):
    # BEGIN columns
    qseqid: str
    sseqid: str
    pident: float
    length: int
    mismatch: int
    gapopen: int
    qstart: int
    qend: int
    sstart: int
    send: int
    evalue: float
    bitscore: float
    qtitle: str
    qlen: int
    qframe: int
    qseq: str
    stitle: str
    slen: int
    sframe: int
    sseq: str
    score: int
    nident: int
    positive: int
    ppos: float
    gaps: int
    edits: int
    cigar: str
    btop: str
    frames: str
    sstrand: str
    qcovhsp: int
    scovhsp: int
    qcovs: int
    qcovus: int | str
    qacc: str
    sacc: str
    qaccver: str
    saccver: str
    qgi: str
    sgi: str
    sallseqid: str
    sallacc: str
    sallgi: str
    salltitles: str
    staxid: str
    staxids: str
    ssciname: str
    sscinames: str
    scomname: str
    scomnames: str
    sblastname: str
    sblastnames: str
    sskingdom: str
    sskingdoms: str
    # END columns
    target_index: int
    query_index: int
