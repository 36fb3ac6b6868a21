"""Times ESM-2 in PyTorch and saves its embeddings.

Usage: torch_esm.py MODEL_FOLDER WORK_FOLDER THREADS

WORK_FOLDER holds `sequences`, one a line. It receives `float32` and `bfloat16`:
each residue's embedding in that precision, as little-endian 32-bit floats.
"""

import importlib
import json
import sys
import time
from pathlib import Path
from typing import Any

NOT_INSTALLED = 77
LETTERS = "....LAGVSERTIDPKQNFYMHWCXBUZO"
START, PAD, END = 0, 1, 2
# Tokens in a batch, padding included. With 0, each sequence is on its own.
BUDGETS = {"float32": [0], "bfloat16": [0, 2048]}


def batches(sequences: list[str], budget: int) -> list[list[int]]:
    groups: list[list[int]] = []
    for index in sorted(range(len(sequences)), key=lambda i: len(sequences[i])):
        if not groups or (len(groups[-1]) + 1) * (len(sequences[index]) + 2) > budget:
            groups.append([])
        groups[-1].append(index)
    return groups


def embed(torch: Any, model: Any, sequences: list[str], budget: int) -> Any:
    embeddings = {}
    for batch in batches(sequences, budget):
        rows = [[START, *map(LETTERS.index, sequences[i]), END] for i in batch]
        width = max(map(len, rows))
        tokens = torch.tensor([row + [PAD] * (width - len(row)) for row in rows])
        output = model(tokens, attention_mask=tokens != PAD).last_hidden_state
        for index, vectors in zip(batch, output, strict=True):
            embeddings[index] = vectors[1 : len(sequences[index]) + 1]
    return torch.cat([embeddings[index] for index in sorted(embeddings)])


def main() -> int:
    folder, work, threads = sys.argv[1:]
    try:
        torch = importlib.import_module("torch")
        transformers = importlib.import_module("transformers")
    except ImportError:
        return NOT_INSTALLED
    torch.set_num_threads(int(threads))
    sequences = Path(work, "sequences").read_text().split()
    seconds = {}
    for precision, budgets in BUDGETS.items():
        model = transformers.EsmModel.from_pretrained(
            folder, add_pooling_layer=False, dtype=getattr(torch, precision)
        )
        times = []
        with torch.inference_mode():
            embed(torch, model, sequences[:1], 0)
            for budget in budgets:
                start = time.perf_counter()
                embeddings = embed(torch, model, sequences, budget)
                times.append(time.perf_counter() - start)
        embeddings.float().numpy().astype("<f4").tofile(Path(work, precision))
        seconds[precision] = min(times)
    print(json.dumps(seconds))
    return 0


if __name__ == "__main__":
    sys.exit(main())
