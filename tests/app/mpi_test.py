"""swsearch-mpi under mpirun on this host, and resuming after SIGKILL. The argument is the swsearch binary.

KILL_TRIALS sets the number of trials for each output format.
"""

import contextlib
import gzip
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

SWSEARCH = Path(sys.argv.pop()).absolute()
DATA = Path(__file__).resolve().parents[2] / "data"
EXAMPLE = ("-q", DATA / "queries.fa", "-d", DATA / "proteins.fa.gz", "--chunk-size", "10")
MPIRUN = (
    "mpirun",
    "--allow-run-as-root",
    "--oversubscribe",
    "--bind-to",
    "none",
    "--mca",
    "odls_base_sigkill_timeout",
    "0",
)
PROGRAM = SWSEARCH.with_name("swsearch-mpi")


def launcher(ranks):
    return (*MPIRUN, "-n", str(ranks), PROGRAM) if ranks else (SWSEARCH,)


def children(process):
    threads = Path(f"/proc/{process.pid}/task").glob("*/children")
    return [int(number) for listing in threads for number in listing.read_text().split()]


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_words(self, *words, **options):
        return subprocess.run(words, cwd=self.folder, capture_output=True, timeout=100, check=False, **options)

    def output(self, *words, **options):
        done = self.run_words(*words, **options)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout


class Ranks(Case):
    def test_any_number_gives_the_same_bytes(self):
        every = ("--plain",)
        rounds = ("--iterations", "3", "--outfmt", "a3m")
        for ranks, options in ((1, ()), (2, every), (4, rounds), (3, ("--outfmt", "scores")), (2, ("--shard", "2/2"))):
            with self.subTest(ranks=ranks, options=options):
                found = self.output(*launcher(ranks), *EXAMPLE, *options, "--stats", "stats")
                self.assertEqual(found, self.output(SWSEARCH, *EXAMPLE, *options))
                self.assertEqual(len(json.loads((self.folder / "stats").read_text())["devices"]), ranks)

    def test_only_rank_0_needs_the_files(self):
        self.output(SWSEARCH, "makedb", "-i", DATA / "proteins.fa.gz", "-o", "db")
        queries, expected = (DATA / "queries.fa").read_bytes(), self.output(SWSEARCH, *EXAMPLE)
        self.assertEqual(self.output(*launcher(2), "-q", "-", "-d", "db", input=queries), expected)
        # Each rank has its own standard input, so under this name only rank 0 finds the packed database.
        alone = f"exec {PROGRAM} -q {DATA}/queries.fa -d /dev/stdin --chunk-size 10 <db"
        done = self.run_words(*MPIRUN, "-n", "1", "sh", "-c", alone, ":", "-n", "1", PROGRAM)
        self.assertEqual(done.stdout, expected)
        self.assertNotIn(b"reads its own chunks", done.stderr)

    def test_an_error_anywhere_gives_one_message(self):
        (self.folder / "bad.fa").write_bytes(gzip.decompress((DATA / "proteins.fa.gz").read_bytes()) * 9 + b">a\n!\n")
        for options, status, cause in (
            (("--nonsense",), 2, b"--nonsense"),
            (("-d", "missing"), 1, b"missing: cannot open"),
            (("-d", "bad.fa"), 1, b"bad.fa:"),
            (("--devices", "cpu,99"), 1, b"rank 1 on "),
            (("-o", "/dev/full"), 1, b"No space left"),
        ):
            with self.subTest(options):
                done = self.run_words(*launcher(3), *EXAMPLE, *options)
                self.assertEqual((done.returncode, done.stderr.count(b"swsearch: error:")), (status, 1))
                self.assertIn(cause, done.stderr)

    def test_another_mpis_launcher_is_detected(self):
        for rank, message in (("0", b"4 processes were started"), ("3", b"")):
            done = self.run_words(PROGRAM, *EXAMPLE, env=os.environ | {"PMI_SIZE": "4", "PMI_RANK": rank})
            self.assertEqual((done.returncode, done.stdout), (2, b""))
            self.assertIn(message, done.stderr)

    def test_messages_arrive_in_fragments_and_waiting_does_not_spin(self):
        printed = self.output(*MPIRUN, "-n", "3", SWSEARCH.with_name("network_check"), "1000000", "1000")
        for rank in map(json.loads, printed.splitlines()):
            self.assertLess(rank["cpu_seconds"], rank["waited"] / 5)


class Kills(Case):
    @property
    def state(self):
        return self.folder / "saved/shard-1-of-1.state"

    def kill_some_time(self, words, ranks, seconds, chance):
        """Kills the process, or one rank, that long after its first checkpoint, unless it has ended by then."""
        with subprocess.Popen((*launcher(ranks), *words), cwd=self.folder, stderr=subprocess.DEVNULL) as process:
            while process.poll() is None and not self.state.exists():
                time.sleep(0.001)
            time.sleep(seconds)
            with contextlib.suppress(ProcessLookupError, FileNotFoundError):
                os.kill(chance.choice(children(process) or [process.pid]), signal.SIGKILL)
            process.wait(timeout=100)

    def test_the_resumed_output_is_the_same(self):
        records = gzip.decompress((DATA / "proteins.fa.gz").read_bytes()).split(b">")[1:]
        short = [b">%d\n%s\n" % (n, record.split(b"\n")[1][:25]) for n, record in enumerate((records * 2)[:560])]
        (self.folder / "q.fa").write_bytes(b"".join(short))
        (self.folder / "d.fa").write_bytes(b"".join(short) * 2)
        result = self.folder / "result"
        for outfmt in ("6", "scores"):
            search = ("-q", "q.fa", "-d", "d.fa", "-k", "5", "-t", "1", "--chunk-size", "32", "--outfmt", outfmt)
            began = time.perf_counter()
            expected = self.output(SWSEARCH, *search)
            duration = time.perf_counter() - began
            words = (*search, "-o", "result", "--checkpoint", "saved", "--checkpoint-interval", "0")
            resumed = 0
            for seed in range(int(os.environ.get("KILL_TRIALS", "4"))):
                chance = random.Random(seed)
                ranks = chance.choice((0, 0, 2, 3))
                result.unlink(missing_ok=True)
                self.kill_some_time(words, ranks, chance.uniform(0, duration) if seed else 0, chance)
                was_saved = self.state.exists()
                self.assertTrue(not result.exists() or result.read_bytes() == expected, seed)
                done = self.run_words(*launcher(chance.choice((0, 2))), *words)
                self.assertEqual(done.returncode, 0, done.stderr)
                self.assertTrue(result.read_bytes() == expected, seed)
                self.assertEqual(b"resuming from" in done.stderr, was_saved, seed)
                resumed += was_saved
            self.assertGreater(resumed, 0)


if __name__ == "__main__":
    unittest.main()
