"""The view for terminals, and the web page in Chromium. The argument is the swsearch binary."""

import fcntl
import html
import json
import os
import pty
import re
import struct
import subprocess
import termios
import unittest

from Bio.Seq import reverse_complement
from command_case import DATA, SWSEARCH, CommandCase

EXAMPLE = ["-q", DATA / "queries.fa", "-d", DATA / "proteins.fa.gz", "--devices", "cpu"]
NASTY = 'evil \x1b[31m\x9b2J\u202e<img src=x onerror=document.title=1>"& 蛋白'


class Terminal(CommandCase):
    def shown(self, *words, width=100, **variables):
        """Standard output and standard error together."""
        reader, writer = pty.openpty()
        fcntl.ioctl(writer, termios.TIOCSWINSZ, struct.pack("4H", 24, width, 0, 0))
        environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | variables
        text = b""
        with subprocess.Popen([SWSEARCH, *words], stdout=writer, stderr=writer, cwd=self.folder, env=environment):
            os.close(writer)
            with self.assertRaises(OSError):
                while True:
                    text += os.read(reader, 1 << 16)
        os.close(reader)
        return text.decode().replace("\r\n", "\n")

    def test_each_query_has_its_best_hits_and_one_line_sums_up(self):
        *lines, summary = self.shown(*EXAMPLE, NO_COLOR="1").splitlines()
        self.assertRegex(lines[0], r"^sp\|B8G711\|EFP_CHLAD Elongation factor P .* \(189 aa\)$")
        self.assertRegex(lines[1], r"Target +Identity Cover +E-value +On the query")
        self.assertRegex(lines[2], r"Elongation factor P.* 59% +\d+% +\de-\d+ +\.?=+\.?$")
        self.assertRegex("\n".join(lines), r"\d+ more (target|alignment).*-o hits.tsv")
        self.assertEqual([line for line in lines if line.startswith("swsearch")], [])
        self.assertRegex(summary, "^swsearch: blastp of 5 queries against 495 sequences")

    def test_it_fits_any_width_and_has_colour_unless_told_otherwise(self):
        for width in (40, 59, 60, 76, 80, 120, 200):
            plain = self.shown(*EXAMPLE, "--quiet", width=width, NO_COLOR="1")
            self.assertLessEqual(max(map(len, plain.splitlines())), width)
            coloured = self.shown(*EXAMPLE, "--quiet", width=width)
            self.assertNotEqual(coloured, plain)
            self.assertEqual(re.sub("\x1b\\[\\d+m", "", coloured), plain)

    def test_no_control_character_of_a_title_gets_through(self):
        (self.folder / "evil").write_bytes(f">{NASTY}".encode() + b"\x9b\xff\n" + self.dna(200).encode() + b"\n")
        text = self.shown("-q", "evil", "-d", "evil", "--quiet", NO_COLOR="1")
        self.assertIn("evil ?[31m", text)
        self.assertRegex(text, r"\A[ -~\n]*\Z")

    def test_a_format_a_file_or_a_blast_name_keeps_to_the_table(self):
        for words in (["--outfmt", "6"], ["-o", "-"]):
            self.assertIn("\t59.259\t", self.shown(*EXAMPLE, *words))
        self.assertIn("Query= ", self.shown("blastp", "-query", DATA / "queries.fa", "-subject", DATA / "queries.fa"))

    def test_the_help_starts_with_examples_and_names_only_real_options(self):
        short, whole = (self.shell(f"$SWSEARCH {word}").stdout for word in ("--help", "--help-all"))
        self.assertLess(short.index("swsearch -q"), short.index("--query"))
        self.assertLess(len(short.splitlines()), 30)
        self.assertLessEqual(set(re.findall("--[a-z-]+", short)), set(re.findall("--[a-z-]+", whole)))
        self.assertIn("--gpu-memory", whole)


class Page(CommandCase):
    def in_browser(self, arguments, script):
        """Makes the page, and gives what the body of a JavaScript function returns there."""
        self.rows(f"$SWSEARCH {arguments} --quiet -o page.html")
        page = (self.folder / "page.html").read_text()
        self.assertNotRegex(page, r"https?:|<link[^>]*href=\"(?!data:)")
        probe = f"<script>document.body.textContent = JSON.stringify((() => {{ {script} }})())</script>"
        (self.folder / "probe.html").write_text(page.replace("</body>", probe + "</body>"))
        options = "--headless --no-sandbox --disable-gpu --disable-background-networking --user-data-dir=profile"
        done = self.shell(f"timeout 120 chromium {options} --dump-dom probe.html")
        answer = re.search(r"<body[^>]*>(.*?)\s*</body>", done.stdout, re.DOTALL)
        self.assertTrue(answer, done.stderr)
        return json.loads(html.unescape(answer[1]))

    def test_a_table_sorts_and_an_alignment_unfolds(self):
        script = """
            const table = document.querySelector("table"), first = table.querySelector("details");
            const column = () => [...table.tBodies[0].rows].map(row => parseFloat(row.cells[1].textContent));
            const before = column(), heights = [first.offsetHeight];
            first.querySelector("summary").click();
            heights.push(first.offsetHeight);
            table.rows[0].cells[1].click();
            const up = column();
            table.rows[0].cells[1].click();
            return [before, up, column(), heights, first.textContent, document.querySelectorAll("section").length];"""
        before, up, down, heights, text, sections = self.in_browser(" ".join(map(str, EXAMPLE)), script)
        self.assertNotEqual(before, up)
        self.assertEqual((up, down), (sorted(before), sorted(before, reverse=True)))
        self.assertGreater(heights[1], heights[0] + 100)
        self.assertRegex(text, r"Query  1 +M")
        self.assertEqual(sections, 5)

    def test_titles_stay_text_and_a_long_pair_gets_a_dot_plot(self):
        parts = [self.dna(700) for _ in range(5)]
        self.write("one", **{NASTY: "".join(parts)})
        self.write("other", **{NASTY: ("N" * 900).join([*parts[:1:-1], reverse_complement(parts[1]), parts[0]])})
        script = """
            const lines = [...document.querySelectorAll(".dots path")].map(path => path.getAttribute("d").split("M"));
            return [document.title, document.images.length, document.querySelector("summary").textContent,
                    lines.map(some => some.length - 1)];"""
        title, images, name, lines = self.in_browser("blastn -query one -subject other -html", script)
        self.assertEqual((title, images, lines), ("swsearch", 0, [4, 1]))
        self.assertEqual(name, re.sub("[\x1b\x9b\u202e]", "?", NASTY))

    def test_many_queries_share_the_page_and_it_says_what_is_left_out(self):
        gene = self.dna(60)
        self.write("queries", **{f"q{n}": gene for n in range(500)})
        self.write("targets", **{f"t{n}": gene for n in range(30)})
        script = """return [document.querySelectorAll("tbody tr").length,
                            document.querySelector("section").lastChild.textContent];"""
        rows, note = self.in_browser("-q queries -d targets -e 1e-9", script)
        self.assertEqual((rows, note), (5000, "Left out: 20 more targets. --outfmt 6 lists them all."))


if __name__ == "__main__":
    unittest.main()
