"""Reads and writes FASTA, and makes seeded sequences shaped like Swiss-Prot."""

import gzip
import random
import struct
import zlib
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

Record = tuple[str, str]

# Per cent of Swiss-Prot's residues (UniProt Consortium, April 2023).
COMPOSITION = dict(
    zip(
        "LAGVESIKRDTPNQFYMHCW",
        (9.7, 8.3, 7.1, 6.9, 6.7, 6.6, 5.9, 5.8, 5.5, 5.5, 5.4, 4.7, 4.1, 3.9, 3.9, 2.9, 2.4, 2.3, 1.4, 1.1),
        strict=True,
    )
)
SWISS_PROT_ENTRIES = 569_213
PHAGE_LAMBDA_BASES = 48_502
# The lengths of the 20 queries that papers on Smith-Waterman search use.
CLASSIC_LENGTHS = (
    144,
    189,
    222,
    375,
    464,
    567,
    657,
    729,
    850,
    1000,
    1500,
    2005,
    2504,
    3005,
    3564,
    4061,
    4548,
    4743,
    5147,
    5478,
)


def read_fasta(path: Path) -> Iterator[Record]:
    """Yields headers and upper-case residues from a plain or gzip file."""
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig", errors="replace") as lines:
        header, parts = None, list[str]()
        for line in lines:
            if not line.startswith(">"):
                parts.append(line.strip())
                continue
            if header is not None:
                yield header, "".join(parts).upper()
            header, parts = line[1:].strip(), []
        if header is not None:
            yield header, "".join(parts).upper()


def count_residues(path: Path) -> int:
    return sum(len(residues) for _, residues in read_fasta(path))


def write_fasta(path: Path, records: Iterable[Record]) -> Path:
    with path.open("w", encoding="utf-8") as out:
        for header, residues in records:
            lines = "\n".join([residues[at : at + 60] for at in range(0, len(residues), 60)])
            out.write(f">{header}\n{lines}\n")
    return path


def write_gzip(path: Path, source: Path, block_bytes: int = 1 << 22) -> Path:
    """Compresses on all cores, but into one member at level 6, as gzip would."""

    def deflate(block: bytes) -> bytes:
        stream = zlib.compressobj(6, wbits=-zlib.MAX_WBITS)
        return stream.compress(block) + stream.flush(zlib.Z_SYNC_FLUSH)

    text = source.read_bytes()
    header, last_block = b"\x1f\x8b\x08\0\0\0\0\0\0\xff", b"\x03\0"
    with path.open("wb") as out, ThreadPoolExecutor() as pool:
        out.write(header)
        out.writelines(pool.map(deflate, (text[at : at + block_bytes] for at in range(0, len(text), block_bytes))))
        out.write(last_block + struct.pack("<II", zlib.crc32(text), len(text) % 2**32))
    return path


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        shares = "".join(letter * round(10 * percent) for letter, percent in COMPOSITION.items())
        self.letters = bytes(ord(shares[i * len(shares) // 256]) for i in range(256))

    def protein(self, length: int) -> str:
        return self.random.randbytes(length).translate(self.letters).decode()

    def dna(self, length: int) -> str:
        return self.random.randbytes(length).translate(b"ACGT" * 64).decode()

    def genes(self, count: int) -> Iterator[Record]:
        """All related, as 16S genes are: runs of 25 bases from one ancestor, with others between them."""
        ancestor = self.dna(1500)
        for i in range(count):
            runs = (ancestor[at : at + 25] + self.dna(self.random.randint(3, 7)) for at in range(0, 1500, 30))
            yield f"gene{i}", "".join(runs)

    def cuts(self, sources: list[str], length: int, count: int) -> Iterator[str]:
        """Random stretches of the sources."""
        usable = [source for source in sources if len(source) >= length]
        if not usable:
            raise SystemExit(f"there is no sequence to cut {length} letters from")
        for source in self.random.choices(usable, [len(source) for source in usable], k=count):
            at = int(self.random.random() * (len(source) - length + 1))
            yield source[at : at + length]

    def reads(self, genome: list[str], length: int, count: int) -> Iterator[Record]:
        """From both strands, with one base in a hundred substituted."""
        strands = genome + [forward[::-1].translate(str.maketrans("ACGT", "TGCA")) for forward in genome]
        bases = bytearray("".join(self.cuts(strands, length, count)), "ascii")
        others = [b"ACGT".replace(bytes([letter]), b"") for letter in range(128)]
        for _ in range(len(bases) // 100):
            at = int(self.random.random() * len(bases))
            bases[at] = others[bases[at]][int(self.random.random() * 3)]
        text = bases.decode()
        for i in range(count):
            yield f"read{i}", text[i * length : (i + 1) * length]

    def planted(self, gene: str, copies: int, spacing: int) -> str:
        """Random bases with one copy somewhere in each stretch of that length. Copies are made as reads are."""
        parts, free = [], spacing - len(gene)
        for _, copy in self.reads([gene], len(gene), copies):
            before = self.random.randint(0, free)
            parts += [self.dna(before), copy, self.dna(free - before)]
        return "".join(parts)

    def length(self) -> int:
        """Log-normal with a mean near 360, and a heavy tail that reaches titin's 35,000."""
        if self.random.random() < 0.001:
            return min(35_000, int(2500 * self.random.paretovariate(2.2)))
        return max(2, int(self.random.lognormvariate(5.65, 0.68)))

    def relative(self, residues: str) -> str:
        """Keeps runs of the sequence, with substitutions and gaps between them."""
        parts, at, longest_run = [], 0, self.random.randint(2, 30)
        while at < len(residues):
            run = self.random.randint(1, longest_run)
            parts += [residues[at : at + run], self.protein(self.random.choice((2,) * 18 + (0, 5)))]
            at += run + 2
        return "".join(parts)

    def queries(self, lengths: Iterable[int]) -> list[Record]:
        return [(f"query{i}", self.protein(length)) for i, length in enumerate(lengths)]

    def database(self, entries: int, queries: list[Record]) -> Iterator[Record]:
        """One entry in a hundred is a relative of a query, so that there is something to align."""
        for i in range(entries):
            related = self.random.random() < 0.01
            residues = self.relative(self.random.choice(queries)[1]) if related else self.protein(self.length())
            yield f"entry{i} Generated protein with the composition of Swiss-Prot OS=none OX=0 PE=5 SV=1", residues
