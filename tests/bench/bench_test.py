"""Runs the benchmark at a tiny scale on the CPU. The argument is the swsearch binary."""

import gzip
import importlib
import json
import shutil
import subprocess
import sys
import tempfile
import unittest
import zlib
from pathlib import Path
from unittest import mock

BENCH = Path(__file__).resolve().parents[2] / "bench"
sys.path.insert(0, str(BENCH))

import quality  # noqa: E402
import report  # noqa: E402
import run  # noqa: E402
from agreement import check_agreement  # noqa: E402
from comparisons import COMPARISONS  # noqa: E402
from heuristics import CORES, compare_hits  # noqa: E402
from hit_tables import read_hmmer, read_last_rounds  # noqa: E402
from programs import Swsearch  # noqa: E402
from scop import rank, read_labels  # noqa: E402
from sequences import Generator, write_fasta, write_gzip  # noqa: E402

SWSEARCH = Path(sys.argv.pop()).absolute()

# Stand-ins for peers, which search with swsearch. ALIGN, for CUDASW++ and libmarv, gets --query Q --db D --of OUT.
ALIGN = rf"""
case "$*" in *--dpx*) kept=1000 ;; *"--scanType Gapless"*) kept=0 ;; *) exit 1 ;; esac
printf 'Query header\tReference header\tResult score\n' >"$6"
"{SWSEARCH}" -q "$2" -d "$4" --devices cpu --plain --gapopen 10 -k 10 --outfmt '6 qseqid sseqid score' |
    head -n $kept >>"$6"
echo 'Total time: 2 s, 1 GCUPS'
"""
DIAMOND = f"""
case "$*" in
makedb*) cp "$3" "$5" ;;
*--ultra-sensitive) "{SWSEARCH}" -q "$3" -d "$5" -o "$7" --devices cpu -k 10 ;;
*) : >"$7" ;;
esac
"""
# It ends with --tblout TABLE QUERIES DATABASE, and finds each query alone.
JACKHMMER = r"""
while [ "$1" != --tblout ]; do shift; done
awk '/^>/ { id = substr($1, 2); print id, "-", id, "-", "1e-9 50 0 1e-8" }' "$3" >"$2"
"""


def standard_row(query, target, evalue):
    return "\t".join([query, target, *"0" * 8, str(evalue), "0\n"])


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

    def script(self, name, text):
        path = self.folder / name
        path.write_text(f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)
        return path

    def benchmark(self, workloads, *more):
        options = ["--scale", "0.002", "--runs", "1", "--devices", "cpu", "--out", self.folder, "--swsearch", SWSEARCH]
        with mock.patch("sys.argv", ["run.py", *map(str, [*options, *more]), "--workloads", *workloads]):
            run.main()
        return json.loads((self.folder / "results.json").read_text())["rows"]

    def judge(self, *options):
        """Runs quality.py. Returns the cells of its tables, by title and program."""
        with mock.patch("sys.argv", ["quality.py", f"--swsearch={SWSEARCH}", f"--out={self.folder}", *options]):
            quality.main()
        tables = {}
        for section in (self.folder / "quality.md").read_text().split("## ")[1:]:
            title, _, _, _, *lines = section.strip().splitlines()
            rows = (line[2:-2].split(" | ") for line in lines)
            tables[title] = {program: cells for program, *cells in rows}
        return tables

    def test_writes_json_a_table_and_a_plot(self):
        left_out = ("one_core", "ranks")  # they need AVX2 and MPI
        rows = self.benchmark(name for name in run.WORKLOADS if name not in left_out)
        self.assertEqual(len(rows), 47)
        self.assertTrue(all(row["ours"]["cells"] > 0 for row in rows))
        cells = {row["workload"]: row["ours"]["cells"] for row in rows}
        self.assertEqual(cells["classic × large, from gzip, search time"], cells["classic × large, search time"])
        self.assertGreater(cells["few × large, three rounds"], cells["few × large, profiles"])
        for row in rows:
            if ", profiles" in row["workload"]:
                self.assertEqual(row["ours"]["cells"], row["other"]["cells"])
        self.assertEqual(cells["reads × genome, -k 1"], 2000 * 150 * 300 * 2)
        table = (self.folder / "results.md").read_text()
        self.assertEqual(len(table.splitlines()), 2 + len(rows))
        self.assertIn("Scored again", table)
        self.assertNotIn("Baseline", table)
        self.assertTrue((self.folder / "results.png").read_bytes().startswith(b"\x89PNG"))

    def test_takes_blasts_place_on_its_database(self):
        rows = self.benchmark(["blast_database", "proteome"], "--blastp", shutil.which("blastp"))
        self.assertEqual([row["other"]["name"] for row in rows], [".swdb", ".swdb", "blastp, scaled from a sample"])
        self.assertEqual(rows[0]["ours"]["cells"], rows[0]["other"]["cells"])

    def test_races_exact_peers_heuristics_and_a_baseline(self):
        self.script("makedb", 'cp "$1" "$2"')
        align, queries = self.script("align", ALIGN), Generator(1).queries([80, 120])
        many = write_fasta(self.folder / "many.fa", queries)
        database = write_fasta(self.folder / "d.fa", [(f"sp|P{name}|X title", letters) for name, letters in queries])
        rows = self.benchmark(
            ["many", "heuristics"],
            *("--many", many, "--small", database, "--large", database, "--baseline", SWSEARCH),
            *("--cudasw", align, "--libmarv", align),
            *("--blastp", shutil.which("blastp"), "--diamond", self.script("diamond", DIAMOND)),
        )
        on_cpu = [("blastp", 1), ("DIAMOND", 0), ("DIAMOND --ultra-sensitive", 1)]
        self.assertEqual(
            [(row["other"]["name"], row["other"].get("found_share")) for row in rows],
            [("CUDASW++4.0", None), ("libmarv Gapless", 0)] * 3 + on_cpu * 2,
        )
        for row in rows:
            self.assertEqual(row["other"]["heuristic"], "agreement" not in row["other"])
            self.assertEqual(row["ours"]["baseline"]["cells"], row["ours"]["cells"])
        table = (self.folder / "results.md").read_text()
        self.assertEqual(table.count("(heuristic)"), 9)
        self.assertIn("Baseline's seconds", table)

    def test_measures_without_matplotlib(self):
        with mock.patch.dict(sys.modules, matplotlib=None):
            importlib.reload(report)
            self.benchmark(["classic"])
        self.assertEqual([path.name for path in sorted(self.folder.iterdir())], ["results.json", "results.md"])

    def test_races_iterated_peers_on_all_queries_or_a_sample(self):
        few = write_fasta(self.folder / "few.fa", Generator(1).queries([80, 120]))
        options = ["--few", few, "--large", few, "--jackhmmer", self.script("jackhmmer", JACKHMMER)]
        rows = self.benchmark(["iterations"], *options, "--psiblast", shutil.which("psiblast"))
        self.assertEqual(
            [(row["other"]["name"], row["other"]["found_share"]) for row in rows], [("psiblast", 1), ("jackhmmer", 1)]
        )
        [peer] = (row["other"] for row in self.benchmark(["iterations"], *options, "--iterated-sample", 1))
        self.assertEqual((peer["name"], peer["found_share"]), ("jackhmmer, scaled from a sample", None))
        self.assertAlmostEqual(peer["process_seconds"], peer["processor_seconds"] / CORES * 200 / 80)

    def test_counts_only_the_last_round_of_each_query(self):
        rounds = {
            "drifts": [[("lost", 1e-9), ("kept", 1e-9)], [("lost", 1e-5)], [("kept", 0.5), ("kept", 2), ("new", 1)]],
            "empties": [[("lost", 1e-9)], []],
            "converges": [[("kept", 1e-3)], [("kept", 1e-2)]],
            "alone": [[("kept", 3)]],
        }
        table = self.folder / "hits"
        with table.open("w") as out:
            for query, found in rounds.items():
                for number, hits in enumerate(found, 1):
                    out.write(f"# PSIBLAST 2.12.0+\n# Iteration: {number}\n# Query: {query}\ta title\n")
                    out.writelines(standard_row(query, *hit) for hit in hits)
                out.write("\nSearch has CONVERGED!\n" * (query == "converges"))
        self.assertEqual(
            read_last_rounds(table),
            {("drifts", "kept"): 0.5, ("drifts", "new"): 1, ("converges", "kept"): 1e-2, ("alone", "kept"): 3},
        )

    def test_reads_hmmers_evalues_of_full_sequences(self):
        table = self.folder / "hits"
        table.write_text("# target name\ntarget  -  query  -  0.021  13.6  0.0  0.035  12.9  0.0  a title\n# [ok]\n")
        self.assertEqual(read_hmmer(table), {("query", "target"): 0.021})

    def test_stops_if_the_baseline_writes_other_bytes(self):
        baseline = self.script("baseline", f'"{SWSEARCH}" "$@" && echo >>"$6"')
        with self.assertRaisesRegex(SystemExit, "baseline's output differs"):
            self.benchmark(["gzip"], "--baseline", baseline)

    def test_counts_only_significant_hits_against_a_heuristic(self):
        table = self.folder / "hits"
        hits = (("a", 1e-9), ("b", 0.001), ("c", 0.002))
        table.write_text("".join(standard_row("q", name, evalue) for name, evalue in hits))
        self.assertEqual(compare_hits(table, {("q", "a"), ("q", "c")}), {"significant_hits": 2, "found_share": 0.5})

    def test_compresses_blocks_into_one_gzip_member(self):
        plain = write_fasta(self.folder / "plain.fa", Generator(1).queries([5000]))
        packed = write_gzip(self.folder / "packed.gz", plain, block_bytes=1000).read_bytes()
        self.assertEqual(gzip.decompress(packed), plain.read_bytes())
        self.assertEqual(zlib.decompressobj(31).decompress(packed), plain.read_bytes())

    def test_generates_reads_of_both_strands_with_substitutions(self):
        reads = [bases for _, bases in Generator(1).reads(["A" * 300], 150, 1000)]
        self.assertAlmostEqual(sum(read.count("A") > 75 for read in reads), 500, delta=60)
        self.assertAlmostEqual(sum(150 - max(map(read.count, "AT")) for read in reads), 1500, delta=30)

    def test_plants_copies_on_both_strands(self):
        gene = Generator(1).dna(1500)
        bases = Generator(2).planted(gene, 20, 2000)
        self.assertEqual(len(bases), 40_000)
        files = [write_fasta(self.folder / "q.fa", [("gene", gene)]), self.folder / "d.fa"]
        write_fasta(files[1], [(f"at{at}", bases[at : at + 2000]) for at in range(0, len(bases), 2000)])
        ours = Swsearch(SWSEARCH, self.folder)
        ours.search(*files, "--devices", "cpu", "--min-score", "2700", "--outfmt", "6 sstrand")
        strands = ours.result.read_text().split()
        self.assertEqual((len(strands), set(strands)), (20, {"plus", "minus"}))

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

    def test_ranks_true_and_false_pairs_by_scop(self):
        folds = {"q": "c.2.1.1", "kin": "c.2.1.2", "tied": "c.2.1.3", "fold": "c.2.2.1", "rossmann": "c.30.1.1"}
        folds |= {"blades": "b.66.1.1", "propeller": "b.70.1.1"}
        labels = read_labels(write_fasta(self.folder / "d.fa", [(" ".join(label), "W") for label in folds.items()]))
        evalues = {("q", name): 1e-9 for name in ("q", "kin", "fold", "rossmann")}
        evalues |= {("q", "tied"): 0.1, ("q", "blades"): 0.1, ("blades", "propeller"): 1e-9, ("blades", "q"): 2}
        ranking = rank(evalues, ["q", "blades"], labels)
        self.assertEqual((ranking.true, ranking.false, ranking.clean_share), ([1e-9, 0.1], [0.1, 2], 0.5))
        self.assertEqual([ranking.true_pairs(rate) for rate in (0.4, 0.5, 1)], [1, 2, 2])
        self.assertEqual([ranking.ends_before(rate) for rate in (0.5, 1)], [False, True])
        self.assertEqual([ranking.false_rate(evalue) for evalue in (0.01, 0.1, 2)], [0, 0.5, 1])

    def test_refuses_domains_without_labels(self):
        with self.assertRaisesRegex(SystemExit, "'>d1 a protein' is not labelled"):
            read_labels(write_fasta(self.folder / "d.fa", [("d1 a protein", "W")]))

    def test_measures_quality_on_either_half_from_the_same_tables(self):
        source = Generator(3)
        families = [source.protein(200) for _ in range(2)]
        domains = [(f"d{i} a.{i // 10}.1.1", families[i // 10] + source.protein(10)) for i in range(14)]
        # The database holds the first query backwards, which its decoy finds.
        queries = source.queries([200, 200])
        files = {"scop": domains, "queries": queries, "database": [*queries, ("mirror", queries[0][1][::-1])]}
        options = [f"--{name}={write_fasta(self.folder / name, records)}" for name, records in files.items()]
        silent = self.script("ssearch36", f'echo >>"{self.folder}/calls"')
        options += ["--rounds=1", f"--blastp={shutil.which('blastp')}", f"--ssearch={silent}"]

        for half, true, decoys in (("odd", "9", "1"), ("even", "3", "0")):
            rows = self.judge(*options, f"--half={half}")["One round"]
            found = {program: (cells[0].rstrip("+"), *cells[-2:]) for program, cells in rows.items()}
            searchers = dict.fromkeys(
                ("swsearch --plain", "swsearch", "swsearch --sensitive", "blastp"), (true, decoys, "100.00%")
            )
            self.assertEqual(found, searchers | {"SSEARCH": ("0", "0", "0.00%")})
        self.assertEqual((self.folder / "calls").read_text(), "\n" * 3)
        self.assertTrue((self.folder / "quality.png").read_bytes().startswith(b"\x89PNG"))

    def test_measures_three_rounds_on_the_queries_at_an_offset(self):
        source = Generator(3)
        families = [source.protein(100) for _ in range(2)]
        domains = [(f"d{i} a.{i // 4}.1.1", families[i // 4] + source.protein(10)) for i in range(6)]
        # The first query's decoy finds two targets.
        queries = source.queries([100, 100])
        files = {"scop": domains, "queries": queries, "database": [(name, queries[0][1][::-1]) for name in "ab"]}
        options = [f"--{name}={write_fasta(self.folder / name, records)}" for name, records in files.items()]
        options += [f"--psiblast={shutil.which('psiblast')}", f"--jackhmmer={self.script('jackhmmer', JACKHMMER)}"]

        tables = self.judge(*options, "--offsets=5", "--decoys-for", "iterated", "default")
        self.assertEqual(tables["One round"]["swsearch"][-1], "2")
        self.assertEqual(
            {program: (cells[0].rstrip("+"), cells[-1]) for program, cells in tables["Three rounds"].items()},
            {
                "swsearch --iterations 3": ("1", "50.0%"),
                "psiblast": ("1", ""),
                "jackhmmer": ("0", ""),
                "swsearch": ("1", "50.0%"),
            },
        )
        with self.assertRaises(SystemExit):
            self.judge(*options, f"--offsets={COMPARISONS[1].spacing}")


if __name__ == "__main__":
    unittest.main()
