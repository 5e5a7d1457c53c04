"""samtools reads the BAM that swsearch writes, and the reverse. The argument is the swsearch binary."""

import gzip
import io
import random
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SWSEARCH = Path(sys.argv.pop()).absolute()


def reverse_complement(letters):
    return letters[::-1].translate(str.maketrans("ACGT", "TGCA"))


def fixed_fields(bam):
    """Those of each record. They hold its bin, which samtools computes anew instead of showing it."""
    stream = io.BytesIO(gzip.decompress(bam)[4:])

    def number():
        return int.from_bytes(stream.read(4), "little")

    stream.read(number())
    for _ in range(number()):
        stream.read(number() + 4)
    return [stream.read(size)[:32] for size in iter(number, 0)]


class Bam(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.random = random.Random(1)
        targets = [self.dna(40_000), self.dna(300), self.dna(2_000)]
        reads = ["NNNNNNN", "acgu" + targets[2][:61] + "RX"]
        for start in range(16_000, 33_000, 370):
            read = self.dna(5) + targets[0][start : start + 40] + targets[0][start + 42 : start + 100 + start % 3]
            reads.append(reverse_complement(read) if start % 20 else read)
        self.write("targets.fa", "".join(f">t{i} title\n{letters}\n" for i, letters in enumerate(targets)))
        self.write("reads.fa", "".join(f">r{i} title\n{letters}\n" for i, letters in enumerate(reads)))
        if b"built without BAM" in self.start(SWSEARCH, "-q", "none", "-d", "none", "--outfmt", "bam").stderr:
            self.skipTest("swsearch was built without BAM")

    def dna(self, length):
        return "".join(self.random.choices("ACGT", k=length))

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def start(self, *words, piped=b""):
        return subprocess.run(list(map(str, words)), cwd=self.folder, capture_output=True, input=piped)

    def output(self, *words, piped=b""):
        done = self.start(*words, piped=piped)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def search(self, *options, queries="reads.fa", database="targets.fa", piped=b""):
        inputs = ("-q", queries, "-d", database)
        return self.output(SWSEARCH, *inputs, "--mode", "blastn", "--devices", "cpu", *options, piped=piped)

    def test_output_is_the_sam_as_samtools_would_encode_it(self):
        self.write("none.fa", "")
        for queries, options in [
            ("reads.fa", ("--max-hsps", "2")),
            ("reads.fa", ("--min-score", "9999")),
            ("reads.fa", ("--shard", "1/2")),
            ("none.fa", ()),
        ]:
            with self.subTest(queries=queries, options=options):
                sam = self.search("--outfmt", "sam", *options, queries=queries)
                self.search("--outfmt", "bam", "-o", "hits.bam", *options, queries=queries)
                self.assertEqual(self.output("samtools", "view", "-h", "--no-PG", "hits.bam"), sam)
                theirs = self.output("samtools", "view", "-b", "--no-PG", piped=sam)
                self.assertEqual(fixed_fields((self.folder / "hits.bam").read_bytes()), fixed_fields(theirs))
                self.output("samtools", "quickcheck", "-u", "hits.bam")
                self.output("samtools", "sort", "-o", "sorted.bam", "hits.bam")
                self.output("samtools", "index", "sorted.bam")

    def test_output_has_the_same_bytes_however_it_is_made(self):
        expected = self.search("--outfmt", "bam")
        self.assertEqual(self.search("--outfmt", "bam", "-t", "1", "--chunk-size", "1"), expected)
        self.search("--outfmt", "bam", "--checkpoint", "saved", "-o", "hits.bam")
        self.assertEqual((self.folder / "hits.bam").read_bytes(), expected)

    def test_a_name_chooses_the_format_unless_one_is_given(self):
        self.search("-o", "hits.bam")
        self.assertEqual((self.folder / "hits.bam").read_bytes(), self.search("--outfmt", "bam"))
        self.search("-o", "table.bam", "--outfmt", "6")
        self.assertEqual((self.folder / "table.bam").read_bytes(), self.search())

    def test_output_refuses_what_sam_refuses(self):
        self.write("odd.fa", ">a@b\nACGTACGT\n")
        for options in [("-q", "odd.fa"), ("-q", "reads.fa", "--mode", "blastx")]:
            sam, bam = (self.start(SWSEARCH, "-d", "targets.fa", *options, "--outfmt", x) for x in ("sam", "bam"))
            self.assertNotEqual(bam.returncode, 0)
            self.assertEqual((bam.returncode, bam.stdout, bam.stderr), (sam.returncode, sam.stdout, sam.stderr))

    def test_reads_are_those_of_samtools_fasta(self):
        sam = "@SQ\tSN:t\tLN:1000\n@RG\tID:g\n"
        for number, flags in enumerate([0, 4, 16, 77, 141, 83, 163, 64, 128, 193, 256, 272, 512, 1024, 2048, 2064]):
            letters = self.dna(30 + number) + "RYKMBDHVSWN"
            place = "*\t0\t0\t*" if flags & 4 else f"t\t7\t60\t3H2S{len(letters) - 2}M"
            sam += f"r{number}\t{flags}\t{place}\t*\t0\t0\t{letters}\t{'I' * len(letters)}\tRG:Z:g\tML:B:C,1,2\n"
        sam += "bare\t4\t*\t0\t0\t*\t*\t0\t0\t*\t*\n"
        bam = self.output("samtools", "view", "-b", piped=sam.encode())
        (self.folder / "reads").write_bytes(bam)
        (self.folder / "theirs.fa").write_bytes(self.output("samtools", "fasta", "reads"))
        options = ("--outfmt", "6 std qlen slen qseq sseq")
        expected = self.search(*options, queries="theirs.fa", database="theirs.fa")
        self.assertIn(b"r5/1\tr5/1\t100.000\t", expected)
        self.assertEqual(self.search(*options, queries="reads", database="-", piped=bam), expected)
        self.assertEqual(self.search(*options, queries="-", database="reads", piped=bam), expected)

    def test_sam_and_cram_are_refused_by_name(self):
        sam = self.search("--outfmt", "sam")
        cram = self.output("samtools", "view", "-C", "--output-fmt-option", "no_ref", piped=sam)
        for name, content in [(b"is SAM", sam), (b"is CRAM", cram)]:
            self.assertIn(name, self.start(SWSEARCH, "-q", "-", "-d", "targets.fa", piped=content).stderr)


unittest.main()
