"""Installs the build that the argument's folder holds, and uses it away from the checkout."""

import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD = Path(sys.argv.pop()).absolute().parent
ROOT = Path(__file__).resolve().parents[1]
NVCC = re.findall(r"^CMAKE_CUDA_COMPILER:\w+=(/.*)", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE)


def output(*words):
    return subprocess.check_output(words, text=True)


class Installation(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        output("cmake", "--install", BUILD, "--prefix", cls.folder / "first")
        cls.prefix = (cls.folder / "first").rename(cls.folder / "moved")
        cls.program = cls.prefix / "bin/swsearch"
        cls.docs = cls.prefix / "share/doc/swsearch"

    def build_example(self, name, *options):
        """Returns the commands."""
        source = shutil.copytree(self.docs / "examples" / name, self.folder / name)
        output("cmake", "-S", source, "-B", source, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={self.prefix}", *options)
        return output("cmake", "--build", source, "--verbose")

    def test_the_program_needs_only_libc_and_what_it_brings_and_searches(self):
        self.assertIn(str(self.prefix), re.search(r"libisal.*", output("ldd", self.program))[0])
        needed = re.findall(r"NEEDED\s+(\S+?)[.-]", output("objdump", "-p", self.program))
        self.assertLessEqual(set(needed), {"libc", "libm", "ld", "libisal"})
        table = output(self.program, "-q", self.docs / "data/queries.fa", "-d", self.docs / "data/proteins.fa.gz")
        self.assertIn("sp|B3QW61|EFP_CHLT3\t47.283", table)

    def test_blasts_names_are_links_in_a_folder_of_their_own(self):
        self.assertIn("swsearch", output(self.prefix / "libexec/swsearch/blast/tblastn", "-version"))
        self.assertFalse((self.prefix / "bin/tblastn").exists())

    def test_the_search_example_builds_and_runs(self):
        self.assertNotIn("cudart", self.build_example("search"))
        self.assertEqual(re.findall(r"target (\d)", output(self.folder / "search/search")), ["2", "1"])

    def test_the_library_exports_only_its_api(self):
        library = next(self.prefix.glob("lib*/**/libswsearch.so"))
        self.assertNotRegex(output("nm", "-DC", "--defined-only", library), r" T (?!swsearch::api::)")

    @unittest.skipUnless(NVCC, "the build has no CUDA")
    def test_the_offload_example_links_the_scheduler_alone(self):
        commands = self.build_example("offload", f"-DCMAKE_CUDA_COMPILER={NVCC[0]}")
        self.assertEqual(set(re.findall(r"libswsearch\w*", commands)), {"libswsearch_scheduler"})

    def test_the_manuals_and_the_completion_know_every_option(self):
        options = set(re.findall(r"--[a-z][a-z-]*", output(self.program, "--help-all")))
        page = (self.prefix / "share/man/man1/swsearch.1").read_text().replace("\\-", "-")
        for text in (page, (ROOT / "docs/usage.md").read_text()):
            self.assertLessEqual(options, set(re.findall(r"--[a-z][a-z-]*", text)))
        script = self.prefix / "share/bash-completion/completions/swsearch"
        complete = '. "$1"; COMP_WORDS=("${@:2}"); COMP_CWORD=$(($# - 2)); _swsearch "$2"; echo "${COMPREPLY[@]}"'
        for typed, expected in ((["--"], options), (["--mode", "tb"], {"tblastn"}), (["makedb", "--i"], {"--in"})):
            self.assertEqual(set(output("bash", "-c", complete, "", script, self.program, *typed).split()), expected)


class Release(unittest.TestCase):
    def passes_check(self, library, symbol):
        """Whether check_portable.sh takes a binary that needs the symbol from the library."""
        with tempfile.TemporaryDirectory() as folder:
            for name, code, needed in (
                (library, f"int {symbol};", []),
                ("user.so", f"extern int {symbol}; int* used = &{symbol};", [f"-l:{library}"]),
            ):
                link = ["c++", "-xc++", "-shared", "-fPIC", "-nostdlib", "-", "-L.", *needed, "-o", name]
                subprocess.run(link, input=code, text=True, cwd=folder, check=True)
            return subprocess.run([ROOT / "scripts/check_portable.sh", folder], check=False).returncode == 0

    def test_the_check_takes_bundled_libraries_and_no_others(self):
        self.assertTrue(self.passes_check("libdeflate-swsearch.so.0", "libdeflate_crc32"))
        self.assertTrue(self.passes_check("libisal-swsearch.so.2", "isal_inflate"))
        self.assertTrue(self.passes_check("libsqlite3-swsearch.so.0", "sqlite3_step"))
        self.assertFalse(self.passes_check("libsqlite3.so.0", "sqlite3_step"))
        self.assertFalse(self.passes_check("libsqlite3-swsearch.so.0", "ucol_open_78"))


if __name__ == "__main__":
    unittest.main()
