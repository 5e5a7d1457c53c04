"""Makes the examples from which the model learns: proteins, and what their remote relatives have at each position."""

import subprocess
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from multiprocessing import Pool
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

AMINO_ACIDS = b"ARNDCQEGHILKMFPSTWYV"
UNKNOWN = len(AMINO_ACIDS)
CODES = np.array([AMINO_ACIDS.find(bytes([byte]).upper()) % (UNKNOWN + 1) for byte in range(256)], np.uint8)

SHORTEST, LONGEST = 50, 500
REMOTE_IDENTITY = 0.32
EXAMPLES_IN_A_FAMILY = 8

Bytes = NDArray[np.uint8]


@dataclass
class Example:
    family: int
    letters: bytes
    counts: Bytes  # [position][amino acid]


def encode(letters: bytes) -> Bytes:
    return CODES[np.frombuffer(letters, np.uint8)]


def read_sequences(path: Path) -> list[bytes]:
    return [b"".join(record.split(b"\n")[1:]).upper() for record in (b"\n" + path.read_bytes()).split(b"\n>")[1:]]


def write_sequences(path: Path, sequences: Iterable[bytes]) -> Path:
    path.write_bytes(b"".join(b">%d\n%b\n" % numbered for numbered in enumerate(sequences)))
    return path


def without_near_copies(proteins: Sequence[bytes]) -> list[bytes]:
    """Drops each protein that shares a sixth of a sample of its words of 8 with earlier ones."""
    letters = encode(b"".join(proteins)).astype(np.int64)
    owners = np.repeat(np.arange(len(proteins), dtype=np.int32), [len(protein) for protein in proteins])
    # The sample depends on a word's letters alone, so two copies have the same.
    starts = np.flatnonzero((letters[:-7] + 3 * letters[3:-4] + 5 * letters[7:]) % 7 == 0)
    words = np.zeros(len(starts), np.int64)
    for offset in range(8):
        words = words * 32 + letters[starts + offset]
    _, first, word = np.unique(words, return_index=True, return_inverse=True)
    owners = owners[starts]
    shared = np.bincount(owners, owners[first][word] < owners, len(proteins))
    return [proteins[i] for i in np.flatnonzero(6 * shared < np.bincount(owners, minlength=len(proteins)))]


def examples_of(numbered: tuple[int, list[bytes]]) -> list[Example]:
    """The query and some of its hits, from the rows of an A3M alignment."""
    family, rows = numbered
    columns = encode(b"".join(row.translate(None, bytes(range(97, 123))) for row in rows)).reshape(len(rows), -1)
    is_acid = columns < UNKNOWN
    long_enough = 1 + np.flatnonzero(is_acid[1:].sum(1) >= SHORTEST)
    examples = []
    for own in [0, *np.random.default_rng(family).permutation(long_enough)[: EXAMPLES_IN_A_FAMILY - 1]]:
        paired = (is_acid & is_acid[own]).sum(1)
        equal = (is_acid & (columns == columns[own])).sum(1)
        remote = columns[(paired >= SHORTEST // 2) & (equal < REMOTE_IDENTITY * paired)][:255]
        if len(remote) > 0:
            cells = remote + (UNKNOWN + 1) * np.arange(remote.shape[1])
            tally = np.bincount(cells.ravel(), minlength=(UNKNOWN + 1) * remote.shape[1]).reshape(-1, UNKNOWN + 1)
            symbols = np.frombuffer(rows[own], np.uint8)
            counts = np.zeros((len(symbols), UNKNOWN), np.uint8)
            counts[symbols < ord("a")] = tally[:, :UNKNOWN]
            examples.append(Example(family, rows[own].replace(b"-", b"").upper(), counts[symbols != ord("-")]))
    return examples


def families_in(lines: Iterable[bytes]) -> Iterator[list[bytes]]:
    rows: list[bytes] = []
    for line in lines:
        if line.endswith(b"\tquery\n") and rows:
            yield rows
            rows = []
        elif not line.startswith(b">"):
            rows.append(line.rstrip())
    yield rows


def make_examples(swsearch: Path, proteins: Sequence[bytes], families: int, folder: Path) -> list[Example]:
    """Searches with some of the proteins, or with parts of the long ones. --plain keeps any earlier model out of it."""
    database = without_near_copies(proteins)
    random = np.random.default_rng(0)
    usable = [protein for protein in database if len(protein) >= SHORTEST]
    queries = []
    for index in random.permutation(len(usable))[:families]:
        start = random.integers(1 + max(0, len(usable[index]) - LONGEST))
        queries.append(usable[index][start : start + LONGEST])
    print(f"{len(queries)} queries against {len(database)} proteins", flush=True)
    inputs: list[str | Path] = ["-q", write_sequences(folder / "queries.fa", queries)]
    inputs += ["-d", write_sequences(folder / "db.fa", database)]
    options = ["--mode", "blastp", "--plain", "--iterations", "3", "-e", "1e-3", "-k", "1000", "--outfmt", "a3m"]
    with Pool() as pool, subprocess.Popen([swsearch, *inputs, *options], stdout=subprocess.PIPE) as search:
        found = pool.imap(examples_of, enumerate(families_in(search.stdout or [])), 16)
        examples = [example for family in found for example in family]
    if search.returncode != 0:
        raise SystemExit("the search for families failed")
    return examples


def without_relatives(swsearch: Path, examples: list[Example], others: Path, folder: Path) -> list[Example]:
    """Drops the examples that hit one of the others, and all of a family whose first example does."""
    queries = write_sequences(folder / "examples.fa", (example.letters for example in examples))
    options = ["--mode", "blastp", "-e", "1e-3", "-k", "1", "--outfmt", "6 qseqid"]
    related = set(map(int, subprocess.check_output([swsearch, "-q", queries, "-d", others, *options]).split()))
    families = {examples[i].family for i in related if i == 0 or examples[i - 1].family != examples[i].family}
    return [example for i, example in enumerate(examples) if i not in related and example.family not in families]
