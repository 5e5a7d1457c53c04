"""Other programs read swsearch's output, and check its statistics. The argument is the swsearch binary."""

import gzip
import io
import json
import random
import resource
import subprocess
import sys
import tempfile
import unittest
import warnings
from pathlib import Path

import numpy
from Bio import SearchIO, SeqIO
from Bio.Data import CodonTable
from Bio.Seq import reverse_complement, translate

SWSEARCH = Path(sys.argv.pop()).absolute()
DATA = Path(__file__).resolve().parents[2] / "data"
EMBOSS = Path("/usr/share/EMBOSS/test")
BACKGROUND = dict(
    zip(
        "ARNDCQEGHILKMFPSTWYV",
        (78, 51, 45, 54, 19, 43, 63, 74, 22, 51, 90, 57, 22, 39, 52, 71, 58, 13, 32, 64),
        strict=True,
    )
)
BIOPERL = """
    $in = Bio::SearchIO->new(-format => $ARGV[0], -file => $ARGV[1]);
    while ($result = $in->next_result) {
        for $hit ($result->hits) {
            print join " ", $result->query_name, $hit->name, $_->score, $_->hsp_length for $hit->hsps;
        }
    }
"""


class Consumers(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.random = random.Random(1)

    def output(self, *words):
        done = subprocess.run(list(map(str, words)), cwd=self.folder, capture_output=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.messages = done.stderr.decode(errors="replace")
        return done.stdout

    def search(self, queries, database, *options):
        return self.output(SWSEARCH, "-q", queries, "-d", database, *options)

    def rows(self, *arguments):
        return [line.split("\t") for line in self.search(*arguments).decode().splitlines()]

    def fasta(self, name, sequences):
        (self.folder / name).write_text("".join(f">{name}{i}\n{letters}\n" for i, letters in enumerate(sequences)))
        return name

    def dna(self, length):
        return "".join(self.random.choices("ACGT", k=length))

    def protein(self, length):
        return "".join(self.random.choices(list(BACKGROUND), list(BACKGROUND.values()), k=length))

    def mutated(self, letters):
        return "".join(
            self.random.choice(("", "A", "N", "R", "CG")) if self.random.random() < 0.05 else x for x in letters
        )

    def reads(self):
        """Clipped, gapped and ambiguous, on both strands, and one that maps nowhere."""
        genome = self.mutated(self.dna(3000))
        reads = [self.dna(9) + self.mutated(genome[at : at + 150]) + self.dna(20) for at in range(0, 2800, 50)]
        reads = [reverse_complement(read) if i % 2 else read for i, read in enumerate(reads)]
        return self.fasta("read", [*reads, "NNNN"]), self.fasta(
            "chr", [genome, reverse_complement(self.mutated(genome))]
        )

    def test_samtools_reads_sam_and_agrees_with_nm(self):
        reads, genome = self.reads()
        self.search(reads, genome, "--outfmt", "sam", "-o", "hits.sam")
        ours = [line.split("\t") for line in self.output("samtools", "view", "hits.sam").decode().splitlines()]
        self.assertEqual({row[1] for row in ours}, {"0", "16", "256", "272", "4"})
        lines = self.output("samtools", "calmd", "hits.sam", genome).decode().splitlines()
        self.assertEqual(self.messages, "", "calmd reports each NM that differs")
        self.assertEqual(sum("MD:Z:" in line for line in lines), len(ours) - 1)

        for sam, paf in zip(ours[:-1], self.rows(reads, genome, "--outfmt", "paf"), strict=True):
            self.assertEqual((sam[0], sam[2], int(sam[3]) - 1, sam[12]), (paf[0], paf[5], int(paf[7]), paf[12]))
            self.assertEqual(paf[4], "-" if int(sam[1]) & 16 else "+")
            self.assertIn(paf[-1].removeprefix("cg:Z:"), sam[5])

    def test_biopython_reads_formats_6_and_7(self):
        inputs = self.reads()
        expected = [(row[0], row[1], float(row[10])) for row in self.rows(*inputs)]
        for kind, queries in (("6", 56), ("7", 57)):
            text = io.StringIO(self.search(*inputs, "--outfmt", kind).decode())
            results = list(SearchIO.parse(text, "blast-tab", comments=kind == "7"))
            self.assertEqual(len(results), queries)
            self.assertEqual([(r.id, hit.id, hit[0].evalue) for r in results for hit in r], expected)

    def test_biopython_and_bioperl_read_format_0(self):
        reads, genome = self.reads()
        peptides = self.fasta("p", [translate(str(read.seq).ljust(150, "N")[:150]) for read in SeqIO.parse(self.folder / reads, "fasta")])
        for inputs in ((reads, genome), (peptides, peptides), (reads, peptides), (peptides, genome)):
            options = (*inputs, "--max-hsps", "all", "-e", 0.1, "--outfmt")
            expected = self.rows(*options, "6 qseqid sseqid score length")
            self.assertGreater(len(expected), 20)
            self.search(*options, "0", "-o", "report")
            with warnings.catch_warnings(action="ignore"):
                results = list(SearchIO.parse(self.folder / "report", "blast-text"))
            found = [[r.id, h.hit_id, f"{h.bitscore_raw:.0f}", str(h.aln_span)] for r in results for h in r.hsps]
            self.assertEqual(found, expected)
            lines = self.output("perl", "-MBio::SearchIO", "-le", BIOPERL, "blast", "report").decode().splitlines()
            self.assertEqual(list(map(str.split, lines)), expected)

    def test_numpy_reads_npy_from_a_file_a_pipe_and_gzip(self):
        inputs = (DATA / "queries.fa", DATA / "proteins.fa.gz", "--chunk-size", 100, "--outfmt")
        expected = numpy.array([int(row[2]) for row in self.rows(*inputs, "scores")], "int32").reshape(495, 5)
        for name in ("m.npy", "m.npy.gz"):
            self.search(*inputs, "npy", "-o", name)
        unpacked = gzip.decompress((self.folder / "m.npy.gz").read_bytes())
        for source in (self.folder / "m.npy", io.BytesIO(self.search(*inputs, "npy")), io.BytesIO(unpacked)):
            numpy.testing.assert_array_equal(numpy.load(source), expected, strict=True)

    def test_json_keeps_any_header_as_text(self):
        (self.folder / "q").write_bytes('>007 "café"\t\\'.encode() + b"\xff\nMKWVLE\n")
        hit = json.loads(self.search("q", "q", "--outfmt", "jsonl"))
        self.assertEqual((hit["qseqid"], hit["stitle"], hit["cigar"]), ("007", '007 "café"\t\\\ufffd', "6M"))

    def test_genbank_and_embl_give_the_hits_of_their_fasta(self):
        files = [(p, "genbank") for p in EMBOSS.glob("genbank/*.seq")] + [
            (p, "embl") for p in EMBOSS.glob("embl/*.dat")
        ]
        self.assertGreater(len(files), 20)
        query = self.fasta("q", [self.dna(60)])
        for path, kind in files:
            if path.name == "condiv.dat":  # a record that only refers to others
                continue
            SeqIO.convert(path, kind, self.folder / "converted", "fasta")
            options = ("-e", "inf", "--outfmt", "6 std slen")
            self.assertEqual(self.rows(query, path, *options), self.rows(query, "converted", *options), path)

    def test_every_genetic_code_translates_as_biopythons(self):
        for number, table in CodonTable.unambiguous_dna_by_id.items():
            gene, protein = ("".join(part) for part in zip(*table.forward_table.items(), strict=True))
            options = ("--mode", "blastx", "--query-gencode", number, "--outfmt", "6 qseq")
            self.assertEqual(self.rows(self.fasta("q", [gene]), self.fasta("d", [protein]), *options), [[protein]])

    def test_evalues_are_near_blasts_in_every_nucleotide_mode(self):
        codons = {acid: codon for codon, acid in CodonTable.standard_dna_table.forward_table.items()}
        proteins = [self.protein(self.random.randint(60, 400)) for _ in range(30)]
        lengths = [int(15 * 1.35**i) for i in range(30)]
        genes = [
            self.dna(n) + "".join(codons[a] for a in p[10:50]) + self.dna(15)
            for n, p in zip(lengths, proteins, strict=True)
        ]
        inputs = {
            "p": self.fasta("p", proteins),
            "n": self.fasta("n", genes),
            "r": self.fasta("r", [g[-100:] for g in genes]),
        }
        for mode, query, database, factor in (
            ("blastx", "n", "p", 1.02),
            ("tblastn", "p", "n", 1.02),
            ("blastn", "r", "n", 1.01),
        ):
            self.output("makeblastdb", "-in", database, "-dbtype", "prot" if database == "p" else "nucl")
            plain = ("-task", "blastn", "-dust", "no") if mode == "blastn" else ("-seg", "no", "-comp_based_stats", "0")
            columns = ("-evalue", "1e-6", "-outfmt", "6 qseqid sseqid score qframe sframe evalue")
            plain += ("-sum_stats", "false")
            theirs = self.output(mode, "-query", inputs[query], "-db", database, *plain, *columns).decode().splitlines()
            ours = {tuple(row[:5]): float(row[5]) for row in self.rows(query, database, *columns)}
            ratios = [ours[tuple(r[:5])] / float(r[5]) for r in map(str.split, theirs) if tuple(r[:5]) in ours]
            self.assertGreater(len(ratios), 25, mode)
            self.assertTrue(1 / factor < min(ratios) and max(ratios) < factor, (mode, min(ratios), max(ratios)))

    def test_random_queries_have_about_one_hit_at_evalue_1(self):
        queries = (
            self.fasta("qp", [self.protein(150) for _ in range(100)]),
            self.fasta("qn", [self.dna(450) for _ in range(100)]),
        )
        targets = (
            self.fasta("dp", [self.protein(300) for _ in range(200)]),
            self.fasta("dn", [self.dna(900) for _ in range(200)]),
        )
        searches = [(query, database) for query in queries for database in targets]
        for search in [*searches, ("qp", "dp", "--gapopen", 14), ("qn", "dn", "--penalty", -1000)]:
            hits = self.rows(*search, "-e", 1, "--outfmt", "6 score")
            self.assertTrue(50 <= len(hits) <= 200, (search, len(hits)))

    def test_a_long_query_against_a_megabase_takes_little_memory(self):
        genome = self.dna(1_000_000)
        inputs = self.fasta("q", [genome[5000:35_000] + genome[35_010:65_010]]), self.fasta("d", [genome])
        ((cigar, start),) = self.rows(*inputs, "--strand", "plus", "--outfmt", "6 cigar sstart")
        self.assertRegex(cigar + start, r"^\d+M10D\d+M5001$")
        self.assertLess(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, 1_000_000)


if __name__ == "__main__":
    unittest.main()
