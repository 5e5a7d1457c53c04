"""The defaults, filters and statuses of the commands with BLAST+'s names. The argument is the swsearch binary."""

import json
import sqlite3
import struct
import tempfile
import unittest
from contextlib import closing

from command_case import CommandCase


class Habits(CommandCase):
    def setUp(self):
        super().setUp()
        self.gene = self.dna(300)
        self.write("q", q=self.gene)
        self.write("d", d=self.dna(100) + self.gene)

    def expect_as_blast(self, command):
        self.assertEqual(self.rows(command), self.rows(command, ours=False), command)

    def test_a_value_may_follow_an_equals_sign(self):
        self.rows("blastn -query=q -subject=d -evalue=0.001 -outfmt=6 -out=hits.tsv")
        self.assertEqual(self.rows("cat hits.tsv"), self.rows("blastn -query q -subject d -evalue 0.001 -outfmt 6"))

    def test_the_result_reaches_a_caller_that_holds_the_file_open(self):
        for command, earlier in (("blastn", ""), ("blastn", "x" * 999), ("$SWSEARCH --quiet", "")):
            with tempfile.NamedTemporaryFile("w+", dir=self.folder) as held:
                print(earlier, end="", file=held, flush=True)
                self.rows(f"{command} -query q -subject d -evalue 1e-9 -outfmt '6 sseqid length' -out {held.name}")
                held.seek(0)
                self.assertEqual(held.read(), "d\t300\n")
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["d", "q"])

    def test_short_tasks_have_their_own_limits_on_evalues(self):
        self.write("p", p="MKWCHYPMFQEK")
        for command, limit in (
            ("blastn -task blastn-short -query q -subject d", 1000),
            ("blastp -task blastp-short -query p -subject p", 20_000),
            ("blastn -task blastn-short -evalue 5 -query q -subject d", 5),
        ):
            [report] = json.loads(self.shell(f"{command} -outfmt 15").stdout)["BlastOutput2"]
            self.assertEqual(report["report"]["params"]["expect"], limit)

    def test_each_task_has_the_parameters_that_blast_reports(self):
        self.write("p", p="MKWCHYPMFQEKDRNWGLTIA")
        # Debian 12's release has other limits on E-values for the short tasks.
        is_current = int(self.shell("blastn -version", ours=False).stdout.split(".")[1]) >= 17
        for files, tasks in (
            ("blastn -query q -subject d", "megablast dc-megablast blastn blastn-short"),
            ("blastp -query p -subject p", "blastp blastp-fast blastp-short"),
            ("blastx -query q -subject p", "blastx blastx-fast"),
            ("tblastn -query p -subject d", "tblastn tblastn-fast"),
        ):
            for task in tasks.split():
                names = "matrix|sc-m[a-z]*|gap-[a-z]*" + ("|expect" if is_current or "short" not in task else "")
                self.expect_as_blast(f"{files} -task {task} -outfmt 5 | grep -E '<Parameters_({names})>'")

    def test_translated_searches_keep_their_filter_without_composition_statistics(self):
        self.write("q", q=self.dna(150) + "CAG" * 40 + self.dna(150))
        self.write("p", p="MKWCHYPMFEKDRNWGLTIAMKWCHYPMFEKDRNWGLTIA"[::-1] + "Q" * 40 + "WLTIAHYPMFCHKDEGRN" * 2)
        for command in ("blastx -query q -subject p", "tblastn -query p -subject q"):
            self.expect_as_blast(f"{command} -comp_based_stats 0 -evalue 1e-5 -outfmt 6")
            self.assertTrue(self.rows(f"{command} -comp_based_stats 0 -seg no -evalue 1e-5 -outfmt 6"))

    def test_a_soft_mask_drops_only_what_lies_wholly_within_it(self):
        self.write("q", q=self.gene[:100] + self.gene[100:200].lower() + self.gene[200:])
        self.write("d", whole=self.gene, part=self.gene[110:190])
        command = "blastn -query q -subject d -lcase_masking -outfmt '6 sseqid length'"
        for options in ("", "-soft_masking true"):
            self.assertEqual(self.rows(f"{command} {options}"), [["whole", "300"]])
            self.expect_as_blast(f"{command} {options}")
        self.assertEqual(self.rows(f"{command} -soft_masking false"), [["whole", "100"]] * 2)

    def test_equally_good_targets_come_in_blasts_order(self):
        self.write("d", **{f"t{number}": self.gene for number in range(30)})
        self.rows("makeblastdb -in d -dbtype nucl", ours=False)
        for options in ("-db d", "-db d -max_target_seqs 7", "-subject d -max_target_seqs 7"):
            self.expect_as_blast(f"blastn -query q {options} -outfmt '6 sseqid'")

    def test_ncbirc_names_the_folders_of_databases(self):
        self.rows("mkdir far && makeblastdb -in d -dbtype nucl -out far/genes", ours=False)
        (self.folder / ".ncbirc").write_text("; a comment\r\n[NCBI]\r\nDATA=x\r\n[BLAST]\r\nBLASTDB = none:far\r\n")
        self.expect_as_blast("blastn -query q -db genes -outfmt '6 sseqid'")

    def test_the_help_starts_a_line_with_each_spelling(self):
        for name in ("num_threads", "mt_mode", "max_target_seqs"):
            self.assertRegex(self.shell("blastp -help").stdout, rf"(?m)^ *-{name}\b")

    def test_psiblast_names_itself_and_its_round(self):
        self.write("p", p="MKWCHYPMFEKDRNWGLTIAQSVHHWEDKRYFPMCWNT")
        command = "psiblast -query p -subject p -num_iterations 2"
        self.assertRegex(self.shell(command).stdout, r"(?s)^PSIBLAST .*\nResults from round 2\n\n\nQuery= p")
        self.assertRegex(self.shell(f"{command} -outfmt 7").stdout, r"^# PSIBLAST .*\n# Iteration: 2\n# Query: p")

    def test_format_20_has_a_heading(self):
        printed = self.shell("blastn -query q -subject d -outfmt '20 qseqid length'").stdout
        self.assertEqual(printed, "qseqid,length\nq,300\n")

    def test_an_unknown_column_is_left_out_with_a_warning_that_a_log_can_take(self):
        command = "blastn -query q -subject d -outfmt '6 qseqid nonsense length'"
        self.assertIn("no column 'nonsense'", self.shell(command).stderr)
        self.expect_as_blast(f"{command} -logfile log")
        self.rows(f"{command} -logfile log")
        self.assertIn("no column 'nonsense'", (self.folder / "log").read_text())

    def test_lines_of_alignments_have_the_length_that_is_asked_for(self):
        self.expect_as_blast("blastn -query q -subject d -line_length 77 | grep -E '^(Query|Sbjct) '")

    def test_gi_numbers_are_shown_if_asked_for(self):
        self.write("d", **{"gi|55|ref|NM_000001.1| a gene": self.gene})
        self.rows("makeblastdb -in d -dbtype nucl -parse_seqids", ours=False)
        for options in ("", "-show_gis"):
            self.expect_as_blast(f"blastn -query q -db d {options} | grep '^>'")

    def test_exit_statuses_are_blasts(self):
        for options in (
            "-nonsense",
            "-query missing -subject d",
            "-query q -subject missing",
            "-query q -db missing",
            "-query q -subject d -out missing/hits",
            "-query q -subject d -out /dev/full",
        ):
            statuses = [self.shell(f"blastn {options}", ours).returncode for ours in (True, False)]
            self.assertEqual(statuses[0], statuses[1], options)


class Filters(CommandCase):
    """Taxa 11 and 12 are species of the genus 10, and 21 is one of 20."""

    def setUp(self):
        super().setUp()
        gene = self.dna(200)
        self.write("q", q=gene)
        self.write("d", **{f"AB00000{number}.1": self.with_changes(gene, 40 + number) for number in (1, 2, 3)})
        (self.folder / "taxa").write_text("AB000001.1 11\nAB000002.1 12\nAB000003.1 21\n")
        self.rows("mkdir far && makeblastdb -in d -dbtype nucl -out far/db -parse_seqids -taxid_map taxa", ours=False)

    def add_taxonomy(self):
        with closing(sqlite3.connect(self.folder / "far/taxonomy4blast.sqlite3")) as tree, tree:
            tree.execute("CREATE TABLE TaxidInfo(taxid INTEGER PRIMARY KEY, parent INTEGER)")
            tree.execute("INSERT INTO TaxidInfo VALUES (1, 1), (10, 1), (20, 1), (11, 10), (12, 10), (21, 20), (30, 1)")

    def search(self, options):
        done = self.shell(f"blastn -query q -db far/db -outfmt '6 sacc' {options}")
        return done.returncode, "".join(sorted(line[-1] for line in done.stdout.split())), done.stderr

    def test_a_taxon_stands_for_those_below_it(self):
        self.add_taxonomy()
        for options, found in (("-taxids 10", "12"), ("-negative_taxids 10", "3"), ("-taxids 1,12", "123")):
            self.assertEqual(self.search(options), (0, found, ""))

    def test_a_taxon_that_matches_nothing_is_an_error(self):
        self.assertRegex(self.search("-negative_taxids 10")[2], "no sequence has the taxon 10 .*taxonomy4blast")
        self.add_taxonomy()
        for options in ("-taxids 11,30", "-negative_taxids 30", "-negative_taxids 10 -no_taxid_expansion"):
            status, _, message = self.search(options)
            self.assertEqual(status, 2)
            self.assertRegex(message, "no sequence has the taxon [13]0")

    def test_a_long_line_of_taxa_counts_whole_and_those_that_match_nothing_are_counted(self):
        for shift in range(3):
            taxa = " " * shift + "100011," * 3000 + "21,1200000"
            (self.folder / "list").write_text(taxa + " # 11\n")
            status, found, message = self.search("-taxidlist list")
            self.assertEqual((status, found), (0, "3"))
            self.assertIn("2 of its 3 items match nothing", message)

    def test_every_id_of_a_list_counts_however_it_is_written(self):
        for text in (
            "AB000001.1 AB000003",
            '"AB000001","AB000003.1"',
            "['ab000001.1', 'ab000003']",
            ">AB000001 x\nAB000003",
        ):
            (self.folder / "list").write_text(text)
            self.assertEqual(self.search("-seqidlist list"), (0, "13", ""))
            self.assertEqual(self.search("-negative_seqidlist list"), (0, "2", ""))
        (self.folder / "list").write_text("AB000001\nAB999999\n")
        self.assertRegex(self.search("-seqidlist list")[2], "1 of its 2 items match nothing .* 'AB999999'")

    def test_the_names_of_taxa_are_blasts(self):
        names = [b"Aus bus\tbus\tbugs\tBacteria", b"Aus cus\tcus\tbugs\tBacteria", b"Dus eus\teus\tworms\tEukaryota"]
        starts = [sum(map(len, names[:place])) for place in range(3)]
        pairs = b"".join(struct.pack(">II", *pair) for pair in zip((11, 12, 21), starts, strict=True))
        (self.folder / "taxdb.bti").write_bytes(struct.pack(">II16x", 0x8739, 3) + pairs)
        (self.folder / "taxdb.btd").write_bytes(b"".join(names))
        columns = "ssciname sscinames scomname scomnames sblastname sblastnames sskingdom sskingdoms"
        command = f"blastn -query q -db far/db -outfmt '6 {columns}' | sort"
        self.assertEqual(self.rows(command), self.rows(command, ours=False))
        self.assertEqual(self.rows(command)[2][-1], "Eukaryota")

    def test_an_alias_can_leave_predicted_entries_out(self):
        gene = self.dna(200)
        self.write("q", q=gene)
        self.write("d", **{"NM_000001.1": gene, "XM_000002.1": gene, "XM_000003.1 a\x01NM_000004.1 b": gene})
        self.rows("makeblastdb -in d -dbtype nucl -out far/all -parse_seqids", ours=False)
        (self.folder / "far/all.nxm").write_bytes(struct.pack(">IB3x", 2, 0b1010_0000))
        (self.folder / "far/known.nal").write_text("DBLIST all\nOID_MASK_TYPE 1\nMAXLEN 200\n")
        found = self.rows("blastn -query q -db far/known -outfmt '6 sallacc'")
        self.assertEqual(found, [["NM_000004"], ["NM_000001"]])

    def test_an_alias_with_two_lists_takes_the_records_that_are_on_both(self):
        gene = self.dna(200)
        self.write("q", q=gene)
        self.write("d", **{"gi|5|gb|AB000001.1| a\x01gi|6|gb|AB000002.1| b": gene, "gi|7|gb|AB000003.1| c": gene})
        self.rows("makeblastdb -in d -dbtype nucl -out far/all -parse_seqids", ours=False)
        (self.folder / "far/gis").write_text("5\n7\n")
        (self.folder / "far/ids").write_text("AB000002.1\n")
        (self.folder / "far/both.nal").write_text("DBLIST all\nGILIST gis\nSEQIDLIST ids\n")
        self.assertEqual(self.rows("blastn -query q -db far/both -outfmt '6 sacc'"), [["AB000001"]])


if __name__ == "__main__":
    unittest.main()
