"""The searches, of a loaded database or of any other."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from . import _core
from ._inputs import Input, Path, Sequences, encoded_path
from ._lists import Options
from ._options import Named, Scopes, in_python_spelling, sort_options
from ._results import Hit, Query, Result
from ._running import run

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray
    from typing_extensions import Unpack

Value = TypeVar("Value")


@contextmanager
def python_spelling() -> Iterator[None]:
    try:
        yield
    except ValueError as refusal:
        refusal.args = tuple(in_python_spelling(x) if isinstance(x, str) else x for x in refusal.args)
        raise


def open_targets(given: Sequences, scopes: Scopes, loads: bool, progress: bool | None) -> _core.Targets:
    targets = Input(given, "Subject")
    source = targets.source
    if scopes.database and not isinstance(source, list):
        raise ValueError("taxa and lists of IDs choose among the records of files, not among sequences in memory")
    if source is None:
        return run(lambda watch: _core.Targets.own(targets.records(watch)), progress)
    named = scopes.database | {name: value for name, value in scopes.search.items() if name == b"mode"}
    if loads:
        return run(lambda watch: _core.Targets.load(source, named, watch), progress)
    return run(lambda _watch: _core.Targets.stream(source, named), progress)


def open_queries(given: Input, profile: bool, watch: _core.Watch) -> _core.Queries:
    if profile:
        return _core.Queries.load(given.as_alignment(watch), True, watch)
    return _core.Queries.load(given.source, False, watch) if given.source else _core.Queries.own(given.records(watch))


class Database:
    """Targets that are loaded once. From the first search on they also stay on the GPUs, as far as they fit.

    `targets` is what search() takes for a database. Options for the devices and for choosing targets belong here, and
    any others are defaults for the searches. Several threads may search at once.
    """

    def __init__(self, targets: Sequences, *, progress: bool | None = None, **options: Unpack[Options]) -> None:
        self._scopes = sort_options(options)
        with python_spelling():
            engine = _core.Engine(self._scopes.engine)
            self._open: tuple[_core.Engine, _core.Targets] | None = (
                engine,
                open_targets(targets, self._scopes, True, progress),
            )

    def search(
        self, queries: Sequences, *, profile: bool = False, progress: bool | None = None, **options: Unpack[Options]
    ) -> Result:
        """As swsearch.search()."""
        return search(queries, self, profile=profile, progress=progress, **options)

    def scores(
        self, queries: Sequences, *, profile: bool = False, progress: bool | None = None, **options: Unpack[Options]
    ) -> NDArray[numpy.int32]:
        """As swsearch.scores()."""
        return scores(queries, self, profile=profile, progress=progress, **options)

    @property
    def headers(self) -> list[str]:
        """Of all targets, in the order of `Hit.target_index` and of the rows of scores()."""
        _, targets = self._parts()
        return [targets.header(index) for index in range(targets.size())]

    def close(self) -> None:
        """Frees the memory, on the GPUs too, once the searches under way have ended."""
        self._open = None

    def __enter__(self) -> Database:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __len__(self) -> int:
        return self._parts()[1].size()

    def __repr__(self) -> str:
        return f"<swsearch.Database: {f'{len(self):,} sequences' if self._open else 'closed'}>"

    def _parts(self) -> tuple[_core.Engine, _core.Targets]:
        parts = self._open
        if parts is None:
            raise ValueError("the database is closed")
        if parts[0].is_inherited():
            parts = self._open = (_core.Engine(self._scopes.engine), parts[1])
        return parts


def perform(
    action: Callable[[_core.Engine, _core.Queries, _core.Targets, Named, _core.Watch], Value],
    queries: Sequences,
    database: Sequences | Database,
    profile: bool,
    progress: bool | None,
    options: Mapping[str, object],
) -> Value:
    scopes = sort_options(options)
    asked = Input(queries, "Query")
    with python_spelling():
        if isinstance(database, Database):
            for name in scopes.engine | scopes.database:
                raise TypeError(f"{name.decode().replace('-', '_')} is chosen when the Database is made")
            engine, targets = database._parts()
            named = database._scopes.search | scopes.search
        else:
            engine = _core.Engine(scopes.engine)
            targets = open_targets(database, scopes, False, progress)
            named = scopes.search
        return run(lambda watch: action(engine, open_queries(asked, profile, watch), targets, named, watch), progress)


def search(
    queries: Sequences,
    database: Sequences | Database,
    *,
    profile: bool = False,
    progress: bool | None = None,
    **options: Unpack[Options],
) -> Result:
    """Finds each query's best hits, with their alignments, as the program does.

    Args:
        queries: A path, a sequence, FASTA text, a Biopython record, many of one of those, or a mapping from names to
            sequences. A string is a path if that file exists, or if it does not look like residues.
        database: The same, the name of a BLAST database, or a Database. Files are streamed, and may have any size.
        profile: Whether the queries are protein alignments, to be made into profiles. Sequences in memory are the rows
            of one alignment.
        progress: Whether a long search shows a bar. By default it does on a terminal and in a notebook.
        options: The program's, with underscores, such as max_target_seqs=10, evalue=1e-3 or iterations=3.

    Raises:
        OSError: A file cannot be read.
        ValueError: A sequence, a file's contents or an option's value is bad.
        TypeError: There is no such option, or an argument is of the wrong kind.
        RuntimeError: A device that was asked for is not usable, or the last one has failed.
    """

    def find(
        engine: _core.Engine, asked: _core.Queries, targets: _core.Targets, named: Named, watch: _core.Watch
    ) -> Result:
        rows = engine.search(list(Hit._fields[:-2]), asked, targets, named, watch)
        return Result(map(Query._make, asked.labels()), map(Hit._make, rows))

    return perform(find, queries, database, profile, progress, options)


def scores(
    queries: Sequences,
    database: Sequences | Database,
    *,
    profile: bool = False,
    progress: bool | None = None,
    **options: Unpack[Options],
) -> NDArray[numpy.int32]:
    """Every pair's raw score, with a row for each target and a column for each query. The arguments are search()'s."""
    return perform(_core.Engine.score, queries, database, profile, progress, options)


def write(
    queries: Sequences,
    database: Sequences | Database,
    out: Path,
    outfmt: str | int = 6,
    *,
    profile: bool = False,
    progress: bool | None = None,
    **options: Unpack[Options],
) -> None:
    """Searches into a file of one of the program's formats, such as "a3m", "sam" or "6 qseqid sseqid score".

    The file appears only when it is complete. For "a3m", `out` may be a folder or end in "/", and then gets a file for
    each query. The other arguments are search()'s.
    """
    path, form = encoded_path(out), os.fsencode(str(outfmt))
    perform(lambda engine, *rest: engine.write(path, form, *rest), queries, database, profile, progress, options)
