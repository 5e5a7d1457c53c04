"""swsearch reads from a BLAST database what BLAST+ reads from it. The argument is the swsearch binary."""

import random
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SWSEARCH = str(Path(sys.argv.pop()).absolute())
IDS = """
    plain lcl|123 lcl|a.2 a|b gi|55 gi|5|ref|NP_000001.1| XP_000004 gb|AAA12345.1|LOCUS gb||NAME emb|CAA12345.2|
    dbj|BAA12345.1| sp|P12345|A_HUMAN tr|A0A024R161|B_HUMAN pdb|1ABC|A pdb|1ABD|a pdb|1ABE|AA pir||S12345
    prf||1234567A pat|US|1234567|8 pgp|EP|0238993|7 gnl|db|tag gnl|db|77 tpg|DAA12345.1| tpe|CAD12345.1|
    tpd|FAA12345.1| gpp|GPC_123456.1| bbm|124 gi|10|lcl|z gnl|db|y|gi|99 gnl|db|x|lcl|w sp|Q55555|A_B|gb|AAA44444.1|
""".split()  # noqa: SIM905
SHARED = [
    "gi|11|ref|NP_000011.1| first\x01gi|12|sp|Q11111.1|Q_X second  [x]\x01pdb|3ABC|C third",
    "ref|NP_000002.3| two",
    "local three",
    "gnl|db|tag four",
]
COLUMNS = "6 sseqid sacc saccver sallseqid stitle salltitles staxids slen sstart send sseq"


class Databases(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.random = random.Random(1)

    def run_words(self, *words):
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def run_line(self, line):
        return self.run_words(*shlex.split(line))

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def write_proteins(self, headers):
        """The query is all of them, so each is found whole."""
        proteins = ["".join(self.random.choices("ACDEFGHIKLMNPQRSTVWY", k=50)) for _ in headers]
        self.write("d.fa", "".join(f">{header}\n{p}\n" for header, p in zip(headers, proteins, strict=True)))
        self.write("q.fa", ">q\n" + "".join(proteins) + "\n")

    def hits(self, program, options):
        common = f"-query q.fa -evalue 1e-15 -max_hsps 1 -comp_based_stats 0 -outfmt '{COLUMNS}'"
        return sorted(self.run_line(f"{program} {common} {options}").splitlines())

    def expect_same_hits(self, options, count):
        expected = self.hits("blastp", options)
        self.assertEqual(len(expected), count)
        self.assertEqual(self.hits(f"{SWSEARCH} --devices cpu", options), expected)

    def test_ids_of_every_kind(self):
        self.write_proteins([f"{name} title of {name}" for name in IDS])
        self.run_line("makeblastdb -in d.fa -dbtype prot -out parsed -parse_seqids -blastdb_version 4 -taxid 9")
        self.run_line("makeblastdb -in d.fa -dbtype prot -out volumes -max_file_sz 1500B")
        for name in ("parsed", "volumes"):
            with self.subTest(name):
                self.expect_same_hits(f"-db {name}", len(IDS))

    def test_subsets_and_filters(self):
        self.write_proteins(SHARED)
        self.write("taxa.map", "NP_000011.1 1\nQ11111.1 2\n3ABC_C 3\nNP_000002.3 2\nlocal 3\n")
        self.write("ids", "Q11111\nref|NP_000002.3|\ngnl|db|tag\n")
        self.write("gis", "12\n")
        self.run_line("makeblastdb -in d.fa -dbtype prot -out all -parse_seqids -taxid_map taxa.map")
        self.run_line("blastdb_aliastool -seqid_file_in ids -seqid_file_out ids.bsl")
        self.run_line("blastdb_aliastool -db all -dbtype prot -gilist gis -out by_gi")
        self.write("by_id.pal", "DBLIST all\nSEQIDLIST ids.bsl\n")
        self.write("range.pal", "DBLIST all\nFIRST_OID 2\nLAST_OID 3\n")
        self.write("masked.pal", "DBLIST all\nOIDLIST mask\n")
        (self.folder / "mask").write_bytes(bytes([0, 0, 0, 3, 0b1001_0000, 0, 0, 0]))
        for options, count in [
            ("-db by_gi", 1),
            ("-db by_id", 3),
            ("-db 'range masked'", 4),
            ("-db all -taxids 2", 2),
            ("-db all -negative_taxids 1,2", 3),
            ("-db all -negative_seqidlist ids", 2),
            ("-db all -gilist gis", 1),
        ]:
            with self.subTest(options):
                self.expect_same_hits(options, count)

        # BLAST+ would also leave out the records without a GI number.
        self.write("second", "Q11111\n")
        expected = self.hits("blastp", "-db all -negative_seqidlist second")
        self.assertEqual((len(expected), self.hits(SWSEARCH, "-db all -negative_gilist gis")), (4, expected))

        self.run_words(SWSEARCH, "makedb", "-i", "all", "-o", "all.swdb")
        packed, direct = (self.hits(SWSEARCH, f"-db {name} -seqidlist ids.bsl") for name in ("all.swdb", "all"))
        self.assertEqual(packed, direct)

    def test_every_residue(self):
        """A packed file holds the letters as they are, end to end, and then the headers."""
        for kind, version, letters, run in [("nucl", 4, "ACGT" * 9 + "MRWSYKVHDBN", "N"), ("prot", 5, "", "UOJBZX")]:
            sequences = ["".join(self.random.choices(letters or "ACDEFGHIKLMNPQRSTVWY", k=k)) for k in range(20, 60)]
            # A long run takes the wider encoding of ambiguities.
            sequences += ["A", "ACGT", sequences[0] + run * 5000 + sequences[1]]
            # makeblastdb guesses the format from the start of a file.
            sequences.insert(0, "".join(self.random.choices("ACGT", k=20000)))
            self.write("d.fa", "".join(f">s{i}\n{sequence}\n" for i, sequence in enumerate(sequences)))
            self.run_line(f"makeblastdb -in d.fa -dbtype {kind} -out {kind} -blastdb_version {version}")
            expected = self.run_line(f"blastdbcmd -db {kind} -entry all -outfmt %s").split()
            self.run_words(SWSEARCH, "makedb", "-i", kind, "-o", "d.swdb")
            self.assertEqual(len(expected), len(sequences))
            self.assertIn("".join(expected).encode() + b"s0\n", (self.folder / "d.swdb").read_bytes())


if __name__ == "__main__":
    unittest.main()
