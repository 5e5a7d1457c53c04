#!/usr/bin/env python3
"""Trains the model of --sensitive from a FASTA file of proteins, with NumPy and PyTorch. A GPU takes five minutes.

model.bin was trained on UniProtKB/Swiss-Prot of January 2014, by the UniProt Consortium (https://www.uniprot.org),
licensed under CC BY 4.0. context_model.cpp describes the file.
"""

import argparse
import pickle
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from families import AMINO_ACIDS, UNKNOWN, Example, encode, make_examples, read_sequences, without_relatives

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
WINDOW = 7
INPUTS = 32
BETWEEN = INPUTS - 1  # the code of the places between two examples
STATE_LIMIT = 63
DECOYS, DECOY_LENGTH = 512, 200


class Network(nn.Module):
    """Gives the log odds, in nats, of each amino acid at each position of a remote relative."""

    def __init__(self, width: int, layers: int) -> None:
        super().__init__()
        shapes = [(INPUTS, width, WINDOW), *[(width, width, WINDOW)] * (layers - 1), (width, UNKNOWN, 1)]
        self.layers = nn.ModuleList(nn.Conv2d(a, b, (1, size), padding=(0, size // 2)) for a, b, size in shapes)

    def forward(self, codes: Tensor) -> Tensor:
        # Each example sees zeros beyond its ends, as a query does.
        letters = torch.eye(INPUTS, device=DEVICE)[codes][:, None].permute(0, 3, 1, 2)
        is_between = (codes == BETWEEN)[:, None, None]
        state = self.layers[0](letters.masked_fill(is_between, 0))
        for layer in self.layers[1:-1]:
            state = state + layer(state.clamp(0, STATE_LIMIT).masked_fill(is_between, 0))
        return self.layers[-1](state.clamp(0, STATE_LIMIT))[:, :, 0].transpose(1, 2).float()


def optimise(model: nn.Module, steps: int, loss_of_a_batch: Callable[[], Tensor]) -> None:
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps, pct_start=0.1)
    for step in range(steps):
        with torch.autocast(DEVICE, torch.bfloat16, enabled=DEVICE == "cuda"):
            loss = loss_of_a_batch()
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
        schedule.step()
        if (step + 1) * 10 % steps < 10:
            print(f"step {step + 1}: loss {loss.item():.4f}", flush=True)


def random_stretches(total: int, count: int, length: int) -> Tensor:
    return torch.randint(total - length, (count, 1), device=DEVICE) + torch.arange(length, device=DEVICE)


def train_network(examples: Sequence[Example], arguments: argparse.Namespace) -> Network:
    gap = np.full(WINDOW // 2, BETWEEN, np.uint8)
    codes = np.concatenate([part for example in examples for part in (encode(example.letters), gap)])
    no_counts = np.zeros((len(gap), UNKNOWN), np.uint8)
    tallies = np.concatenate([part for example in examples for part in (example.counts, no_counts)])
    letters, counts = torch.from_numpy(codes).to(DEVICE), torch.from_numpy(tallies).to(DEVICE)
    print(f"{len(examples)} examples, {len(codes)} positions", flush=True)

    def shares_of(some: Tensor) -> Tensor:
        """A position with few relatives counts for less."""
        return some.float() / (some.sum(-1, keepdim=True) + 3)

    background = shares_of(counts[::16]).sum(0)
    background /= background.sum()
    network: Network = Network(arguments.width, arguments.layers).to(DEVICE, memory_format=torch.channels_last)

    def loss() -> Tensor:
        """It is least for the true log odds, so they need no normalising afterwards."""
        places = random_stretches(len(codes), arguments.batch, 512)
        odds, shares = network(letters[places].long()), shares_of(counts[places])
        return (shares.sum(-1, keepdim=True) * background * odds.expm1() - shares * odds).sum() / shares.sum()

    optimise(network, arguments.steps, loss)
    return network


def invent_decoys(examples: Sequence[Example], steps: int) -> bytes:
    """Sequences with the local patterns of proteins, from a network too small to learn any real one by heart."""
    codes = encode(b"".join(example.letters for example in examples[::4]))
    letters = torch.from_numpy(codes[codes < UNKNOWN]).to(DEVICE).long()
    embedding, memory, guess = nn.Embedding(UNKNOWN, 16), nn.GRU(16, 48, batch_first=True), nn.Linear(48, UNKNOWN)

    def loss() -> Tensor:
        some = letters[random_stretches(len(letters), 256, 128)]
        with torch.autocast(DEVICE, enabled=False):
            return nn.functional.cross_entropy(guess(memory(embedding(some[:, :-1]))[0]).transpose(1, 2), some[:, 1:])

    optimise(nn.ModuleList([embedding, memory, guess]).to(DEVICE), steps, loss)
    made, state = [letters[:DECOYS, None]], None
    with torch.no_grad():
        for _ in range(DECOY_LENGTH):
            output, state = memory(embedding(made[-1]), state)
            made.append(torch.multinomial(guess(output[:, 0]).softmax(1), 1))
    return bytes(AMINO_ACIDS[code] for code in torch.cat(made[1:], 1).flatten().tolist())


def model_file(network: Network, decoys: bytes) -> bytes:
    parts = [np.array([len(network.layers), DECOYS, DECOY_LENGTH], "<i4").tobytes()]
    for layer in network.layers:
        weights = layer.weight.detach()[:, :, 0].transpose(1, 2).cpu().numpy()
        factors = np.ceil(np.abs(weights).max((1, 2)) / 127 * 2**24).clip(1)
        biases = np.rint(layer.bias.detach().cpu().numpy() * 256)
        parts.append(np.concatenate([weights.shape, factors, biases]).astype("<i4").tobytes())
        parts.append(np.rint(weights / factors[:, None, None] * 2**24).astype(np.int8).tobytes())
    return b"".join([*parts, decoys])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("proteins", type=Path, help="FASTA, not compressed")
    parser.add_argument("model", type=Path, help="the file to write")
    parser.add_argument("--swsearch", type=Path, default=Path(__file__).parents[2] / "build/swsearch")
    parser.add_argument("--without", type=Path, metavar="FASTA", help="learn from no relative of these")
    parser.add_argument("--cache", type=Path, metavar="FILE", help="keep the examples there, for later runs")
    for name, usual in (("families", 25_000), ("width", 96), ("layers", 8), ("steps", 12_000), ("batch", 128)):
        parser.add_argument(f"--{name}", type=int, default=usual, metavar="N", help=f"by default {usual}")
    arguments = parser.parse_args()
    swsearch = arguments.swsearch.absolute()
    with tempfile.TemporaryDirectory() as folder:
        cache = arguments.cache or Path(folder, "examples")
        if not cache.exists():
            made = make_examples(swsearch, read_sequences(arguments.proteins), arguments.families, Path(folder))
            cache.with_suffix(".part").write_bytes(pickle.dumps(made))
            cache.with_suffix(".part").rename(cache)
        examples = pickle.loads(cache.read_bytes())
        if arguments.without:
            examples = without_relatives(swsearch, examples, arguments.without, Path(folder))
    torch.manual_seed(0)
    torch.backends.cudnn.benchmark = True
    network = train_network(examples, arguments)
    arguments.model.write_bytes(model_file(network, invent_decoys(examples, arguments.steps // 8)))


if __name__ == "__main__":
    main()
