"""Exact Smith-Waterman search of protein and nucleotide databases, on NVIDIA GPUs or the CPU.

>>> hits = swsearch.search("MKWCHYPMFQEK", "uniprot.fa.gz", max_target_seqs=10)
>>> proteins = swsearch.Database("uniprot.fa.gz")  # for many searches
>>> proteins.search("queries.fa", iterations=3).to_pandas()

Options have the names of the program's, with underscores; `swsearch --help` lists them.
"""

from ._core import version as __version__
from ._results import Hit, Query, Result
from ._running import SearchWarning
from ._searches import Database, scores, search, write

__all__ = ["Database", "Hit", "Query", "Result", "SearchWarning", "__version__", "scores", "search", "write"]
