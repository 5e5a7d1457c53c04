"""A test case that runs shell commands in a folder of its own. The last argument is the swsearch binary."""

import os
import random
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from Bio.Seq import reverse_complement

SWSEARCH = Path(sys.argv.pop()).absolute()
LINKS = SWSEARCH.with_name("blast")
DATA = Path(__file__).resolve().parents[2] / "data"


class CommandCase(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.random = random.Random(15)

    def shell(self, command, ours=True):
        path = os.pathsep.join([str(LINKS)] * ours + [os.environ["PATH"]])
        environment = os.environ | {"PATH": path, "SWSEARCH": str(SWSEARCH), "DATA": str(DATA)}
        return subprocess.run(command, shell=True, cwd=self.folder, env=environment, capture_output=True, text=True)

    def rows(self, command, ours=True):
        done = self.shell(command, ours)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(done.stderr if ours else "", "")
        return [line.split("\t") for line in done.stdout.splitlines()]

    def write(self, name, **records):
        (self.folder / name).write_text("".join(f">{key}\n{letters}\n" for key, letters in records.items()))

    def dna(self, length):
        return "".join(self.random.choices("ACGT", k=length))

    def with_changes(self, letters, step):
        return "".join(reverse_complement(x) if i % step == step // 2 else x for i, x in enumerate(letters))
