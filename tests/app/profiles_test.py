"""--profile, --iterations, A3M and psiblast from the shell. The argument is the swsearch binary."""

import os
import random
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from Bio import AlignIO, SeqIO
from Bio.Data.CodonTable import standard_dna_table

SWSEARCH = Path(sys.argv.pop()).absolute()
DATA = Path(__file__).resolve().parents[2] / "data"
REFORMAT = "perl /usr/share/hhsuite/scripts/reformat.pl"
EXAMPLE = "swsearch -q q.fa -d d.fa -e 1e-3"


class Profiles(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.output(f"cp {DATA}/queries.fa q.fa && zcat {DATA}/proteins.fa.gz > d.fa")

    def shell(self, command):
        environment = os.environ | {"PATH": f"{SWSEARCH.parent}:{os.environ['PATH']}"}
        return subprocess.run(command, shell=True, cwd=self.folder, env=environment, capture_output=True, text=True)

    def output(self, command):
        done = self.shell(command)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def test_a_folder_gets_files_that_hh_suite_takes_and_every_format_gives_one_profile(self):
        self.output(f"{EXAMPLE} --iterations 2 --outfmt a3m -o each/ && {EXAMPLE} --iterations 2 --outfmt a3m -o all")
        queries = list(SeqIO.parse(self.folder / "q.fa", "fasta"))
        names = [f"each/{query.id}.a3m" for query in queries]
        self.assertEqual({self.folder / name for name in names}, set((self.folder / "each").iterdir()))
        search = "swsearch -d d.fa --outfmt '6 sseqid score evalue' --profile "
        self.assertEqual(self.output(search + "all"), self.output(search + " ".join(f"'{name}'" for name in names)))
        for query, name in zip(queries, names, strict=True):
            self.output(f"cp '{name}' one.a3m && hhmake -i one.a3m -o one.hhm && {REFORMAT} a3m fas one.a3m one.fas")
            self.assertIn(f"LENG  {len(query)} match states", (self.folder / "one.hhm").read_text())
            aligned = AlignIO.read(self.folder / "one.fas", "fasta")
            self.assertEqual(aligned[0].seq.replace("-", ""), query.seq)
            self.assertGreater(len(aligned), 1)
            for number, row in enumerate(aligned):
                row.id = str(number)
            aligned.column_annotations["reference_annotation"] = str(aligned[0].seq)
            AlignIO.write(aligned, self.folder / "one.sto", "stockholm")
            self.assertEqual(len({self.output(search + f"one.{kind}") for kind in ("a3m", "fas", "sto")}), 1)

    def test_a_folder_keeps_every_id_within_it_and_refuses_one_that_comes_twice(self):
        (self.folder / "odd.fa").write_text(">../up\nMKWCHYPMFQEK\n>a%b\nMKWCHYPMFQEK\n")
        self.output("swsearch -q odd.fa -d d.fa --outfmt a3m -o each/")
        self.assertEqual(sorted(file.name for file in (self.folder / "each").iterdir()), ["%2E.%2Fup.a3m", "a%25b.a3m"])
        self.assertIn(
            "another has that name", self.shell("swsearch -q odd.fa odd.fa -d d.fa --outfmt a3m -o x/").stderr
        )

    def test_shards_join_into_the_whole_and_progress_names_the_round(self):
        whole = self.shell(f"{EXAMPLE} --iterations 3 --outfmt a3m")
        self.assertIn("round 2/3: 5 queries", whole.stderr)
        shards = "for i in 1 2 3 4; do {} --iterations 3 --outfmt a3m --shard $i/4; done"
        self.assertEqual(self.output(shards.format(EXAMPLE)), whole.stdout)
        (self.folder / "all").write_text(whole.stdout)
        again = "swsearch --profile all -d d.fa"
        self.assertEqual(self.output(shards.format(again)), self.output(again + " --iterations 3 --outfmt a3m"))

    def test_translated_dna_scores_as_its_proteins_do(self):
        codon = {letter: bases for bases, letter in standard_dna_table.forward_table.items()}
        genes = [one for one in SeqIO.parse(self.folder / "d.fa", "fasta") if set(one.seq) <= codon.keys()]
        (self.folder / "genes.fa").write_text("".join(f">{x.id}\nA{''.join(map(codon.get, x.seq))}\n" for x in genes))
        self.output(f"{EXAMPLE} --outfmt a3m -o all")
        search = "swsearch --profile all -k 3 -e 1e-9 --rank score --outfmt '6 qseqid sseqid score sseq' -d "
        self.assertEqual(self.output(search + "genes.fa"), self.output(search + "d.fa"))
        rows = self.output("swsearch -q q.fa -d genes.fa --iterations 2 --outfmt a3m -e 1e-9")
        self.assertGreater(rows.count(">"), 10)

    def test_a_biased_tail_draws_in_no_unrelated_proteins(self):
        chance = random.Random(16)

        def tailed(letters):
            return f"{letters}{''.join(chance.choices('QQQSSPPE', k=90))}"

        core = next(SeqIO.parse(self.folder / "q.fa", "fasta")).seq
        kin = ["".join(chance.choice(core) if chance.random() < 0.4 else x for x in core) for _ in range(12)]
        strangers = ["".join(chance.sample(str(core), len(core))) for _ in range(100)]
        records = [("kin", one) for one in kin] + [("stranger", one) for one in strangers]
        (self.folder / "q.fa").write_text(f">q\n{tailed(core)}\n")
        (self.folder / "d.fa").write_text("".join(f">{name}\n{tailed(letters)}\n" for name, letters in records))
        self.assertIn("stranger", self.output(f"{EXAMPLE} --no-composition"))
        self.assertEqual(self.output(f"{EXAMPLE} --iterations 5 --outfmt '6 sseqid'"), "kin\n" * 12)

    def test_psiblast_takes_the_spellings_of_blast(self):
        columns = "'6 qseqid sseqid score'"
        self.output(f"{EXAMPLE} --outfmt a3m -o all")
        for theirs, ours in (
            (
                "-query q.fa -num_iterations 2 -inclusion_ethresh 1e-60",
                "-q q.fa --iterations 2 --inclusion-evalue 1e-60",
            ),
            ("-query q.fa -num_iterations 0", "-q q.fa --iterations 100"),
            ("-in_msa all", "--profile all"),
        ):
            self.assertEqual(
                self.output(f"{SWSEARCH.parent}/blast/psiblast {theirs} -subject d.fa -outfmt {columns}"),
                self.output(f"swsearch {ours} -d d.fa --no-sensitive --max-hsps all --outfmt {columns}"),
            )

    def test_what_cannot_work_is_refused_at_the_start(self):
        for command, status, cause in (
            ("cat d.fa | swsearch -q q.fa -d - --iterations 2", 2, "cannot be searched again"),
            (f"swsearch -q {DATA}/16S_queries.fa -d d.fa --iterations 2", 2, "is for protein queries"),
            (f"{EXAMPLE} --profile q.fa", 2, "one or the other"),
            (f"{EXAMPLE} --iterations 0", 2, "--iterations"),
            ("swsearch --profile q.fa -d d.fa", 1, "the alignment is ragged"),
            ("swsearch psiblast -query q.fa -subject d.fa -out_pssm x", 1, "-out_pssm"),
        ):
            with self.subTest(command):
                done = self.shell(command)
                self.assertEqual((done.returncode, done.stdout), (status, ""))
                self.assertIn(cause, done.stderr)


if __name__ == "__main__":
    unittest.main()
