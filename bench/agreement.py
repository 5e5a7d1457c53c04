"""Checks that a peer's best hits have the same scores in swsearch."""

from pathlib import Path

from programs import TOP, Peer, Swsearch, first_word
from sequences import read_fasta


def unusual_ids(path: Path, suspects: set[str], letters: str) -> set[str]:
    return {first_word(h) for h, s in read_fasta(path) if first_word(h) in suspects and not set(s) <= set(letters)}


def check_agreement(ours: Swsearch, peer: Peer, queries: Path, database: Path, devices: str) -> dict[str, int]:
    """Searches again with the peer's gap costs, and stops the benchmark at a difference.

    Each peer has its own scores for rare letters and ambiguity codes, so pairs that have any are excused.
    """
    theirs = list(peer.hits(queries, database))
    # The list is long enough for the peer's last hit even when many targets tie with it.
    options = [*peer.scoring, "--plain", "-k", str(50 * TOP), "-e", "inf", "--outfmt", "6 qseqid sseqid score"]
    ours.search(queries, database, "--devices", devices, *options)
    rows = (line.split("\t") for line in ours.result.read_text(errors="replace").splitlines())
    scores = {(query, target, int(score)) for query, target, score in rows}

    differing = [hit for hit in theirs if hit[2] > 0 and hit not in scores]
    suspects = {name for query, target, _ in differing for name in (query, target)}
    unusual = (
        unusual_ids(queries, suspects, peer.letters) | unusual_ids(database, suspects, peer.letters)
        if suspects
        else set()
    )
    wrong = [hit for hit in differing if hit[0] not in unusual and hit[1] not in unusual]
    if wrong or not theirs:
        raise SystemExit(
            f"{peer.name} and swsearch disagree on {len(wrong)} of {len(theirs)} hits, such as {wrong[:3]}"
        )
    return {"compared": len(theirs), "excused": len(differing)}
