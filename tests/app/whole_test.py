"""--align and --max-edits, from the command line. The argument is the swsearch binary."""

import unittest

from Bio import Align
from Bio.Align import substitution_matrices
from Bio.Data.IUPACData import ambiguous_dna_values
from Bio.Seq import reverse_complement
from command_case import CommandCase

OURS = "$SWSEARCH --quiet"


def fewest_edits(primer, target):
    """For each number of the target's letters, those of a fit that ends there."""
    column = list(range(len(primer) + 1))
    ends = [column[-1]]
    for base in target:
        before, column = column, [0]
        for i, code in enumerate(primer):
            column.append(min(before[i] + (base not in ambiguous_dna_values[code]), before[i + 1] + 1, column[i] + 1))
        ends.append(column[-1])
    return ends


class Whole(CommandCase):
    def changed(self, letters, edits, alphabet="ACGT"):
        for _ in range(edits):
            at = self.random.randrange(len(letters))
            new = self.random.choice(alphabet)
            letters = letters[:at] + self.random.choice([new, "", new + letters[at]]) + letters[at + 1 :]
        return letters

    def test_scores_are_biopythons_for_hits_and_for_every_pair(self):
        acids = "ACDEFGHIKLMNPQRSTVWY"
        gene = "".join(self.random.choices(acids, k=120))
        records = {f"p{n}": self.changed(gene, 5 * n, acids)[n * 6 :] + "W" * (n % 3 * 20) for n in range(12)}
        records["other"] = "".join(self.random.choices(acids, k=90))
        self.write("proteins", **records)
        for part in ("query", "target", "global"):
            oracle = Align.PairwiseAligner(substitution_matrix=substitution_matrices.load("BLOSUM62"))
            oracle.open_gap_score, oracle.extend_gap_score = -12, -1
            if part != "global":
                setattr(oracle, f"{part}_end_gap_score", 0)
            expected = {(q, t): int(oracle.score(records[t], records[q])) for q in records for t in records}
            search = f"{OURS} -q proteins -d proteins --align {part} --outfmt"
            self.assertEqual({(q, t): int(score) for q, t, score in self.rows(f"{search} scores")}, expected)
            self.assertLess(min(expected.values()), 0)
            hits = self.rows(f"{search} 6 qseqid sseqid score qcovhsp scovhsp -e inf")
            positive = {pair: score for pair, score in expected.items() if score > 0}
            self.assertEqual({(q, t): int(score) for q, t, score, _, _ in hits}, positive)
            whole = {"query": slice(3, 4), "target": slice(4, 5), "global": slice(3, 5)}[part]
            self.assertEqual({cover for hit in hits for cover in hit[whole]}, {"100"})

    def test_copies_side_by_side_and_one_that_overhangs_are_each_found_whole(self):
        gene = self.dna(300)
        self.write("gene", gene=gene)
        self.write("genome", genome=gene[20:] + self.dna(60_000) + gene + gene + reverse_complement(gene))
        places = [[1, 280, 300], [60281, 60580, 300], [60581, 60880, 300], [60881, 61180, 300]]
        for inputs, ends in (("-q gene -d genome --align query", "s"), ("-q genome -d gene --align target", "q")):
            rows = self.rows(f"{OURS} {inputs} -e 1e-5 --outfmt 6 {ends}start {ends}end length")
            self.assertEqual(sorted([*sorted(map(int, row[:2])), int(row[2])] for row in rows), places)

    def test_the_best_targets_are_those_of_the_whole_alignments(self):
        gene = self.dna(400)
        self.write("gene", gene=gene)
        self.write("others", longer=gene + self.dna(150), alike=self.with_changes(gene, 25))
        search = f"{OURS} -q gene -d others -k 1 -e 1e-9 --outfmt 6 sseqid pident"
        self.assertEqual(self.rows(search), [["longer", "100.000"]])
        self.assertEqual(self.rows(f"{search} --align global"), [["alike", "96.000"]])

    def test_every_place_within_the_edits_is_reported_or_overlaps_one_that_is_no_worse(self):
        for edits, chunk in ((0, 1), (2, 8192), (3, 2)):
            exact = self.dna(18)
            primer = "".join(self.random.choice("RYKMSWBDHVN") if i % 6 == 2 else x for i, x in enumerate(exact))
            exact = "".join(ambiguous_dna_values[code][0] for code in primer)
            sites = [self.changed(exact, self.random.randint(0, 4)) for _ in range(40)]
            targets = {
                "spread": "".join(site + self.dna(self.random.randint(0, 500)) for site in sites) + exact[:-1],
                "tandem": reverse_complement("".join(sites)),
                "short": exact[1:],
            }
            self.write("primer", primer=primer)
            self.write("targets", **targets)
            search = f"{OURS} -q primer -d targets --max-edits {edits} --chunk-size {chunk}"
            rows = self.rows(f"{search} --outfmt 6 sseqid sstrand sstart send edits")
            self.assertGreater(len(rows), 5)
            for name, letters in targets.items():
                for strand, own in (("plus", primer), ("minus", reverse_complement(primer))):
                    found = [(*sorted(map(int, row[2:4])), int(row[4])) for row in rows if row[:2] == [name, strand]]
                    self.check_places(own, letters, edits, sorted(found))

    def check_places(self, primer, target, most, found):
        for start, end, edits in found:
            self.assertLessEqual(edits, most)
            self.assertEqual(fewest_edits(primer, target[start - 1 : end])[-1], edits)
        self.assertTrue(all(one[1] < other[0] for one, other in zip(found, found[1:], strict=False)))
        for end, edits in enumerate(fewest_edits(primer, target)):
            rivals = [own for first, last, own in found if first <= end and last >= end - len(primer) - edits + 1]
            self.assertTrue(edits > most or min(rivals, default=most + 1) <= edits, (end, edits))

    def test_edits_prefer_mismatches_and_know_no_limit_that_was_not_given(self):
        guide = self.dna(20)
        far = reverse_complement(guide[0]) + guide[1:18] + reverse_complement(guide[18:])[::-1]
        self.write("guide", guide=guide + "NGG")
        self.write("sites", gapped=f"TT{guide[:9]}{guide[10:]}AGG", **{f"s{n}": f"TTTT{far}TGGTT" for n in range(600)})
        search = f"{OURS} -q guide -d sites --max-edits 3 --outfmt 6 edits gaps"
        self.assertEqual(len(self.rows(search)), 601)
        self.assertEqual(self.rows(f"{search} --ungapped"), [["3", "0"]] * 600)
        self.assertEqual(self.rows(f"{search} -k 1"), [["1", "1"]])

    def test_options_that_cannot_hold_are_refused(self):
        self.write("dna", dna="ACGTTGCA")
        for options, status, cause in (
            ("--max-edits 8", 1, "'dna': its 8 bases would fit anywhere"),
            ("--max-edits 1 --align global", 2, "no other --align"),
            ("--max-edits 1 --mode blastp", 2, "--max-edits does not apply to blastp"),
            ("--max-edits 1 --outfmt scores", 2, "every pair's score"),
            ("--align query --mode tblastn", 2, "--align does not apply to tblastn"),
        ):
            done = self.shell(f"{OURS} -q dna -d dna {options}")
            self.assertEqual(done.returncode, status)
            self.assertIn(cause, done.stderr)


if __name__ == "__main__":
    unittest.main()
