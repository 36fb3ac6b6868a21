"""Times parasail's Smith-Waterman on every pair of proteins.

Usage: parasail_pairs.py FILE PROCESSES

FILE holds one sequence to a line. Each of parasail's profile kernels is tried on a
sample, and the fastest is timed on all pairs. The C functions are called directly, to
keep Python's share of the time small.
"""

import importlib
import importlib.util
import json
import multiprocessing
import sys
import time
from functools import partial
from pathlib import Path

NOT_INSTALLED = 77
KERNELS = [("striped", "sat"), ("striped", "16"), ("scan", "sat"), ("scan", "16")]
SAMPLE = 60


def total(
    sequences: list[bytes], kernel: tuple[str, str], step: int, first: int
) -> int:
    """The summed scores of every step-th query against itself and those before it."""
    parasail = importlib.import_module("parasail")
    library = importlib.import_module("parasail.bindings_v2")._lib
    layout, width = kernel
    create = getattr(parasail, f"profile_create_{width}")
    align = getattr(library, f"parasail_sw_{layout}_profile_{width}")
    score, free = library.parasail_result_get_score, library.parasail_result_free
    scores = 0
    for query in range(first, len(sequences), step):
        profile = create(sequences[query].decode(), parasail.blosum62)
        for target in sequences[: query + 1]:
            result = align(profile.pointer, target, len(target), 12, 1)
            scores += score(result)
            free(result)
    return scores


def main() -> int:
    if importlib.util.find_spec("parasail") is None:
        return NOT_INSTALLED
    sequences, processes = Path(sys.argv[1]).read_bytes().split(), int(sys.argv[2])
    sample = sequences[:: max(len(sequences) // SAMPLE, 1)]

    def trial(kernel: tuple[str, str]) -> float:
        start = time.perf_counter()
        total(sample, kernel, 1, 0)
        return time.perf_counter() - start

    trial(KERNELS[0])
    kernel = min(KERNELS, key=trial)
    with multiprocessing.get_context("fork").Pool(processes) as pool:
        start = time.perf_counter()
        sums = pool.map(partial(total, sequences, kernel, processes), range(processes))
        seconds = time.perf_counter() - start
    print(
        json.dumps({"kernel": "_".join(kernel), "seconds": seconds, "sum": sum(sums)})
    )
    return 0


if __name__ == "__main__":
    sys.exit(main())
