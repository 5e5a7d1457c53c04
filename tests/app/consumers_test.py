"""Other programs read swsearch's output, and check its statistics. The argument is the swsearch binary."""

import csv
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
from Bio.Blast import NCBIXML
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
            print join "\\t", $result->query_name, $hit->name, $_->score, $_->range("query"), $_->range("hit"),
                $hit->description for $hit->hsps;
        }
    }
"""
ODD_TITLES = (
    "osteoblast 1.1.1.-~~~gene~~~" + "a long-winded product, " * 9 + "~~~COG1",
    "BLASTP Score = 5 bits (3),  Expect = 1 Length=3",
    '>arrow <a> & "b",\tcafé \\',
    "Query= CPU time: ***** No hits found ***** Sequences producing significant alignments:",
)


def placed(query, target, score, *ends):
    """An alignment as every format can tell it. Biopython drops a ">" that starts a query's ID."""
    ends = list(map(int, ends))
    return query.lstrip(">"), target, int(score), sorted(ends[:2]), sorted(ends[2:])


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
            self.assertEqual([(r.id, hit.id, hsp.evalue) for r in results for hit in r for hsp in hit], expected)

    def biopython(self, kind):
        with warnings.catch_warnings(action="ignore"):
            return list(SearchIO.parse(self.folder / "report", kind))

    def bioperl(self):
        lines = self.output("perl", "-MBio::SearchIO", "-le", BIOPERL, "blast", "report").decode().splitlines()
        return [line.split("\t") for line in lines]

    def json_searches(self):
        reports = json.loads((self.folder / "report").read_bytes())["BlastOutput2"]
        return [each["report"]["results"]["search"] for each in reports]

    def ncbixml(self):
        with (self.folder / "report").open("rb") as report:
            return list(NCBIXML.parse(report))

    def assert_formats_agree(self, *command):
        def write(form):
            self.output(SWSEARCH, *command, "-outfmt", form, "-out", "report")
            return (self.folder / "report").read_text().splitlines()

        def of_biopython(kind):
            hsps = [hsp for result in self.biopython(kind) for hsp in result.hsps]
            return [
                placed(h.query_id, h.hit_id, h.bitscore_raw, h.query_start + 1, h.query_end, h.hit_start + 1, h.hit_end)
                for h in hsps
            ]

        columns = "qseqid sseqid score qstart qend sstart send stitle"
        rows = [line.split("\t") for line in write("6 " + columns)]
        expected = [placed(*row[:7]) for row in rows]
        self.assertEqual(list(csv.reader(write("10 " + columns))), rows)
        write("0")
        self.assertEqual(of_biopython("blast-text"), expected)
        self.assertEqual([placed(*row[:7]) for row in self.bioperl()], expected)
        write("5")
        self.assertEqual(of_biopython("blast-xml"), expected)
        found = [
            placed(
                r.query.split()[0], a.title.split()[1], h.score, h.query_start, h.query_end, h.sbjct_start, h.sbjct_end
            )
            for r in self.ncbixml()
            for a in r.alignments
            for h in a.hsps
        ]
        self.assertEqual(found, expected)
        write("15")
        keys = ("score", "query_from", "query_to", "hit_from", "hit_to")
        found = [
            placed(search["query_title"].split()[0], hit["description"][0]["id"], *map(hsp.get, keys))
            for search in self.json_searches()
            for hit in search["hits"]
            for hsp in hit["hsps"]
        ]
        self.assertEqual(found, expected)
        return expected

    def test_parsers_find_the_same_hits_in_every_format_mode_and_style(self):
        sense = list(CodonTable.standard_dna_table.forward_table)
        genes = ["".join(self.random.choices(sense, k=50)) for _ in range(4)]
        proteins = list(map(translate, genes))
        reads = self.fasta("n", [genes[0] + genes[1], "N" * 9, reverse_complement(genes[2]) + genes[3]])
        peptides = self.fasta("p", [proteins[0] + proteins[1], "XXX", proteins[2] + proteins[3]])
        genome = self.fasta("g", [g[:60] + "AAA" + g[60:] + self.dna(50) + reverse_complement(g) for g in genes])
        proteome = self.fasta("d", [p[:20] + "K" + p[20:] + self.protein(20) + p for p in proteins])
        searches = {
            "blastn": (reads, genome),
            "blastp": (peptides, proteome),
            "blastx": (reads, proteome),
            "tblastn": (peptides, genome),
        }
        for mode, (queries, targets) in searches.items():
            for start in ([mode], ["--mode", mode, "--max-hsps", "all"]):
                with self.subTest(start):
                    hits = self.assert_formats_agree(*start, "-query", queries, "-subject", targets, "-evalue", 1e-6)
                    self.assertEqual(len(hits), 8)

    def test_odd_titles_survive_every_format_and_reports_can_be_concatenated(self):
        (self.folder / "odd").write_text("".join(f">{title}\n{self.protein(50)}\n" for title in ODD_TITLES))
        command = ("blastp", "-query", "odd", "-subject", "odd", "-evalue", 1e-6)
        self.assertEqual(len(self.assert_formats_agree(*command)), len(ODD_TITLES))
        self.assertEqual([search["query_title"] for search in self.json_searches()], list(ODD_TITLES))
        (self.folder / "report").write_bytes(2 * self.output(SWSEARCH, *command))
        self.assertEqual([[row[1], *row[7].split()] for row in self.bioperl()], 2 * [t.split() for t in ODD_TITLES])

    def test_xml_and_json_are_whole_for_any_bytes_and_any_shard(self):
        (self.folder / "q").write_bytes(b">a b\x02\xff\xef\xbf\xbf\nMKWVLE\n>b\nMKWVLE\n")
        titles = {"5": [], "15": []}
        for shard in ("1/3", "2/3", "3/3"):
            self.search("q", "q", "--outfmt", "5", "--shard", shard, "-o", "report")
            titles["5"] += [record.query for record in self.ncbixml()]
            self.search("q", "q", "--outfmt", "15", "--shard", shard, "-o", "report")
            titles["15"] += [search["query_title"] for search in self.json_searches()]
        self.assertEqual(titles, {"5": ["a b\ufffd\ufffd\ufffd", "b"], "15": ["a b\x02\ufffd\uffff", "b"]})

    def test_coverage_of_a_pair_is_blasts(self):
        a, b, c, d = (self.dna(100) for _ in range(4))
        query = self.fasta("q", [a + "N" * 90 + reverse_complement(a[40:] + b[:30]) + "N" * 90 + c + d])
        targets = self.fasta("d", [a + b, c + "N" * 99 + reverse_complement(c[50:] + d[:20])])
        words = ("-query", query, "-subject", targets, "-outfmt", "6 std frames qcovs qcovus length")
        ours, theirs = (self.output(*start, "blastn", *words).splitlines() for start in ([SWSEARCH], []))
        self.assertEqual(len(ours), 4)
        self.assertCountEqual(ours, theirs)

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
            options = ("--mode", "blastx", "--query-gencode", number, "--max-hsps", 1, "--outfmt", "6 qseq")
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
            ours = {tuple(row[:5]): float(row[5]) for row in self.rows(query, database, "--no-composition", *columns)}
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
            hits = self.rows(*search, "-e", 1, "--no-composition", "--outfmt", "6 score")
            self.assertTrue(50 <= len(hits) <= 200, (search, len(hits)))

    def test_a_long_query_against_a_megabase_takes_little_memory(self):
        genome = self.dna(1_000_000)
        inputs = self.fasta("q", [genome[5000:35_000] + genome[35_010:65_010]]), self.fasta("d", [genome])
        ((cigar, start),) = self.rows(*inputs, "--strand", "plus", "-e", 1e-9, "--outfmt", "6 cigar sstart")
        self.assertRegex(cigar + start, r"^\d+M10D\d+M5001$")
        self.assertLess(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, 1_000_000)


if __name__ == "__main__":
    unittest.main()
