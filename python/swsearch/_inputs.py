"""Turns whatever a caller has into what the program's reader takes: paths, or the text of a file."""

import codecs
import os
import re
from collections.abc import Iterable, Mapping
from typing import Any, Protocol, TypeAlias

from . import _core


class Record(Protocol):
    """Such as Biopython's SeqRecord."""

    @property
    def id(self) -> str | None: ...
    @property
    def seq(self) -> Any: ...


Path: TypeAlias = str | os.PathLike[str]
Sequences: TypeAlias = Path | Record | Mapping[Any, Any] | Iterable[Any]

Source: TypeAlias = list[bytes] | tuple[bytes, bytes]  # paths, or a name and a file's contents
Records: TypeAlias = list[tuple[bytes, bytes]]

# A name such as "swissprot" is letters too.
PLAINLY_RESIDUES = re.compile(r"[A-Z*-]*|(?i:[ACGTUN]+|[A-Z*-]{30,})")
LONGEST_NAME = 29  # that could be taken for residues


def is_text(item: object) -> bool:
    """Whether it is what a file holds, and not one sequence or a path."""
    if isinstance(item, (bytes, bytearray)):
        item = item.decode("latin-1")
    return hasattr(item, "read") or (isinstance(item, str) and bool(re.search(r"[\r\n]|^[\ufeff\s]*>|^$", item)))


def is_path(item: object, may_be_database: bool) -> bool:
    if not isinstance(item, str) or is_text(item):
        return isinstance(item, os.PathLike)
    exists = _core.Targets.exists if may_be_database else os.path.isfile
    return not PLAINLY_RESIDUES.fullmatch(item.replace(" ", "")) or (len(item) < 256 and exists(os.fsencode(item)))


def header_of(record: Record) -> str:
    name, description = str(record.id), getattr(record, "description", "")
    if description in ("", "<unknown description>"):
        return name
    return description if description.split(maxsplit=1)[:1] == [name] else f"{name} {description}"


def bytes_of(item: Any) -> bytes:
    item = getattr(item, "seq", item)
    if hasattr(item, "read"):
        # The reader knows compressed files, and bytes that are not UTF-8.
        is_unread = hasattr(item, "buffer") and item.seekable() and item.buffer.tell() == 0
        item = (item.buffer if is_unread and codecs.lookup(item.encoding).name in ("utf-8", "ascii") else item).read()
    if isinstance(item, str):
        return item.encode(errors="surrogateescape")
    # Biopython's Seq converts to bytes.
    if isinstance(item, (bytes, bytearray)) or hasattr(item, "__bytes__"):
        return bytes(item)
    raise TypeError(f"a sequence must be a string, a Seq or a SeqRecord, not {type(item).__name__}")


def is_pair(given: object) -> bool:
    """A name and a sequence, and not two sequences or two paths."""
    if not (isinstance(given, tuple) and len(given) == 2 and isinstance(given[0], (str, int))):
        return False
    name = str(given[0])
    is_long_sequence = len(name) > LONGEST_NAME and PLAINLY_RESIDUES.fullmatch(name)
    are_paths = isinstance(given[1], os.PathLike) or re.search(r"/|\.[a-z]+$", str(given[1]))
    return not (is_long_sequence or is_text(name) or are_paths or os.path.isfile(name))  # noqa: PTH113 (long names)


def items_of(given: Any) -> list[Any]:
    if hasattr(given, "columns") and hasattr(given, "iloc"):
        raise TypeError("pass one column of the DataFrame, such as frame.set_index('name')['sequence']")
    # An alignment of Bio.Align.
    if hasattr(given, "coordinates"):
        return [(getattr(one, "id", f"row_{i + 1}"), given[i]) for i, one in enumerate(given.sequences)]
    # A pandas Series has items, and is no Mapping.
    if hasattr(given, "items"):
        return list(given.items())
    is_one = isinstance(given, (str, bytes, bytearray, os.PathLike)) or is_pair(given)
    if is_one or any(hasattr(given, x) for x in ("seq", "__bytes__", "read")):
        return [given]
    if not isinstance(given, Iterable):
        raise TypeError(f"expected a path, sequences or records, not {type(given).__name__}")
    return list(given)


class Input:
    """Queries or targets. Sequences without a name are called `kind`_1 and so on."""

    def __init__(self, given: Sequences, kind: str) -> None:
        self._items, self._kind = items_of(given), kind
        self._name = b"the queries" if kind == "Query" else b"the targets"
        self.source: Source | None = None  # unless it is separate sequences
        are_paths = [is_path(item, kind == "Subject") for item in self._items]
        if any(are_paths):
            if not all(are_paths):
                path = self._items[are_paths.index(True)]
                raise ValueError(f"{path!r} is taken for a path, among sequences; give only paths or only sequences")
            self.source = [encoded_path(item) for item in self._items]
        elif is_text(given):
            name = getattr(given, "name", None)
            self.source = os.fsencode(name) if isinstance(name, str) else self._name, bytes_of(given)

    def _named(self, watch: _core.Watch) -> Records:
        records: Records = []
        for item in self._items:
            if isinstance(item, tuple) and len(item) == 2:
                header, letters = str(item[0]), bytes_of(item[1])
            else:
                is_record = hasattr(item, "id") and hasattr(item, "seq")
                header, letters = header_of(item) if is_record else f"{self._kind}_{len(records) + 1}", bytes_of(item)
                if hasattr(item, "read") or letters.lstrip(codecs.BOM_UTF8 + b" \t\r\n").startswith(b">"):
                    records += self._read(letters, watch)
                    continue
            if b">" in letters:
                raise ValueError(f"the sequence of {header!r} holds a '>'")
            records.append((" ".join(header.splitlines()).encode(errors="replace"), letters))
        return records

    def _read(self, text: bytes, watch: _core.Watch) -> Records:
        return _core.Targets.load((self._name, text), {}, watch).records()

    def as_alignment(self, watch: _core.Watch) -> Source:
        return self.source or (self._name, b"".join(b">%s\n%s\n" % record for record in self._named(watch)))

    def records(self, watch: _core.Watch) -> Records:
        """The letters go through the reader. One that it skips, or that is empty, keeps its place."""
        given = self._named(watch)
        text = b"".join(b">%s %d\n%s\n" % (name, i, letters) for i, (name, letters) in enumerate(given) if letters)
        read = {int(header.split()[-1]): letters for header, letters in (self._read(text, watch) if text else [])}
        return [(name, read.get(i, b"")) for i, (name, _) in enumerate(given)]


def encoded_path(path: Path) -> bytes:
    name = os.fsencode(os.path.expanduser(path))  # noqa: PTH111 (Path would drop a final slash)
    if b"\0" in name:
        raise ValueError(f"{path!r} has a null byte")
    return name
