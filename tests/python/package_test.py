"""The Python package, beside the program. The argument is the swsearch binary; the package must be importable."""

import contextlib
import gzip
import io
import os
import pickle
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
import unittest
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import nbclient
import nbformat
import numpy
import pandas
import swsearch
from Bio import Align, SeqIO
from Bio.Align import substitution_matrices

SWSEARCH = Path(sys.argv.pop()).absolute()
ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "data"
QUERIES, PROTEINS = DATA / "queries.fa", DATA / "proteins.fa.gz"
GENES, REFERENCE = DATA / "16S_queries.fa", DATA / "16S_reference.fa.gz"
RECORDS = list(SeqIO.parse(QUERIES, "fasta"))
COLUMNS = [name for name in swsearch.Hit._fields if not name.endswith("_index")]
FORMS = {"pident": ".3f", "ppos": ".2f", "evalue": ".2e", "bitscore": ".1f"}


def program(*words):
    return subprocess.run((SWSEARCH, "--quiet", *map(str, words)), capture_output=True, check=True).stdout


def table(hits):
    return "".join("\t".join(f"{getattr(hit, x):{FORMS.get(x, '')}}" for x in COLUMNS) + "\n" for hit in hits).encode()


def interrupt_in(seconds):
    threading.Timer(seconds, os.kill, (os.getpid(), signal.SIGINT)).start()


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))


class Searches(Case):
    def test_every_mode_and_option_gives_the_table_of_the_program(self):
        (self.folder / "ids").write_text("tr|G4KN55|G4KN55_RICJY\n")
        for queries, targets, options in (
            (QUERIES, PROTEINS, {}),
            (QUERIES, PROTEINS, {"matrix": "PAM70", "gapopen": 8, "gapextend": 2, "max_hsps": "all", "dbsize": 10**9}),
            (QUERIES, PROTEINS, {"iterations": 3, "inclusion_evalue": 1e-9, "keep_ties": True, "evalue": float("inf")}),
            (QUERIES, PROTEINS, {"seqidlist": self.folder / "ids", "threads": 1}),
            (GENES, REFERENCE, {"task": "megablast", "max_target_seqs": 2}),
            (GENES, QUERIES, {"mode": "blastx", "query_gencode": 11, "composition": True}),
            (QUERIES, GENES, {"strand": "minus", "ungapped": True}),
        ):
            with self.subTest(options):
                words = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
                expected = program("-q", queries, "-d", targets, "--outfmt", "6", *COLUMNS, *words)
                self.assertTrue(expected)
                self.assertEqual(table(swsearch.search(queries, targets, **options)), expected)
                self.assertEqual(table(swsearch.Database(targets, **options).search(queries)), expected)

    def test_every_kind_of_input_gives_one_result(self):
        expected = swsearch.search(QUERIES, PROTEINS)
        with gzip.open(PROTEINS, "rt") as text:
            targets = list(SeqIO.parse(text, "fasta"))
        for queries in (
            str(QUERIES),
            [QUERIES],
            QUERIES.read_text().replace("\n", " \r\n"),
            io.StringIO(QUERIES.read_text()),
            SeqIO.parse(QUERIES, "fasta"),
            {record.description: record.seq for record in RECORDS},
            [(record.description, str(record.seq).lower()) for record in RECORDS],
        ):
            self.assertEqual(swsearch.search(queries, targets), expected)
        first = [hit.score for hit in expected if hit.query_index == 0]
        for query in (RECORDS[0], RECORDS[0].seq, str(RECORDS[0].seq), f"1 {RECORDS[0].seq}\n"):
            self.assertEqual([hit.score for hit in swsearch.search(query, PROTEINS)], first)
        self.assertEqual(pickle.loads(pickle.dumps(expected)), expected)

    def test_a_path_an_open_file_and_its_text_are_read_alike(self):
        def outcome(path, queries, targets, profile):
            with warnings.catch_warnings(record=True) as said:
                warnings.simplefilter("always")
                try:
                    found = swsearch.search(queries, targets, profile=profile, max_target_seqs=2, devices="cpu")
                except ValueError as refusal:
                    found = re.sub(f"{path}|the queries|the targets", "", str(refusal))
            return found, [re.sub(f"{path}|the queries|the targets", "", str(one.message)) for one in said]

        odd = {
            "placeholders": ">t1\nSequence unavailable\n>a\nMKWCHYPMFQEK\n",
            "marks": ">guide\nrCrArGrGrArGrCrGrArUrGrGrArG\n",
            "empty": "",
        }
        for name, text in odd.items():
            (self.folder / name).write_text(text)
        samples = [
            *self.folder.iterdir(),
            *(ROOT / "tests/fuzz/seeds").glob("[as]*/*"),
            *(ROOT / "tests/stored/0.1.0").glob("*.fa"),
            QUERIES,
            REFERENCE,
        ]
        for path, role in ((path, role) for path in samples for role in ("queries", "profile", "targets")):
            with self.subTest(path=path, role=role), path.open() as text, path.open("rb") as binary:
                forms = (path, text, binary, path.read_bytes().decode(errors="surrogateescape"))
                inputs = [(RECORDS[0], form) if role == "targets" else (form, QUERIES) for form in forms]
                first, *others = (outcome(path, *pair, role == "profile") for pair in inputs)
                self.assertEqual(others, [first] * 3)
        self.assertRaisesRegex(ValueError, "is a mark", swsearch.search, odd["marks"].split()[1] * 2, GENES)

    def test_a_blast_databases_name_is_no_sequence(self):
        subprocess.run(("makeblastdb", "-in", QUERIES, "-dbtype", "prot", "-out", self.folder / "VFDB"), check=True)
        with contextlib.chdir(self.folder):
            self.assertEqual(swsearch.search(RECORDS[0], "VFDB")[0].sseqid, RECORDS[0].id)

    def test_one_pair_is_one_query_and_two_sequences_are_two(self):
        first, second = (str(record.seq) for record in RECORDS[:2])
        self.assertEqual([query.id for query in swsearch.search(("EFP", first), QUERIES).queries], ["EFP"])
        self.assertEqual(len(swsearch.search((first, second), QUERIES).queries), 2)
        self.assertRaises(FileNotFoundError, swsearch.search, ("a.fa", "b.fa"), QUERIES)

    def test_biopythons_alignments_and_matrices_are_taken_and_a_dataframe_is_explained(self):
        alignment = Align.PairwiseAligner().align(RECORDS[0].seq, RECORDS[0].seq[:50] + RECORDS[0].seq[60:])[0]
        expected = swsearch.search({"row_1": alignment[0], "row_2": alignment[1]}, PROTEINS, profile=True)
        self.assertEqual(swsearch.search(alignment, PROTEINS, profile=True), expected)
        scores = [swsearch.scores(QUERIES, QUERIES, matrix=x) for x in (substitution_matrices.load("BLOSUM62"), None)]
        numpy.testing.assert_array_equal(*scores)
        self.assertRaisesRegex(TypeError, "one column", swsearch.search, pandas.DataFrame({"s": ["MKV"]}), QUERIES)

    def test_files_are_the_programs_and_come_back_as_profiles(self):
        proteins, a3m = swsearch.Database(PROTEINS), self.folder / "all.a3m"
        swsearch.write(QUERIES, proteins, a3m, "a3m", iterations=2)
        self.assertEqual(a3m.read_bytes(), program("-q", QUERIES, "-d", PROTEINS, "--outfmt", "a3m", "--iterations", 2))
        expected = program("--profile", a3m, "-d", PROTEINS, "--outfmt", "6", *COLUMNS)
        self.assertEqual(table(proteins.search(a3m, profile=True)), expected)
        swsearch.write(RECORDS[0], proteins, a3m, "a3m")
        rows = SeqIO.parse(a3m, "fasta")
        self.assertEqual(proteins.search(rows, profile=True), proteins.search(a3m, profile=True))
        with self.assertRaises(ValueError):
            swsearch.write(a3m, proteins, a3m, profile=True)

    def test_a_folder_gets_the_programs_alignment_for_each_query(self):
        ours, theirs = self.folder / "ours", self.folder / "theirs"
        swsearch.write(QUERIES, PROTEINS, f"{ours}/", "a3m")
        program("-q", QUERIES, "-d", PROTEINS, "--outfmt", "a3m", "-o", f"{theirs}/")
        files = [{path.name: path.read_bytes() for path in folder.iterdir()} for folder in (ours, theirs)]
        self.assertEqual(files[0], files[1])
        self.assertEqual(len(files[0]), len(RECORDS))
        swsearch.write({"a/b": "MKWCHYPMFQEK"}, PROTEINS, ours, "a3m")
        self.assertTrue((ours / "a%2Fb.a3m").read_text().startswith(">a/b\nMKWCHYPMFQEK\n"))
        with self.assertRaisesRegex(ValueError, "each needs its own file"):
            swsearch.write([RECORDS[0]] * 2, PROTEINS, ours, "a3m")
        with self.assertRaises(ValueError):
            swsearch.write(ours / "a%2Fb.a3m", PROTEINS, ours, "a3m")

    def test_scores_are_the_programs_and_keep_the_places_of_empty_sequences(self):
        expected = numpy.load(io.BytesIO(program("-q", QUERIES, "-d", PROTEINS, "--outfmt", "npy")))
        for targets in (PROTEINS, swsearch.Database(PROTEINS, chunk_size=7)):
            numpy.testing.assert_array_equal(swsearch.scores(QUERIES, targets), expected, strict=True)
        self.assertEqual(swsearch.scores(["", "WW"], ["W", "", "WW", ""]).tolist(), [[0, 11], [0, 0], [0, 22], [0, 0]])
        self.assertEqual(swsearch.scores([], ["W"]).shape, (1, 0))

    def test_a_table_has_format_6s_columns_even_without_hits(self):
        result = swsearch.search(QUERIES, PROTEINS)
        names = "qseqid sseqid pident length mismatch gapopen qstart qend sstart send evalue bitscore"
        self.assertEqual(" ".join(result.to_pandas().columns), names)
        self.assertEqual(result.to_pandas("std score").score.tolist(), [hit.score for hit in result])
        self.assertTrue(result[:0].to_pandas().dtypes.equals(result.to_pandas().dtypes))

    def test_names_stay_text_in_a_notebook(self):
        name = '<script>"&'
        page = ElementTree.fromstring(swsearch.search({name: RECORDS[0]}, {name: RECORDS[0][:50]})._repr_html_())
        self.assertEqual((page.find(".//h2").text, page.find(".//summary").text), (name, name))
        self.assertEqual(page.find(".//svg/rect/title").text, f"{name}: 1–50")

    def test_the_notebook_runs(self):
        folder = ROOT / "examples/notebook"
        notebook = nbformat.read(folder / "tour.ipynb", as_version=4)
        nbclient.NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
        self.assertIn("<svg", notebook.cells[3].outputs[0].data["text/html"])

    def test_the_benchmark_runs(self):
        words = ["--scale", "0.002", "--devices", "cpu", "--calls", "2", "--growth-calls", "10"]
        out = subprocess.run((sys.executable, ROOT / "bench/resident.py", *words), capture_output=True, check=True)
        self.assertRegex(out.stdout.decode(), r"(?s)Milliseconds.*After 10 calls the process has \d+ MB")


class Trouble(Case):
    def test_bad_input_raises_what_python_users_expect(self):
        bad = self.folder / "bad.fa"
        bad.write_bytes(b">a\xff\nMKV\n>b\xff\nMK?\n")
        for queries, targets, options, kind, cause in (
            ("missing.fa", PROTEINS, {}, FileNotFoundError, "missing.fa"),
            (QUERIES, "swissprot", {}, FileNotFoundError, "swissprot"),
            (QUERIES, bad, {}, ValueError, "bad.fa:4"),
            ({"mine": "MK?"}, PROTEINS, {}, ValueError, "record 'mine'"),
            ([1], PROTEINS, {}, TypeError, "not int"),
            (None, PROTEINS, {}, TypeError, "not NoneType"),
            (QUERIES, PROTEINS, {"top": 1}, TypeError, "no option 'top'"),
            (QUERIES, PROTEINS, {"max_target_seqs": 0}, ValueError, "^max_target_seqs: '0'"),
            (QUERIES, PROTEINS, {"devices": 99}, RuntimeError, "GPU 99"),
            (QUERIES, swsearch.Database(["MKV"]), {"threads": 1}, TypeError, "when the Database is made"),
        ):
            with self.subTest(cause), self.assertRaisesRegex(kind, cause):
                swsearch.search(queries, targets, **options)
        with swsearch.Database(["MKV"]) as closed:
            self.assertEqual(closed.headers, ["Subject_1"])
        self.assertRaisesRegex(ValueError, "closed", closed.search, "MKV")

    def test_warnings_point_at_the_caller(self):
        (self.folder / "d.fa").write_text(">empty\n>a\nMKV\n")
        with self.assertWarnsRegex(swsearch.SearchWarning, "empty") as caught:
            swsearch.Database(self.folder / "d.fa")
        self.assertEqual(caught.filename, __file__)

    def test_threads_search_one_database_at_once(self):
        proteins = swsearch.Database(PROTEINS, chunk_size=20)

        def search(number):
            return proteins.search(RECORDS[number % 5], matrix=("PAM30", "BLOSUM45")[number % 2])

        with ThreadPoolExecutor(3) as pool:
            self.assertEqual(list(pool.map(search, range(30))), list(map(search, range(10))) * 3)

    def test_ctrl_c_stops_a_search_that_shows_a_bar_and_the_database_goes_on(self):
        proteins = swsearch.Database(PROTEINS, devices="cpu", threads=1)
        expected = proteins.search(QUERIES)
        interrupt_in(2)
        with self.assertRaises(KeyboardInterrupt), contextlib.redirect_stderr(io.StringIO()) as shown:
            proteins.search([str(RECORDS[0].seq) * 50] * 2000, progress=True, iterations=2)
        self.assertIn("%|", shown.getvalue())
        self.assertEqual(proteins.search(QUERIES), expected)
        before = time.process_time()
        time.sleep(0.5)
        self.assertLess(time.process_time() - before, 0.4, "the search goes on")

    def test_a_packed_database_that_is_cut_short_in_use_is_an_error_or_does_no_harm(self):
        packed = self.folder / "d.swdb"
        subprocess.run((SWSEARCH, "makedb", "--quiet", "-i", *[PROTEINS] * 10, "-o", packed), check=True)
        loaded = swsearch.Database(packed)
        expected = loaded.search(QUERIES)
        with ThreadPoolExecutor() as pool:
            streaming = pool.submit(swsearch.search, RECORDS * 40, packed, devices="cpu", threads=1, iterations=2)
            time.sleep(0.2)
            os.truncate(packed, 100)
            self.assertRaisesRegex(ValueError, "became shorter|cut short", streaming.result)
        self.assertEqual(loaded.search(QUERIES), expected)

    def run_script(self, text, **environment):
        start = f"import swsearch, os, sys, threading\nq = {str(QUERIES)!r}\nd = {str(PROTEINS)!r}\n"
        command = sys.executable, "-c", start + text
        done = subprocess.run(command, capture_output=True, text=True, timeout=100, env=os.environ | environment)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def test_a_forked_process_can_search_and_end(self):
        script = """
d = swsearch.Database(d, devices="cpu")
expected = d.search(q)
if os.fork() == 0:
    sys.exit(d.search(q) != expected)
print(os.wait()[1], d.search(q) == expected)"""
        self.assertEqual(self.run_script(script), "0 True\n")

    def test_a_thread_searches_after_the_main_one_has_returned(self):
        script = "threading.Timer(0.3, lambda: print(len(swsearch.search(q, d).queries))).start()"
        self.assertEqual(self.run_script(script), "5\n")

    def test_openmp_places_the_threads_that_search_and_no_others(self):
        script = """
d = swsearch.Database(d, devices="cpu")
d.search(q)
cores = [len(os.sched_getaffinity(int(thread))) for thread in os.listdir("/proc/self/task")]
print(len(os.sched_getaffinity(0)), cores.count(1))"""
        cores = len(os.sched_getaffinity(0))
        found = self.run_script(script, OMP_PROC_BIND="true", OMP_NUM_THREADS="3", OPENBLAS_NUM_THREADS="1").split()
        self.assertEqual(int(found[0]), cores)
        self.assertTrue(int(found[1]) == 3 or cores == 1, found)

    def test_the_interpreter_ends_while_a_daemon_thread_searches(self):
        self.run_script("threading.Thread(target=swsearch.search, args=([q] * 50, d), daemon=True).start()")

    def test_too_little_memory_is_an_exception(self):
        script = """
import resource
d = swsearch.Database(["MKV" * 20] * 100_000, devices="cpu", threads=2)
d.search("MKV")
resource.setrlimit(resource.RLIMIT_AS, (int(open("/proc/self/statm").read().split()[0]) * 4096 + 2**28,) * 2)
try:
    d.scores(["MKV"] * 100_000)
except MemoryError:
    print(len(d.search("MKV" * 20, max_target_seqs=3)))"""
        self.assertEqual(self.run_script(script), "3\n")

    def test_a_threads_first_exception_may_come_when_no_byte_is_left(self):
        script = """
import concurrent.futures, ctypes, resource, select, time
malloc = ctypes.CDLL(None).malloc
source, sink = os.pipe()
os.write(sink, b">a\\n" + b"MKWCHYPMFQEK\\n" * 1000)
pool = concurrent.futures.ThreadPoolExecutor()
searching = pool.submit(swsearch.search, "MKWCHYPMFQEK", f"/dev/fd/{source}", mode="blastp", devices="cpu")
while select.select([source], [], [], 0)[0]:
    time.sleep(0.01)
time.sleep(1)
limits = resource.getrlimit(resource.RLIMIT_AS)
resource.setrlimit(resource.RLIMIT_AS, (0, limits[1]))
for size in range(1024, 0, -8):
    while malloc(size):
        pass
os.close(sink)
time.sleep(0.5)
resource.setrlimit(resource.RLIMIT_AS, limits)
print(isinstance(searching.exception(), MemoryError | None))"""
        one_heap = "glibc.malloc.tcache_count=0:glibc.malloc.arena_max=1"
        self.assertEqual(self.run_script(script, GLIBC_TUNABLES=one_heap), "True\n")


if __name__ == "__main__":
    unittest.main()
