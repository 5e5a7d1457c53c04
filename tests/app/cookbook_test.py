"""Runs each recipe in docs/cookbook.md and compares what it prints. The argument is the swsearch binary."""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SWSEARCH = Path(sys.argv.pop()).absolute()
ROOT = Path(__file__).resolve().parents[2]


class Cookbook(unittest.TestCase):
    def test_recipes_print_what_the_page_shows(self):
        page = (ROOT / "docs/cookbook.md").read_text()
        recipes = re.findall(r"```sh\n(.*?)```\s*```text\n(.*?)```", page, re.DOTALL)
        self.assertEqual(len(recipes), page.count("```sh"))
        self.assertGreaterEqual(len(recipes), 5)
        path = os.pathsep.join((str(SWSEARCH.parent), str(Path(sys.executable).parent), os.environ["PATH"]))
        for script, shown in recipes:
            with self.subTest(script), tempfile.TemporaryDirectory() as folder:
                (Path(folder) / "data").symlink_to(ROOT / "data")
                printed = subprocess.check_output(
                    ["bash", "-ec", script], cwd=folder, env=os.environ | {"PATH": path}, text=True
                )
                self.assertEqual(printed, shown)


if __name__ == "__main__":
    unittest.main()
