"""The programs of the quality benchmark, and the tables of hits that they leave."""

import hashlib
import subprocess
from dataclasses import dataclass
from pathlib import Path

from heuristics import Blastp, Diamond
from programs import Program


@dataclass(frozen=True)
class Contender:
    name: str
    program: str  # the option of quality.py that gives its binary
    arguments: str  # they make it print the 12 standard columns, for up to 2,000 targets a query at E ≤ 10
    colour: str
    packer: type[Program] | None = None  # if it cannot search FASTA


SWSEARCH = "-q {queries} -d {database} -e 10 -k 2000 -t {threads}"
BLASTP = "-query {queries} -db {database} -outfmt 6 -evalue 10 -max_target_seqs 2000"
SSEARCH = "-q -p -m 8 -E 10 -b 2000 -T {threads} {queries} {database}"
DIAMOND = "blastp -q {queries} -d {database} -e 10 -k 2000 -p {threads}"

CONTENDERS = {
    "plain": Contender("swsearch", "swsearch", SWSEARCH, "#7fb5d6"),
    "composition": Contender("swsearch --composition", "swsearch", SWSEARCH + " --composition", "#14507a"),
    "blastp": Contender("blastp", "blastp", BLASTP + " -num_threads {threads}", "#d98e32", Blastp),
    "diamond": Contender("DIAMOND --ultra-sensitive", "diamond", DIAMOND + " --ultra-sensitive", "#b5527d", Diamond),
    "ssearch": Contender("SSEARCH", "ssearch", SSEARCH, "#4d9a6a"),
}


def search(contender: Contender, binary: Path, queries: Path, database: Path, folder: Path, threads: int) -> Path:
    """Returns the table of hits. One that the same binary made from the same arguments and files is used again."""
    contents = (path.read_bytes() for path in (binary, queries, database))
    digest = hashlib.sha256(b"\0".join([contender.arguments.encode(), *contents])).hexdigest()[:8]
    table = folder / f"{queries.stem}-{contender.name.replace(' --', '-')}-{digest}.tsv"
    if not table.exists():
        print(f"{contender.name}, {queries.stem} ...", flush=True)
        if contender.packer:
            database = contender.packer(binary, folder).prebuilt(database)
        unfinished = table.with_suffix(".part")
        values = {"queries": queries, "database": database, "threads": threads}
        words = [word.format_map(values) for word in contender.arguments.split()]
        with unfinished.open("wb") as out:
            child = subprocess.run([binary, *words], stdout=out, stderr=subprocess.PIPE, errors="replace")
        if child.returncode != 0:
            raise SystemExit(f"{binary} {' '.join(words)} failed:\n{child.stderr[-2000:]}")
        unfinished.replace(table)
    return table
