"""Runs the cookbook and the tutorial, and compares what they print. The argument is the swsearch binary."""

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
    def recipes_of(self, name, least):
        page = (ROOT / "docs" / name).read_text()
        recipes = re.findall(r"```sh\n(.*?)```\s*```text\n(.*?)```", page, re.DOTALL)
        self.assertEqual(len(recipes), page.count("```sh"))
        self.assertGreaterEqual(len(recipes), least)
        return recipes

    def check_in_one_folder(self, recipes):
        path = os.pathsep.join((str(SWSEARCH.parent), str(Path(sys.executable).parent), os.environ["PATH"]))
        with tempfile.TemporaryDirectory() as folder:
            (Path(folder) / "data").symlink_to(ROOT / "data")
            for script, shown in recipes:
                with self.subTest(script):
                    printed = subprocess.check_output(
                        ["bash", "-ec", script], cwd=folder, env=os.environ | {"PATH": path}, text=True
                    )
                    self.assertEqual(printed, shown)

    def test_each_recipe_alone_prints_what_the_page_shows(self):
        for recipe in self.recipes_of("cookbook.md", 5):
            self.check_in_one_folder([recipe])

    def test_the_tutorial_prints_what_the_page_shows(self):
        self.check_in_one_folder(self.recipes_of("tutorial.md", 3))


if __name__ == "__main__":
    unittest.main()
