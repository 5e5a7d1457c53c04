"""The files that the workloads search: the user's or generated ones, and what is derived from them."""

import argparse
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from sequences import (
    CLASSIC_LENGTHS,
    PHAGE_LAMBDA_BASES,
    SWISS_PROT_ENTRIES,
    Generator,
    Record,
    read_fasta,
    write_fasta,
    write_gzip,
)

FILES = {
    "classic": "the classic 20 queries",
    "few": "some tens of queries",
    "many": "some hundreds of queries",
    "proteome": "the proteins of a bacterium",
    "large": "Swiss-Prot, or a database like it",
    "small": "a database of some 10 million residues",
    "genes": "some thousands of 16S genes",
    "amplicons": "about a thousand 16S genes",
    "bacterium": "a genome like E. coli's",
    "strain": "the genome of another strain of that",
    "plasmid": "some 100,000 bases that are not in it",
    "chromosomes": "100 million bases",
    "genome": "a genome like phage lambda's",
    "reads": "a million short reads of that genome",
}


def existing(text: str) -> Path:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"there is no file {text}")
    return Path(text).absolute()


@dataclass
class Inputs:
    """Files are made on first use, as plain FASTA, which every peer reads."""

    folder: Path
    given: dict[str, Path | None]
    scale: float

    @staticmethod
    def add_arguments(parser: argparse.ArgumentParser) -> None:
        for name, meaning in FILES.items():
            parser.add_argument(f"--{name}", type=existing, metavar="FASTA", help=f"{meaning}; else a random one")
        parser.add_argument("--scale", type=float, default=1, help="shrinks the generated files, for a quick trial")

    @classmethod
    def from_arguments(cls, folder: Path, arguments: argparse.Namespace) -> "Inputs":
        return cls(folder, {name: getattr(arguments, name) for name in FILES}, arguments.scale)

    def provide(self, name: str, generated: Iterable[Record]) -> Path:
        given = self.given[name]
        if given and given.suffix != ".gz":
            return given
        return write_fasta(self.folder / f"{name}.fa", read_fasta(given) if given else generated)

    def generate_database(self, name: str, seed: int, entries: int) -> Path:
        queries = [*read_fasta(self.classic), *read_fasta(self.many)]
        return self.provide(name, Generator(seed).database(max(100, round(entries * self.scale)), queries))

    @cached_property
    def classic(self) -> Path:
        return self.provide("classic", Generator(1).queries(max(1, round(n * self.scale)) for n in CLASSIC_LENGTHS))

    @cached_property
    def many(self) -> Path:
        source = Generator(2)
        return self.provide("many", source.queries(source.length() for _ in range(max(2, round(500 * self.scale)))))

    @cached_property
    def few(self) -> Path:
        """If generated, they are among the many, whose relatives are in the generated databases."""
        return self.provide("few", islice(read_fasta(self.many), 0, None, 10))

    @cached_property
    def proteome(self) -> Path:
        source = Generator(13)
        return self.provide(
            "proteome", source.queries(source.length() for _ in range(max(2, round(1500 * self.scale))))
        )

    @cached_property
    def large(self) -> Path:
        return self.generate_database("large", 3, SWISS_PROT_ENTRIES)

    @cached_property
    def large_gzip(self) -> Path:
        given = self.given["large"]
        return given if given and given.suffix == ".gz" else write_gzip(self.folder / "large.fa.gz", self.large)

    @cached_property
    def small(self) -> Path:
        return self.generate_database("small", 4, 24_000)

    @cached_property
    def genes(self) -> Path:
        return self.provide("genes", Generator(5).genes(max(4, round(5000 * self.scale))))

    @cached_property
    def amplicons(self) -> Path:
        return self.provide("amplicons", islice(read_fasta(self.genes), 0, None, 5))

    @cached_property
    def bacterium(self) -> Path:
        return self.provide("bacterium", [("bacterium", Generator(14).dna(round(4.6e6 * self.scale)))])

    @cached_property
    def strain(self) -> Path:
        """If generated, it is the bacterium from another origin."""
        bases = "".join(letters for _, letters in read_fasta(self.bacterium))
        return self.provide("strain", [("strain", bases[len(bases) // 3 :] + bases[: len(bases) // 3])])

    @cached_property
    def plasmid(self) -> Path:
        return self.provide("plasmid", [("plasmid", Generator(15).dna(max(100, round(1e5 * self.scale))))])

    @cached_property
    def chromosomes(self) -> Path:
        return self.provide("chromosomes", []) if self.given["chromosomes"] else self.planted

    @cached_property
    def guides(self) -> Path:
        sources = [bases for _, bases in read_fasta(self.chromosomes)]
        cuts = Generator(16).cuts(sources, 20, max(2, round(1000 * self.scale)))
        return write_fasta(self.folder / "guides.fa", ((f"guide{i}", cut) for i, cut in enumerate(cuts)))

    @cached_property
    def head_of_large(self) -> Path:
        return write_fasta(self.folder / "head.fa", islice(read_fasta(self.large), max(2, round(20_000 * self.scale))))

    @cached_property
    def gene(self) -> Path:
        return write_fasta(self.folder / "gene.fa", [("gene", Generator(11).dna(1500))])

    @cached_property
    def planted(self) -> Path:
        """100 million bases, with 1,000 copies of the gene."""
        [(_, gene)] = read_fasta(self.gene)
        bases = Generator(12).planted(gene, max(2, round(1000 * self.scale)), 100_000)
        return write_fasta(self.folder / "planted.fa", [("planted", bases)])

    @cached_property
    def genome(self) -> Path:
        return self.provide("genome", [("genome", Generator(7).dna(max(300, round(PHAGE_LAMBDA_BASES * self.scale))))])

    @cached_property
    def reads(self) -> Path:
        genome = [bases for _, bases in read_fasta(self.genome)]
        return self.provide("reads", Generator(8).reads(genome, 150, max(2, round(1e6 * self.scale))))

    @cached_property
    def peptides(self) -> Path:
        proteins = [residues for _, residues in read_fasta(self.small)]
        cuts = Generator(10).cuts(proteins, 12, max(2, round(5000 * self.scale)))
        return write_fasta(self.folder / "peptides.fa", ((f"peptide{i}", cut) for i, cut in enumerate(cuts)))

    def sample(self, source: Path, count: int) -> Path:
        """Evenly spaced records."""
        records = list(read_fasta(source))
        return write_fasta(self.folder / f"{count}-of-{source.name}", records[:: max(1, len(records) // count)][:count])

    @cached_property
    def tenfold(self) -> Path:
        path = self.folder / "tenfold.fa"
        with path.open("wb") as out:
            for _ in range(10):
                with self.large.open("rb") as copy:
                    shutil.copyfileobj(copy, out)
                out.write(b"\n")
        return path

    def classic_query(self, length: int) -> Path:
        """The classic query that is nearest in length."""
        nearest = min(read_fasta(self.classic), key=lambda record: abs(len(record[1]) - length))
        return write_fasta(self.folder / f"classic{length}.fa", [nearest])

    def query_of(self, length: int) -> Path:
        """The start of the small database's longest sequence, repeated if that is too short."""
        longest = max((residues for _, residues in read_fasta(self.small)), key=len)
        residues = (longest * (length // len(longest) + 1))[: max(1, round(length * self.scale))]
        return write_fasta(self.folder / f"length{length}.fa", [(f"length{length}", residues)])
