"""What a search returns."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, overload

from ._lists import Columns

if TYPE_CHECKING:
    import pandas

STANDARD_COLUMNS = 12
LINE_WIDTH = 60


class Query(NamedTuple):
    """One of the sequences or profiles that were searched for."""

    id: str
    title: str
    length: int


class Hit(Columns):
    """One alignment. The fields are the columns of BLAST's table, and then each sequence's place in its input.

    Positions count from 1 and include the end. On a minus strand the start is the larger.
    """

    __slots__ = ()

    @property
    def alignment(self) -> str:
        """The two sequences over each other, with bars between equal letters."""
        bars = "".join("|" if a == b else " " for a, b in zip(self.qseq, self.sseq, strict=True))
        blocks = (
            "\n".join(row[start : start + LINE_WIDTH] for row in (self.qseq, bars, self.sseq))
            for start in range(0, self.length, LINE_WIDTH)
        )
        title = f"{self.qseqid} {self.qstart}-{self.qend}, {self.sseqid} {self.sstart}-{self.send}"
        return title + "\n" + "\n\n".join(blocks)


class Result(Sequence[Hit]):
    """The hits of a search, query by query and the best first. `queries` also has those that found nothing."""

    def __init__(self, queries: Iterable[Query], hits: Iterable[Hit]) -> None:
        self.queries = tuple(queries)
        self._hits = tuple(hits)

    def __len__(self) -> int:
        return len(self._hits)

    @overload
    def __getitem__(self, index: int) -> Hit: ...
    @overload
    def __getitem__(self, index: slice) -> "Result": ...
    def __getitem__(self, index: int | slice) -> "Hit | Result":
        return Result(self.queries, self._hits[index]) if isinstance(index, slice) else self._hits[index]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Result) and (self.queries, self._hits) == (other.queries, other._hits)

    def __repr__(self) -> str:
        return f"<swsearch.Result: {len(self):,} hits of {len(self.queries):,} queries>"

    def by_query(self) -> list[tuple[Query, list[Hit]]]:
        """Each query in its order, with its hits."""
        groups: list[tuple[Query, list[Hit]]] = [(query, []) for query in self.queries]
        for hit in self._hits:
            groups[hit.query_index][1].append(hit)
        return groups

    def to_pandas(self, columns: str | Iterable[str] = "std") -> "pandas.DataFrame":
        """A row for each hit. `columns` names fields of Hit, as in "std qseq sseq"; std is format 6's twelve."""
        import pandas

        names: list[str] = []
        for name in columns.split() if isinstance(columns, str) else columns:
            if name != "std" and name not in Hit._fields:
                raise ValueError(f"there is no column {name!r}; the columns are std, {', '.join(Hit._fields)}")
            names += Hit._fields[:STANDARD_COLUMNS] if name == "std" else [name]
        types: dict[str, Any] = {
            name: x if isinstance(x, type) else object for name, x in Columns.__annotations__.items()
        }
        return pandas.DataFrame(
            {name: pandas.Series([getattr(hit, name) for hit in self._hits], dtype=types[name]) for name in names}
        )

    def _repr_html_(self) -> str:
        from ._display import as_html

        return as_html(self)
