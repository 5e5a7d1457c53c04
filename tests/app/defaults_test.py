"""Which hits the commands report when nothing is asked of them. The argument is the swsearch binary."""

import gzip
import unittest

from Bio import SeqIO
from Bio.Seq import reverse_complement
from command_case import DATA, CommandCase

OURS = "$SWSEARCH --quiet"


class Defaults(CommandCase):
    def protein(self, length):
        return "".join(self.random.choices("ACDEFGHIKLMNPQRSTVWY", k=length))

    def test_every_copy_of_a_gene_is_reported_on_either_side(self):
        gene = self.dna(600)
        copies = (gene, reverse_complement(gene), self.with_changes(gene, 40))
        self.write("gene", gene=gene)
        self.write("genome", genome="".join("N" * 400 + copy for copy in copies))
        for inputs, column in (("-q gene -d genome", "sstart"), ("-q genome -d gene", "qend")):
            places = self.rows(f"{OURS} {inputs} -e 1e-20 --outfmt 6 {column}")
            self.assertEqual([(int(place) - 1) // 1000 for (place,) in places], [0, 1, 2])
            self.assertEqual(len(self.rows(f"{OURS} {inputs} -e 1e-20 --plain")), 1)

    def test_two_genomes_show_their_rearrangements_and_repeats(self):
        first, second, third, repeat = (self.dna(length) for length in (20_000, 15_000, 25_000, 300))
        inverted = reverse_complement(self.with_changes(second, 50))
        self.write("one", one="N".join([first, second, repeat, third]))
        self.write("other", other=repeat + "N" * 50 + first + "N" * 3000 + inverted + "N" * 50 + third)
        search = f"{OURS} -q one -d other -e 1e-10 --outfmt 6 qstart qend sstart send"
        places = [tuple(map(int, row)) for row in self.rows(search)]
        expected = [(35304, 60303, 38401, 63400), (1, 20000, 351, 20350), (20002, 35001, 38350, 23351)]
        self.assertEqual(places, [*expected, (35003, 35302, 1, 300)])

    def test_reversed_proteins_and_shared_tracts_are_no_relatives(self):
        with gzip.open(DATA / "proteins.fa.gz", "rt") as file:
            proteins = [str(record.seq) for record in SeqIO.parse(file, "fasta")][::5]
        tails = ["".join(self.random.choices("QQQSSPPE", k=60)) for _ in range(2 * len(proteins))]
        self.write("q", **{f"q{i}": letters[::-1] + tails.pop() for i, letters in enumerate(proteins)})
        self.write("d", **{f"d{i}": letters + tails.pop() for i, letters in enumerate(proteins)})
        self.assertLessEqual(len(self.rows(f"{OURS} -q q -d d -e 1e-3")), 2)
        self.assertGreater(len(self.rows(f"{OURS} -q q -d d -e 1e-3 --no-composition")), 5000)

    def test_an_alignment_without_a_word_takes_no_place(self):
        gene = self.dna(1500)
        wordless, part = self.with_changes(gene, 20), gene[200:600]
        self.write("q", q=gene)
        self.write("targets", wordless=wordless, part=part)
        self.write("both", both=wordless + "N" * 300 + part)
        for options in ("targets -max_target_seqs 1", "both -max_hsps 1"):
            rows = self.rows(f"blastn -query q -subject {options} -outfmt '6 qstart qend pident'")
            self.assertEqual(rows, [["201", "600", "100.000"]])

    def test_a_target_below_the_limit_on_identity_takes_no_place(self):
        gene = self.dna(900)
        self.write("q", q=gene)
        self.write("d", part=gene[:300], **{f"far{i}": self.with_changes(gene, 40 + i) for i in range(5)})
        rows = self.rows("blastn -query q -subject d -perc_identity 99 -max_target_seqs 3 -outfmt '6 sseqid'")
        self.assertEqual(rows, [["part"]])

    def test_a_repeat_with_a_higher_score_does_not_displace_a_domain(self):
        domain = self.protein(50)
        self.write("q", q=domain + "X" * 100 + "Q" * 120 + self.protein(80))
        self.write("d", d=self.protein(80) + "Q" * 150 + "X" * 100 + domain)
        rows = self.rows("blastp -query q -subject d -evalue 1e-3 -max_hsps 1 -outfmt '6 qstart qend sstart send'")
        self.assertEqual(rows, [["1", "50", "331", "380"]])

    def test_an_insertion_parts_a_gene_where_identity_is_limited(self):
        gene = self.dna(1000)
        self.write("q", q=gene)
        self.write("d", d=gene[:520] + "N" * 300 + gene[520:])
        columns = "-outfmt '6 qstart qend pident'"
        halves = [["1", "520", "100.000"], ["521", "1000", "100.000"]]
        for command in ("blastn -task blastn -perc_identity 90", f"{OURS} --min-identity 90", f"{OURS} --max-drop 100"):
            self.assertEqual(self.rows(f"{command} -query q -subject d -evalue 1e-9 {columns}"), halves, command)
        self.assertEqual(self.rows(f"{OURS} -query q -subject d -evalue 1e-9 {columns}"), [["1", "1000", "76.923"]])

    def test_an_exact_copy_ranks_first_whatever_lies_beside_it(self):
        gene = self.dna(300) + "AAT" * 15 + self.dna(300)
        protein = self.protein(60) + "QP" * 15 + self.protein(60)
        repeat = "CAG" * 40 + "T"
        for query, beside in ((gene, "A" * 90), (protein, "QP" * 45), (repeat, "GT" * 45)):
            self.write("q", q=query)
            self.write("d", variant=query[:70] + "CA"[query[70] == "C"] + query[71:], exact=beside + query + beside)
            mode = "blastp" if query is protein else "blastn"
            self.assertEqual(self.rows(f"{OURS} -q q -d d --mode {mode} -e inf --outfmt 6 sseqid")[0], ["exact"])

    def test_dna_that_dust_leaves_alone_has_the_statistics_of_blast(self):
        gene = self.dna(700)
        self.write("q", q=gene)
        self.write("d", part=self.dna(200) + gene[100:180] + self.dna(200), far=self.with_changes(gene, 14))
        command = "blastn -task blastn -query q -subject d -evalue 1e-9 -outfmt '6 sseqid score bitscore evalue'"
        self.assertEqual(self.rows(command), self.rows(command, ours=False))

    def test_microsatellites_are_not_significant(self):
        self.write("q", flanked=self.dna(200) + "CA" * 40 + self.dna(200), bare="CA" * 40)
        self.write("d", d=self.dna(300) + "CA" * 60 + self.dna(300))
        self.assertEqual(self.rows(f"{OURS} -q q -d d --mode blastn -e 1e-3"), [])

    def test_a_sequence_against_itself_shows_its_repeats(self):
        copy = self.dna(1500)
        self.write("locus", locus=self.dna(1000) + copy + "N" * 2000 + copy + self.dna(1000))
        command = "blastn -query locus -subject locus -outfmt '6 qstart sstart'"
        self.assertEqual(sorted(self.rows(command)), sorted(self.rows(command, ours=False)))
        self.write("locus", locus=self.dna(1000) + copy + self.dna(2000) + copy + self.dna(1000))
        for rows in (self.rows(command), self.rows(f"{OURS} -q locus -d locus -e 1e-30 --outfmt 6 qstart sstart")):
            self.assertEqual([int(q) - int(s) for q, s in rows], [0, 3500, -3500])

    def test_of_equally_good_alignments_one_with_a_word_counts(self):
        # The gap may stand anywhere in the run of A, and only its last place leaves 28 identical bases before it.
        before, after = self.with_changes(self.dna(200), 20), self.dna(200)
        start, word = self.dna(200), self.dna(21) + "C" + "A" * 6
        self.write("q", q=start + "G" + word + "A" + "C" + after)
        self.write("d", d=self.with_changes(start, 20) + "T" + word + "C" + self.with_changes(after, 20), other=before)
        for strand in ("cat q", "tail -1 q | rev | tr ACGT TGCA"):
            self.assertEqual(len(self.rows(f"{strand} | blastn -subject d -outfmt 6")), 1)
        self.assertEqual(self.rows("blastn -query q -subject d -outfmt 6 -word_size 29"), [])

    def test_ambiguity_codes_score_as_in_megablast(self):
        gene = self.dna(300) + "A" * 3 + "GAGGA" + "G" + self.dna(300)
        self.write("q", q=gene)
        self.write("d", unknown=gene[:200] + "N" * 20 + gene[220:], purines=gene[:300] + "R" * 9 + gene[309:])
        command = "blastn -query q -subject d -dust no -outfmt '6 sseqid score bitscore'"
        self.assertEqual(self.rows(command), self.rows(command, ours=False))

    def test_defaults_that_need_statistics_or_a_limit_give_way(self):
        inputs = "-q $DATA/queries.fa -d $DATA/proteins.fa.gz -k 3 --outfmt 6 qseqid sseqid score"
        command = f"{OURS} --gapopen 0 --gapextend 1 {inputs}"
        self.assertEqual(self.shell(command).stdout, self.shell(f"{command} --plain").stdout)
        self.assertEqual(self.shell(command).stdout.count("\n"), 15)
        self.assertEqual(len(self.rows(f"{OURS} -e inf {inputs}")), 15)


if __name__ == "__main__":
    unittest.main()
