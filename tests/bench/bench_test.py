"""Runs the benchmark at a tiny scale on the CPU. The argument is the swsearch binary."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BENCH = Path(__file__).resolve().parents[2] / "bench"
sys.path.insert(0, str(BENCH))

from agreement import check_agreement  # noqa: E402
from programs import Swsearch  # noqa: E402
from sequences import Generator, write_fasta  # noqa: E402

SWSEARCH = Path(sys.argv.pop())


class FixedPeer:
    name = "peer"
    scoring = ("--gapopen", "10")
    letters = "WP"

    def __init__(self, *hits):
        self.found = hits

    def hits(self, queries, database):
        return iter(self.found)


class Bench(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_writes_json_a_table_and_a_plot(self):
        workloads = [
            "classic",
            "many",
            "short",
            "long",
            "all_against_all",
            "memory",
            "nucleotides",
            "lengths",
            "threads",
            "checkpoints",
        ]
        options = ["--scale", "0.002", "--runs", "1", "--devices", "cpu", "--out", self.folder, "--swsearch", SWSEARCH]
        subprocess.run([sys.executable, BENCH / "run.py", *options, "--workloads", *workloads], check=True)
        rows = json.loads((self.folder / "results.json").read_text())["rows"]
        self.assertEqual(len(rows), 21)
        self.assertTrue(all(row["ours"]["cells"] > 0 for row in rows))
        self.assertEqual(len((self.folder / "results.md").read_text().splitlines()), 2 + len(rows))
        self.assertTrue((self.folder / "results.png").read_bytes().startswith(b"\x89PNG"))

    def test_compares_orders_and_scales(self):
        options = ["--scale", "0.002", "--devices", "cpu", "--swsearch", SWSEARCH]
        for script, more, rows in (("orders.py", ["--runs", "1"], 3), ("scale.py", [], 5)):
            printed = subprocess.check_output([sys.executable, BENCH / script, *options, *more], text=True)
            self.assertEqual(sum(line.startswith("| ") for line in printed.splitlines()), 1 + rows)

    def test_replays_a_trace_on_simulated_gpus(self):
        data, trace = BENCH.parent / "data", self.folder / "trace"
        search = ["-q", data / "queries.fa", "-d", data / "proteins.fa.gz", "--chunk-size", "100", "--trace", trace]
        subprocess.run([SWSEARCH, *search, "--devices", "cpu"], stdout=subprocess.DEVNULL, check=True)
        printed = subprocess.check_output([SWSEARCH.parent / "bench/simulate", trace, "100", "1"])
        eight = json.loads(printed.splitlines()[1])
        self.assertEqual(eight["gpus"], 8)
        self.assertTrue(0.3 < eight["efficiency"] <= 1.01)

    def test_stops_at_a_different_score_unless_a_letter_is_unusual(self):
        queries = write_fasta(self.folder / "q.fa", [("q", "WWWWWWWW")])
        database = write_fasta(self.folder / "d.fa", [("gapped", "WWWWPWWWW"), ("unusual", "WWXWW")])

        def check(*hits):
            return check_agreement(Swsearch(SWSEARCH, self.folder), FixedPeer(*hits), queries, database, "cpu")

        self.assertEqual(check(("q", "gapped", 77), ("q", "unusual", 1)), {"compared": 2, "excused": 1})
        self.assertRaises(SystemExit, check, ("q", "gapped", 76))

    def test_generates_lengths_like_swiss_prots(self):
        source = Generator(1)
        lengths = [source.length() for _ in range(100_000)]
        self.assertAlmostEqual(sum(lengths) / len(lengths), 361, delta=10)
        self.assertGreater(max(lengths), 10_000)


if __name__ == "__main__":
    unittest.main()
