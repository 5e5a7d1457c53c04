"""Files as other programs write and read them. The argument is the swsearch binary."""

import gzip
import io
import unittest
import warnings

from Bio import bgzf
from command_case import CommandCase

SEARCH = "$SWSEARCH --quiet -e 1e-9"


class Files(CommandCase):
    def setUp(self):
        super().setUp()
        self.gene = self.dna(120)
        self.protein, self.other = ("".join(self.random.choices("ACDEFGHIKLMNPQRSTVWY", k=60)) for _ in range(2))
        self.write("gene", gene=self.gene)
        self.write("proteins", one=self.protein, two=self.other)

    def save(self, text):
        (self.folder / "given").write_text(text)

    def refusal(self, options):
        done = self.shell(f"{SEARCH} {options}")
        self.assertNotEqual(done.returncode, 0)
        return done.stderr

    def profile_hits(self, text):
        self.save(text)
        return self.rows(f"{SEARCH} --profile given -d proteins --outfmt '6 qlen sseqid'")

    def test_bgzip_that_is_cut_between_two_blocks_is_refused(self):
        with bgzf.BgzfWriter(self.folder / "whole.gz") as out:
            out.write(f">a\n{self.gene}\n")
        whole = (self.folder / "whole.gz").read_bytes()
        (self.folder / "cut.gz").write_bytes(whole[:-28])
        (self.folder / "joined.gz").write_bytes(whole + gzip.compress(f">b\n{self.gene}\n".encode()))
        self.assertIn("cut.gz: the bgzip data is cut short", self.refusal("-q gene -d cut.gz"))
        self.assertEqual(len(self.rows(f"{SEARCH} -q gene -d whole.gz joined.gz")), 3)

    def test_a_submission_to_ena_has_its_entrys_name(self):
        self.save(
            f"ID   XXX; XXX; linear; DNA; XXX; XXX; 120 BP.\nAC   XXX;\nAC * _contig1\nSQ\n     {self.gene}\n//\n"
        )
        self.assertEqual(self.rows(f"{SEARCH} -q gene -d given --outfmt '6 sseqid'"), [["contig1"]])

    def test_gff_gives_its_sequences_or_says_that_it_has_none(self):
        features = "##gff-version 3\n" + "c1\tx\tCDS\t1\t9\t.\t+\t0\tproduct=a>b\n\n" * 50
        self.save(f"{features}##FASTA\n>c1\n{self.gene}\n")
        self.assertEqual(self.rows(f"{SEARCH} -q gene -d given --outfmt '6 sseqid'"), [["c1"]])
        self.save(features)
        self.assertIn("given:1: the file is GFF3 or GFF annotation without sequences", self.refusal("-q gene -d given"))

    def test_chains_between_colons_are_to_be_split(self):
        self.save(f">dimer\n{self.protein}:{self.other}\n")
        self.assertRegex(self.refusal("-q given -d proteins"), "given:2: record 'dimer': .* split them")

    def test_the_first_row_of_a2m_keeps_its_lower_case_letters(self):
        text = f">q\n{self.protein[:12].lower()}{self.protein[12:]}\n>r\n{self.protein[12:30]}ww{self.protein[30:]}\n"
        self.assertEqual(self.profile_hits(text), [["60", "one"]])

    def test_colabfolds_heading_starts_another_alignment(self):
        text = "".join(f"#60\t1\n>101\n{letters}\n>hit\n{letters}\n" for letters in (self.protein, self.other))
        self.assertEqual(self.profile_hits(text), [["60", "one"], ["60", "two"]])

    def test_two_rows_of_one_name_in_a_stockholm_block_are_refused(self):
        self.save(f"# STOCKHOLM 1.0\nx {self.protein}\nx {self.protein}\n//\n")
        self.assertRegex(self.refusal("--profile given -d proteins"), "given:3: record 'x': another row")

    def test_clustal_is_read_whoever_wrote_it(self):
        headings = ("CLUSTAL W (1.83) multiple sequence alignment", "CLUSTAL format alignment by MAFFT", "MUSCLE (3.8)")
        for heading in headings:
            parts = (self.protein[:40], self.protein[40:])
            blocks = "".join(f"\na   {part} 40\nb   -{part[1:]}\n     **: .\n" for part in parts)
            self.assertEqual(self.profile_hits(f"{heading}\n\n{blocks}"), [["60", "one"]])

    def test_an_endless_row_of_an_alignment_is_refused(self):
        for letters in ("yes $(printf %0999d 0 | tr 0 A)", "tr '\\0' A </dev/zero"):
            done = self.shell(f"(echo '>endless'; {letters}) | {SEARCH} --profile - -d proteins")
            self.assertIn("longer than the limit of 100000000 residues", done.stderr)

    def test_the_name_of_the_output_chooses_its_format(self):
        for ending in ("sam", "paf", "jsonl", "bam"):
            self.rows(f"{SEARCH} -q gene -d gene -o hits.{ending} && {SEARCH} -q gene -d gene --outfmt {ending} >asked")
            self.assertEqual((self.folder / f"hits.{ending}").read_bytes(), (self.folder / "asked").read_bytes())
        self.rows(f"{SEARCH} -q gene -d gene -o hits.sam.gz && {SEARCH} -q gene -d gene -o table.sam --outfmt 6")
        self.assertRegex(self.shell("zcat hits.sam.gz").stdout, "^@HD")
        self.assertRegex((self.folder / "table.sam").read_text(), "^gene\t")

    def test_no_title_is_a_formula_in_a_spreadsheet(self):
        self.write("given", **{f"{mark}1+1 x": self.gene for mark in "=+-@"})
        found = self.rows(f"{SEARCH} -q gene -d given --outfmt '10 sseqid stitle sframe'")
        self.assertEqual(found, [[f"'{mark}1+1,'{mark}1+1 x,1"] for mark in "=+-@"])

    def test_biopython_parses_a_target_without_a_header(self):
        self.save(f">\n{self.gene}\n")
        with warnings.catch_warnings(action="ignore"):
            from Bio import SearchIO

            for command in (f"{SEARCH} -q gene -d given --outfmt 0", "blastn -query gene -subject given"):
                [result] = SearchIO.parse(io.StringIO(self.shell(command).stdout), "blast-text")
                self.assertEqual([hit.id for hit in result], ["unnamed"])

    def test_a_checkpoint_is_private_and_its_result_is_not(self):
        self.assertEqual(self.shell(f"umask 22; {SEARCH} -q gene -d gene --checkpoint saved >/dev/full").returncode, 1)
        self.assertEqual({path.stat().st_mode & 0o777 for path in (self.folder / "saved").iterdir()}, {0o600})
        self.rows(f"umask 22; {SEARCH} -q gene -d gene --checkpoint saved -o hits")
        self.assertEqual((self.folder / "hits").stat().st_mode & 0o777, 0o644)

    def test_gap_costs_do_not_go_with_a_search_without_gaps(self):
        self.assertIn("--ungapped does not go with", self.refusal("-q gene -d gene --ungapped --gapopen 3"))


if __name__ == "__main__":
    unittest.main()
