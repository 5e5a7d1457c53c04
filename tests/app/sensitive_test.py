"""--sensitive, the E-values of profiles, and families as they come. The argument is the swsearch binary."""

import gzip
import unittest

from Bio import SeqIO
from command_case import DATA, CommandCase

OURS = "$SWSEARCH --quiet"
EXAMPLE = "-q $DATA/queries.fa -d $DATA/proteins.fa.gz"


def example_proteins():
    with gzip.open(DATA / "proteins.fa.gz", "rt") as file:
        return [str(record.seq) for record in SeqIO.parse(file, "fasta")]


class Sensitive(CommandCase):
    def test_close_relatives_stay_and_every_instruction_set_agrees(self):
        pairs = f"{OURS} {EXAMPLE} --max-hsps 1 --outfmt 6 qseqid sseqid"
        close = self.rows(f"{pairs} -e 1e-10")
        found = self.rows(f"{pairs} -e 1e-5 --sensitive")
        self.assertGreater(len(close), 15)
        self.assertEqual([pair for pair in close if pair not in found], [])
        search = f"{OURS} {EXAMPLE} --sensitive --outfmt 6 std score"
        self.assertNotEqual(self.rows(search), self.rows(search.replace("--sensitive", "")))
        oldest = "--simd sse4" if "neon" not in self.shell("$SWSEARCH devices").stdout else ""
        self.assertEqual(self.rows(search), self.rows(f"{search} -t 1 --chunk-size 70 {oldest}"))

    def test_unrelated_proteins_are_about_as_significant_as_evalues_promise(self):
        queries = [protein[:250] for protein in example_proteins()[::8]]
        self.write("reversed", **{f"r{n}": protein[::-1] for n, protein in enumerate(queries)})
        for options in ("--sensitive", "--iterations 2", "--iterations 2 --no-sensitive"):
            hits = self.rows(f"{OURS} -q reversed -d $DATA/proteins.fa.gz {options} -e 1 --outfmt 6 evalue")
            self.assertTrue(len(queries) / 20 < len(hits) < 2 * len(queries), (options, len(hits)))
            self.assertGreater(min(float(evalue) for (evalue,) in hits), 1e-4)

    def test_an_evalue_depends_on_no_other_target(self):
        proteins = example_proteins()[:40]
        self.write("query", query=proteins[0])
        self.write("one", target=proteins[0][20:90])
        self.write("many", target=proteins[0][20:90], **{f"p{n}": p for n, p in enumerate(proteins[1:])})
        search = f"{OURS} -q query --sensitive --dbsize 1000000 -e 1e-5 --outfmt 6 sseqid evalue bitscore -d"
        self.assertIn(self.rows(f"{search} one")[0], self.rows(f"{search} many"))

    def test_rounds_use_the_model_unless_a_matrix_is_asked_for(self):
        search = f"{OURS} {EXAMPLE} --iterations 2"
        self.assertEqual(self.rows(search), self.rows(f"{search} --sensitive"))
        self.assertEqual(self.rows(f"{search} --matrix BLOSUM62"), self.rows(f"{search} --no-sensitive"))
        self.assertNotEqual(self.rows(search), self.rows(f"{search} --no-sensitive"))

    def test_it_searches_translated_dna_and_refuses_dna_queries(self):
        protein = "MKWCHYPMFQEKNDWYHCMKQEFNDYWHKCMEQ"
        codons = dict(
            zip(
                "MKWCHYPFQEND",
                ["ATG", "AAA", "TGG", "TGT", "CAT", "TAT", "CCT", "TTT", "CAA", "GAA", "AAT", "GAT"],
                strict=True,
            )
        )
        self.write("protein", protein=protein)
        self.write("genome", genome=self.dna(100) + "".join(codons[acid] for acid in protein) + self.dna(100))
        hits = self.rows(f"{OURS} -q protein -d genome --sensitive -e 1e-5 --outfmt 6 sframe pident")
        self.assertEqual(hits, [["2", "100.000"]])
        refusal = self.shell(f"{OURS} -q genome -d protein --sensitive")
        self.assertEqual(refusal.returncode, 2)
        self.assertIn("--sensitive is for protein queries", refusal.stderr)


class Families(CommandCase):
    def profile_of(self, *lines):
        (self.folder / "family.sto").write_text("\n".join(["# STOCKHOLM 1.0", *lines, "//\n"]))
        self.write("target", target="WWWW")
        return self.rows(f"{OURS} --profile family.sto -d target --mode blastp --outfmt a3m -e 1e-9")[1][0]

    def test_a_stockholm_profile_has_the_familys_columns(self):
        rows = ["a ...DEFGwwHIK", "b ACMDEFG..HIR", "c ACMDEYG..HLR", "d SCMDE-G..H-R", "e .C.........."]
        self.assertEqual(self.profile_of(*rows), "ACMDEFGHIK")
        self.assertEqual(self.profile_of(*rows, "#=GC RF .xxxxxxx.xx."), "CMDEFGWHI")

    def test_a3m_has_no_row_twice(self):
        protein = example_proteins()[0][:120]
        other = protein[:60] + "W" + protein[61:]
        self.write("query", query=protein)
        self.write("targets", same=protein, other=other, again="GGGG" + other, part=protein[:90])
        lines = [line for (line,) in self.rows(f"{OURS} -q query -d targets -e 1e-9 --outfmt a3m")]
        self.assertEqual(lines, [">query", protein, ">other", other, ">part", protein[:90] + "-" * 30])


if __name__ == "__main__":
    unittest.main()
