"""Options of BLAST+ that change the answer, beside the real programs. The argument is the swsearch binary."""

import json
import unittest
from statistics import correlation

from Bio.Seq import reverse_complement, translate
from command_case import CommandCase

PLACES = "qseqid sseqid qstart qend sstart send qlen slen qframe sframe qcovs"


class Options(CommandCase):
    def setUp(self):
        super().setUp()
        codons = [codon for codon in (self.dna(3) for _ in range(200)) if translate(codon) != "*"]
        self.gene = "".join(codons[:120])
        self.write("q", forward=self.dna(11) + self.gene, backward=reverse_complement(self.dna(7) + self.gene))
        self.write("d", first=self.dna(100) + self.gene + self.dna(51), second=reverse_complement(self.gene))
        self.write("p", protein=translate(self.gene))

    def expect_as_blast(self, command, least=1):
        ours = self.rows(command)
        self.assertEqual(sorted(ours), sorted(self.rows(command, ours=False)), command)
        self.assertGreaterEqual(len(ours), least, command)
        return ours

    def test_parts_of_sequences_keep_the_places_and_frames_of_the_whole(self):
        for part in ("41-200", "42-301", "43-302"):
            for command in (
                f"blastn -query q -subject d -query_loc {part}",
                f"blastn -query q -subject d -subject_loc {part}",
                f"blastx -query q -subject p -seg no -query_loc {part}",
                f"tblastn -query p -subject d -subject_loc {part} -query_loc 3-110 -seg no -comp_based_stats 0",
            ):
                self.expect_as_blast(f"{command} -evalue 1e-10 -outfmt '6 {PLACES}'", 2)

    def test_reports_give_the_lengths_of_whole_sequences(self):
        command = "blastn -query q -subject d -query_loc 50-200 -subject_loc 100-300"
        self.expect_as_blast(f"{command} | grep ^Length=")
        self.expect_as_blast(f"{command} -outfmt 5 | grep -E 'Hit_len|-from|-to'")

    def test_sequences_that_end_before_the_part_are_not_left_out_in_silence(self):
        done = self.shell("blastn -query q -subject d -subject_loc 400-500 -outfmt '6 sseqid'")
        self.assertEqual(set(done.stdout.split()), {"first"})
        self.assertIn("d: 1 of its 2 sequences end before letter 400", done.stderr)
        done = self.shell("blastn -query q -subject d -query_loc 900-999")
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertIn("q: 2 of its 2 sequences end before letter 900", done.stderr)

    def test_a_part_can_be_searched_with_a_checkpoint(self):
        command = "blastn -query q -subject d -subject_loc 41-200 -outfmt 6"
        self.assertEqual(self.rows(f"{command} --checkpoint saved"), self.rows(command))

    def test_options_that_conflict_are_refused(self):
        for options, named in (
            ("-subject d -query_loc 30-20", "'20' is not"),
            ("-subject d -query_loc 30", "FROM-TO"),
            ("-db d -subject_loc 1-20", "-subject_loc"),
            ("-subject d -query_loc 1-99 -outfmt sam", "-query_loc"),
            ("-subject d -best_hit_overhang 0.5", "below 0.5"),
            ("-subject d -best_hit_overhang 0.1 -culling_limit 1", "-culling_limit"),
            ("-subject d -out_ascii_pssm x", "psiblast"),
            ("-subject d -outfmt '17 XX'", "XX"),
        ):
            done = self.shell(f"blastn -query q {options}")
            self.assertEqual(done.returncode, 1, options)
            self.assertIn(named, done.stderr)

    def test_a_given_search_space_sets_the_evalues(self):
        for command in (
            "blastn -query q -subject d -query_loc 1-90",
            "blastp -query p -subject p -comp_based_stats 0",
            "tblastn -query p -subject d -comp_based_stats 0 -seg no -sum_stats false",
        ):
            self.expect_as_blast(f"{command} -searchsp 123456789012 -evalue 1e-9 -outfmt '6 qseqid sseqid evalue'")

    def test_parsed_headers_give_blasts_ids(self):
        for header in (
            "plain a title",
            "NM_000001.2 a gene",
            "NZ_CP012345.1",
            "gi|55|ref|NM_000001.1| a gene",
            "sp|P12345|ABC_HUMAN an entry",
            "tr|A0A024R161|A0A024R161_HUMAN",
            "lcl|mine of my own",
            "gnl|lab|12",
            "gb|AY123456.1|LOCUS",
            "pdb|1ABC|A",
            "pat|US|123|4",
            "pir||S123",
            "gi|77",
            "contig_1|len=3 x",
        ):
            self.write("h", **{header: self.gene})
            command = "blastn -query h -subject h -parse_deflines"
            self.expect_as_blast(f"{command} -outfmt '6 qseqid qacc qaccver qgi sseqid sacc saccver sgi'")
        self.write("h", **{"gi|55|ref|NM_000001.1| a gene": self.gene})
        self.expect_as_blast(f"{command} | grep -E '^(Query=|>)'")
        self.expect_as_blast(f"{command} -outfmt 7 | grep Query:")
        self.expect_as_blast(f"{command} -outfmt 5 | grep -E 'query-(ID|def)|Hit_(id|def|accession)'")
        [report] = json.loads(self.shell(f"{command} -outfmt 15").stdout)["BlastOutput2"]
        self.assertEqual(report["report"]["results"]["search"]["query_id"], "NM_000001.1")

    def test_a_subjects_best_hit_hides_those_within_it_on_the_query(self):
        gene, spacer = self.gene, self.dna(400)
        self.write("q", q=gene + spacer[:200])
        copies = [gene[:300], gene[50:150], reverse_complement(gene[100:302]), gene[200:330], spacer[50:150]]
        self.write("d", many="".join(copy + "N" * 200 for copy in copies), few=gene[60:140])
        command = "blastn -query q -subject d -outfmt '6 sseqid qstart qend'"
        self.assertEqual(len(self.rows(command)), 6)
        best = self.expect_as_blast(f"{command} -subject_besthit")
        self.assertEqual(len(best), 4)
        self.assertEqual(self.rows(f"{command} -subject_besthit -max_hsps 2"), best[:2] + best[3:])

    def test_best_hits_hide_weaker_ones_of_any_target(self):
        gene = self.gene
        self.write("q", q=gene)
        self.write(
            "d",
            exact=gene[50:300],
            dense=gene[100:200],
            weak=self.with_changes(gene[80:280], 15),
            overhanging=self.with_changes(gene[35:200], 15),
            far_past=self.with_changes(gene[180:360], 15),
        )
        self.rows("makeblastdb -in d -dbtype nucl", ours=False)
        command = "blastn -task blastn -evalue 1e-9 -query q -db d -outfmt '6 sseqid'"
        for options, count in (
            ("-best_hit_overhang 0.1 -best_hit_score_edge 0.1", 3),
            ("-best_hit_overhang 0.01", 4),
            ("-best_hit_score_edge 0.4", 5),
            ("-best_hit_overhang 0.4", 2),
        ):
            self.assertEqual(len(self.expect_as_blast(f"{command} {options}")), count, options)

    def test_format_17_has_blasts_records(self):
        changed = self.with_changes(self.gene[:100], 50) + "G" + self.gene[100:250] + self.gene[251:]
        self.write("d", none=self.dna(50), first="NNN" + changed, second=reverse_complement(changed[20:]) + "NNNN")
        self.rows("makeblastdb -in d -dbtype nucl && makeblastdb -in d -dbtype nucl -parse_seqids -out ids", ours=False)
        for targets in ("-subject d", "-subject d -parse_deflines", "-db d", "-db ids"):
            for words in ("", "SQ", "SR SQ"):
                command = f"blastn -query q {targets} -outfmt '17 {words}' | grep -vE '^@(HD|PG)'"
                # Equally good gaps may lie elsewhere, so only the CIGAR's clips and kinds are compared.
                self.expect_as_blast(f"{command} | sed -E 's/[0-9]+M//g; s/EV:f:\\S+|BS:f:\\S+//g'", 6)
        self.assertEqual(self.rows("blastn -query q -subject d -outfmt '17 SQ' | samtools view -c"), [["4"]])

    def test_psiblast_writes_its_profile_in_the_layout_that_parsers_know(self):
        self.rows("gzip -dc $DATA/proteins.fa.gz >all && awk '/^>/ && n++ { exit } 1' $DATA/queries.fa >one")
        tables = []
        for ours in (True, False):
            command = "psiblast -query one -subject all -num_iterations 2 -comp_based_stats 1 -out_ascii_pssm table"
            self.rows(command, ours)
            tables.append([line.split() for line in (self.folder / "table").read_text().splitlines()])
        ours, theirs = tables
        self.assertEqual(ours[:3], theirs[:3])
        self.assertEqual([line[:2] for line in ours], [line[:2] for line in theirs])
        scores = [[int(score) for line in table[3:-6] for score in line[2:22]] for table in tables]
        self.assertGreater(correlation(*scores), 0.9)
        for line in ours[3:-6]:
            self.assertEqual(len(line), 44)
            self.assertAlmostEqual(sum(map(int, line[22:42])), 100, delta=10)

    def test_a_profile_is_written_for_each_query_and_for_a_given_alignment(self):
        self.write("two", first="MKWCHYPMFQEK", second="WWW")
        self.rows("psiblast -query two -subject p -out_ascii_pssm table")
        rows = [line.split() for line in (self.folder / "table").read_text().splitlines()]
        self.assertEqual([row[19] for row in rows if row[1:2] == ["W"]], ["11"] * 4)
        self.write("family", query="MKWCHYPMFQEK", other="MRWCHYPMFQEK")
        self.rows("psiblast -in_msa family -subject p -out_ascii_pssm table")
        second = (self.folder / "table").read_text().splitlines()[4].split()
        self.assertEqual((second[1], second[23], second[33]), ("K", "50", "50"))


if __name__ == "__main__":
    unittest.main()
