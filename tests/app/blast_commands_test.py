"""The commands with BLAST+'s names, beside BLAST+ and in a pipeline. The argument is the swsearch binary."""

import gzip
import os
import subprocess
import unittest

from Bio import SeqIO
from Bio.Seq import reverse_complement
from command_case import DATA, LINKS, CommandCase


class Commands(CommandCase):
    def test_pipelines_can_parse_the_version_and_it_names_swsearch(self):
        for command in ("blastx -version", "$SWSEARCH blastx -version"):
            self.assertRegex(self.shell(command).stdout, r"^blastx: 2\.17\.0\+\n Package: blast 2\.17\.0, .*swsearch")
        self.assertRegex(self.shell("blastp -h").stdout, r"DESCRIPTION\n.* 2\.17\.0\+\n")

    def test_every_task_scores_and_prints_as_blast_does(self):
        gene = self.dna(300)
        self.write("q", q=gene)
        self.write("d", gap=gene[:150] + gene[151:], both=self.with_changes(gene, 50) + "N" * 900 + gene[::-1][:9])
        columns = "-evalue 1e-20 -outfmt '6 qaccver saccver pident length evalue bitscore score'"
        for options in ("", "-task blastn", "-task blastn-short", "-task dc-megablast", "-reward 2 -penalty -3"):
            command = f"blastn -subject d {columns} {options} < q"
            self.assertEqual(self.rows(command + " -dust no"), self.rows(command + " -dust no", ours=False), options)

    def test_megablast_and_a_long_word_size_want_a_word(self):
        gene = self.dna(400)
        self.write("q", q=gene)
        self.write("d", d=self.with_changes(gene, 20))
        cases = {"": 0, "-word_size 20": 0, "-word_size 19": 1, "-task blastn": 1, "-task blastn -word_size 20": 0}
        for options, hits in cases.items():
            self.assertEqual(len(self.rows(f"blastn -query q -subject d -outfmt 6 -evalue 1e-9 {options}")), hits)

    def test_megablast_compares_two_related_chromosomes(self):
        genome, repeat = self.dna(400_000), self.dna(700)
        genome = genome[:90_000] + repeat + genome[90_000:] + repeat
        self.write("q", q=genome)
        self.write("d", d=self.with_changes(genome[:250_000], 97) + reverse_complement(genome[250_000:]))
        # The ends are left out, since BLAST+ goes on past the first place that has the best score.
        command = "blastn -query q -subject d -evalue 1e-20 -outfmt '6 qstart sstart score'"
        self.assertEqual(len(self.rows(command)), 4)
        self.assertEqual(self.rows(command), self.rows(command, ours=False))

    def test_a_search_of_minutes_shows_progress_on_a_terminal_only(self):
        protein = "".join(self.random.choices("ACDEFGHIKLMNPQRSTVWY", k=20_000))
        self.write("q", **{f"q{number}": protein for number in range(5000)})
        command = [LINKS / "blastp", "-query", "q", "-subject", DATA / "proteins.fa.gz", "-out", "hits"]
        command += ["-t", "1", "--devices", "cpu", "--chunk-size", "8"]
        screen, terminal = os.openpty()
        with (
            subprocess.Popen(command, cwd=self.folder, stderr=subprocess.PIPE) as piped,
            subprocess.Popen(command, cwd=self.folder, stderr=terminal) as watched,
        ):
            os.close(terminal)
            shown = os.read(screen, 1000)
            piped.terminate()
            watched.terminate()
            self.assertNotIn(b"GCUPS", piped.stderr.read())
        os.close(screen)
        self.assertIn(b"GCUPS", shown)

    def test_culling_comes_before_the_limit_on_hits(self):
        first, second = self.dna(500), self.dna(300)
        self.write("q", q=first + self.dna(200) + reverse_complement(second))
        alleles = {f"a{step}": self.with_changes(first, step) for step in (200, 100, 50)}
        self.write("d", part=first[100:300], second=second, **alleles)
        command = "blastn -query q -subject d -outfmt '6 sseqid' -culling_limit"
        for options in ("1", "2"):
            self.assertEqual(self.rows(f"{command} {options}"), self.rows(f"{command} {options}", ours=False))
        self.assertEqual(self.rows(f"{command} 1 -max_target_seqs 2"), [["a200"], ["second"]])

    def test_query_coverage_is_rounded_as_in_blast(self):
        gene = self.dna(500)
        self.write("q", q=gene)
        self.write("d", near=gene[:398], short=gene[:397])
        command = "blastn -query q -subject d -outfmt '6 sseqid qcovhsp' -qcov_hsp_perc 80"
        self.assertEqual([self.rows(command), self.rows(command, ours=False)], [[["near", "80"]]] * 2)

    def test_composition_is_on_unless_blasts_filters_are_off(self):
        self.write("q", q="MKWCHYPF" + "QP" * 20)
        self.write("d", d="PQ" * 24 + "DEAIVL")
        command = "blastp -query q -subject d -outfmt 6 -evalue 1e-9 -max_hsps 1 -threshold 12 -use_sw_tback"
        for options, hits in (("", 0), ("-comp_based_stats 0", 1), ("-comp_based_stats F -seg yes", 0)):
            self.assertEqual(len(self.rows(f"{command} {options}")), hits, options)

    def test_format_0_is_the_default_and_takes_both_counts(self):
        done = self.shell(
            "blastp -subject $DATA/proteins.fa.gz -num_descriptions 3 -num_alignments 1 <$DATA/queries.fa"
        )
        self.assertEqual((done.stdout.count("\nQuery= "), done.stdout.count("\n>"), done.stderr), (5, 5, ""))

    def test_what_would_change_the_answer_is_refused_by_name(self):
        for option in ("-remote", "-out_pssm x", "-task megablast", "-sum_stats true", "-seg maybe", "-threshold"):
            done = self.shell(f"blastp -query $DATA/queries.fa -subject $DATA/queries.fa {option}")
            self.assertEqual(done.returncode, 1)
            self.assertIn(option.split()[0], done.stderr)

    def test_proteinortho_finds_the_groups_that_it_does_with_blast(self):
        with gzip.open(DATA / "proteins.fa.gz", "rt") as file:
            proteins = [str(record.seq) for record in SeqIO.parse(file, "fasta") if len(record) < 400][:40]
        for species in "ab":
            changed = ("".join(x if self.random.random() < 0.7 else "A" for x in letters) for letters in proteins)
            self.write(f"{species}.faa", **{f"{species}{i}": letters for i, letters in enumerate(changed)})
        pairs = []
        for ours in (False, True):
            done = self.shell(f"proteinortho -p=blastp+ -cpus=1 -project={ours} -force a.faa b.faa", ours)
            self.assertEqual(done.returncode, 0, done.stderr)
            lines = (self.folder / f"{ours}.proteinortho.tsv").read_text().splitlines()[1:]
            pairs.append({tuple(line.split("\t")[3:]) for line in lines})
        self.assertGreater(len(pairs[0]), 25)
        self.assertGreaterEqual(len(pairs[0] & pairs[1]), 0.95 * len(pairs[0]))


if __name__ == "__main__":
    unittest.main()
