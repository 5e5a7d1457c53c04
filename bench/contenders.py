"""The programs of the quality benchmark, and the tables of hits that they leave."""

import hashlib
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from heuristics import Blastp, Diamond
from hit_tables import Evalues, Reader, read_hmmer, read_last_rounds, read_standard
from programs import Program


@dataclass(frozen=True)
class Contender:
    name: str
    program: str  # the option of quality.py that gives its binary
    arguments: str  # they make it print a table of the hits at E ≤ 10, with room for 2,000 targets a query
    colour: str
    packer: type[Program] | None = None  # if it cannot search FASTA
    read: Reader = read_standard


SWSEARCH = "-q {queries} -d {database} -e 10 -k 2000 -t {threads}"
BLAST = "-query {queries} -db {database} -evalue 10 -max_target_seqs 2000 -num_threads {threads}"
SSEARCH = "-q -p -m 8 -E 10 -b 2000 -T {threads} {queries} {database}"
DIAMOND = "blastp -q {queries} -d {database} -e 10 -k 2000 -p {threads}"
PSIBLAST = BLAST + " -outfmt 7 -num_iterations 3"
JACKHMMER = "-N 3 -E 10 --cpu {threads} --noali -o /dev/null --tblout /dev/stdout {queries} {database}"

CONTENDERS = {
    "plain": Contender("swsearch --plain", "swsearch", SWSEARCH + " --plain", "#7fb5d6"),
    "default": Contender("swsearch", "swsearch", SWSEARCH, "#14507a"),
    "sensitive": Contender("swsearch --sensitive", "swsearch", SWSEARCH + " --sensitive", "#2b9fd9"),
    "blastp": Contender("blastp", "blastp", BLAST + " -outfmt 6", "#d98e32", Blastp),
    "diamond": Contender("DIAMOND --ultra-sensitive", "diamond", DIAMOND + " --ultra-sensitive", "#b5527d", Diamond),
    "ssearch": Contender("SSEARCH", "ssearch", SSEARCH, "#4d9a6a"),
    "iterated": Contender("swsearch --iterations 3", "swsearch", SWSEARCH + " --iterations 3", "#2b9fd9"),
    "psiblast": Contender("psiblast", "psiblast", PSIBLAST, "#d98e32", Blastp, read_last_rounds),
    "jackhmmer": Contender("jackhmmer", "jackhmmer", JACKHMMER, "#4d9a6a", read=read_hmmer),
}


def search(contender: Contender, binary: Path, queries: Path, database: Path, folder: Path, threads: int) -> Evalues:
    """A table of hits that the same binary made from the same arguments and files is used again."""
    contents = (path.read_bytes() for path in (binary, queries, database))
    digest = hashlib.sha256(b"\0".join([contender.arguments.encode(), *contents])).hexdigest()[:8]
    table = folder / f"{queries.stem}-{re.sub('[ -]+', '-', contender.name)}-{digest}.tsv"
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
    return contender.read(table)
