"""Times contenders in turn, so that a change in the machine's load touches them all, and makes rows of the results."""

import filecmp
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

from agreement import check_agreement
from heuristics import Heuristic, compare_hits
from inputs import Inputs
from programs import TOP, Parasail, Peer, Swsearch, Timing

Contender = Callable[[], Timing]
Row = dict[str, Any]

BEST = ("-k", str(TOP))  # as many targets as the peers list
BARE = ("--plain", *BEST)  # the nearest to what a peer does that gives bare scores


@dataclass(frozen=True)
class Search:
    """A search that swsearch, or the baseline, can run."""

    queries: Path
    database: Path
    options: tuple[str, ...]
    packed_copies: int = 0  # if not 0, it reads a .swdb file with that many copies of the database
    command: tuple[str, ...] = ()  # a subcommand
    query_option: str = "-q"

    def run(self, program: Swsearch) -> Timing:
        database = program.prebuilt(*[self.database] * self.packed_copies) if self.packed_copies else self.database
        return program.search(
            self.queries, database, *self.options, command=self.command, query_option=self.query_option
        )


@dataclass
class Bench:
    inputs: Inputs
    ours: Swsearch
    baseline: Swsearch | None
    gpu_peers: list[Peer]
    cpu_peers: list[Peer]
    gpu_heuristics: list[Heuristic]
    cpu_heuristics: list[Heuristic]
    iterated_peers: list[Heuristic]
    iterated_sample: int | None  # how many of the queries those get, if not all
    devices: str
    threads: int  # beside the devices
    runs: int
    vsearch: Path | None = None

    @property
    def parasails(self) -> list[Parasail]:
        return [peer for peer in self.cpu_peers if isinstance(peer, Parasail)]

    def gpu(self, queries: Path, database: Path, *options: str, packed_copies: int = 0) -> Search:
        return Search(queries, database, ("--devices", self.devices, "-t", str(self.threads), *options), packed_copies)

    def cpu(self, queries: Path, database: Path, *options: str) -> Search:
        return Search(queries, database, ("--devices", "cpu", *options))

    def rival(self, search: Search) -> Contender:
        """swsearch itself as what a row is measured against."""
        return partial(search.run, self.ours)

    def race(self, searches: Mapping[str, Search], rivals: Mapping[str, Contender] | None = None) -> dict[str, Row]:
        """The baseline also runs each search. The first one's output stays in `first_output`."""
        timings, baseline = defaultdict[str, list[Timing]](list), defaultdict[str, list[Timing]](list)
        for _ in range(self.runs):
            for number, (name, search) in enumerate(searches.items()):
                timings[name].append(search.run(self.ours))
                if self.baseline:
                    baseline[name].append(search.run(self.baseline))
                    require_equal(self.ours.result, self.baseline.result, search)
                if number == 0:
                    self.ours.result.replace(self.first_output)
            for name, rival in (rivals or {}).items():
                timings[name].append(rival())
        results = {name: summarise(name, runs) for name, runs in timings.items()}
        for name, runs in baseline.items():
            results[name]["baseline"] = summarise("baseline", runs)
        return results

    def alone(self, title: str, search: Search, timer: str = "search_seconds") -> Row:
        return row(title, self.race({"swsearch": search})["swsearch"], None, timer)

    @property
    def first_output(self) -> Path:
        return self.ours.folder / "first.out"

    def race_peers(
        self,
        searches: Mapping[str, Search],
        queries: Path,
        database: Path,
        peers: Sequence[Peer],
        heuristics: Sequence[Heuristic] = (),
    ) -> tuple[dict[str, Row], list[Row]]:
        """Also returns the peers' results. Exact peers must agree; heuristics are compared with the first search."""
        everyone: list[Peer | Heuristic] = [*peers, *heuristics]
        results = self.race(searches, {peer.name: partial(peer.search, queries, database) for peer in everyone})
        for peer in peers:
            devices = self.devices if peer in self.gpu_peers else "cpu"
            agreement = check_agreement(self.ours, peer, queries, database, devices)
            results[peer.name] |= {"heuristic": False, "agreement": agreement}
        for heuristic in heuristics:
            found = compare_hits(self.first_output, heuristic.pairs(queries, database))
            results[heuristic.name] |= {"heuristic": True, **found}
        return results, [results[peer.name] for peer in everyone]


def require_equal(ours: Path, baseline: Path, search: Search) -> None:
    filecmp.clear_cache()
    if not filecmp.cmp(ours, baseline, shallow=False):
        words = " ".join(search.options)
        raise SystemExit(f"the baseline's output differs for {search.queries.name} × {search.database.name}, {words}")


def summarise(name: str, runs: list[Timing]) -> Row:
    summary = {"name": name, **asdict(runs[0]), "runs": [round(run.process_seconds, 3) for run in runs]}
    for key in ("process_seconds", "processor_seconds", "search_seconds", "peak_megabytes", "rescored_share"):
        if summary[key] is not None:
            summary[key] = statistics.median(getattr(run, key) for run in runs)
    return summary


def fastest_exact(peers: list[Row]) -> Row | None:
    exact = (peer for peer in peers if not peer["heuristic"])
    return min(exact, key=lambda peer: peer["process_seconds"], default=None)


def row(title: str, ours: Row, other: Row | None = None, timer: str = "process_seconds") -> Row:
    speedup = other[timer] / ours[timer] if other else None
    title += ", search time" if timer == "search_seconds" else ""
    return {"workload": title, "timer": timer, "ours": ours, "other": other, "speedup": speedup}


def row_for_each(title: str, ours: Row, peers: list[Row], timer: str = "process_seconds") -> Iterator[Row]:
    """Without peers, ours stands alone."""
    yield from [row(title, ours, peer, timer) for peer in peers] or [row(title, ours, None, timer)]
