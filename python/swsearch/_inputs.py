"""Turns whatever a caller has into paths or records."""

import os
import re
import string
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Protocol, TypeAlias

from ._running import warn


class Record(Protocol):
    """Such as Biopython's SeqRecord."""

    @property
    def id(self) -> str | None: ...
    @property
    def seq(self) -> Any: ...


Path: TypeAlias = str | os.PathLike[str]
Sequences: TypeAlias = Path | Record | Mapping[Any, Any] | Iterable[Any]

NUMBERING = dict.fromkeys(map(ord, string.digits + string.whitespace + "\xa0\u200b\ufeff"))
GAPS = dict.fromkeys(map(ord, "-."))
LETTERS = re.compile(r"[A-Za-z*]*")
# A name such as "swissprot" is letters too.
PLAINLY_RESIDUES = re.compile(r"[A-Z*-]*|(?i:[ACGTUN]+|[A-Z*-]{30,})")


class Inputs(NamedTuple):
    """At most one of the two is not empty."""

    paths: list[bytes]
    records: list[tuple[bytes, bytes]]


def is_path(item: object) -> bool:
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    if os.path.isfile(item):  # noqa: PTH113 (Path raises for a long name)
        return True
    is_text = "\n" in item or item.lstrip().startswith(">")
    return not is_text and not PLAINLY_RESIDUES.fullmatch(item.replace(" ", ""))


def header_of(record: Record) -> str:
    name, description = str(record.id), getattr(record, "description", "")
    if description in ("", "<unknown description>"):
        return name
    return description if description.split(maxsplit=1)[:1] == [name] else f"{name} {description}"


def letters_of(sequence: object) -> str:
    sequence = getattr(sequence, "seq", sequence)
    if isinstance(sequence, str):
        return sequence
    # Biopython's Seq converts to bytes.
    if isinstance(sequence, (bytes, bytearray)) or hasattr(sequence, "__bytes__"):
        return bytes(sequence).decode(errors="replace")
    raise TypeError(f"a sequence must be a string, a Seq or a SeqRecord, not {type(sequence).__name__}")


def named_letters(item: Any) -> Iterable[tuple[str | None, str]]:
    if isinstance(item, tuple) and len(item) == 2:
        return [(str(item[0]), letters_of(item[1]))]
    if hasattr(item, "id") and hasattr(item, "seq"):
        return [(header_of(item), letters_of(item))]
    text = letters_of(item)
    if not text.lstrip("\ufeff" + string.whitespace).startswith(">"):
        return [(None, text)]
    entries = (entry.splitlines() or [""] for entry in re.split(r"(?:^|[\r\n])[\ufeff \t]*>", text)[1:])
    return [(header.strip(), "".join(lines)) for header, *lines in entries]


def items_of(given: Sequences) -> list[Any]:
    # A pandas Series has items, and is no Mapping.
    if hasattr(given, "items"):
        return list(given.items())
    if isinstance(given, (str, bytes, bytearray, os.PathLike)) or any(hasattr(given, x) for x in ("seq", "__bytes__")):
        return [given]
    if hasattr(given, "read"):
        return [given.read()]
    if not isinstance(given, Iterable):
        raise TypeError(f"expected a path, sequences or records, not {type(given).__name__}")
    return list(given)


def read_inputs(given: Sequences, kind: str, keeps_gaps: bool = False) -> Inputs:
    """Sequences without a name are called `kind`_1 and so on."""
    items = items_of(given)
    are_paths = [is_path(item) for item in items]
    if any(are_paths):
        if not all(are_paths):
            path = items[are_paths.index(True)]
            raise ValueError(f"{path!r} is taken for a path, among sequences; give only paths or only sequences")
        return Inputs([encoded_path(item) for item in items], [])
    records = []
    has_gaps = False
    for number, (header, text) in enumerate((pair for item in items for pair in named_letters(item)), 1):
        letters = text
        if not LETTERS.fullmatch(text):
            has_gaps = has_gaps or "-" in text or "." in text
            letters = text.translate(NUMBERING if keeps_gaps else NUMBERING | GAPS)
        name = f"{kind}_{number}" if header is None else header
        records.append((name.encode(errors="replace"), letters.encode(errors="replace")))
    if has_gaps and not keeps_gaps:
        warn("gaps ('-' and '.') are dropped from the sequences; profile=True takes queries as an alignment")
    return Inputs([], records)


def encoded_path(path: Path) -> bytes:
    name = os.fsencode(os.path.expanduser(path))  # noqa: PTH111 (Path would drop a final slash)
    if b"\0" in name:
        raise ValueError(f"{path!r} has a null byte")
    return name
