"""Times a scikit-learn random forest.

Usage: sklearn_forest.py FILE ROWS THREADS MODULE

FILE holds the labels and then each feature, as little-endian 32-bit floats.
MODULE is sklearn.ensemble or sklearnex.ensemble.
"""

import importlib
import json
import sys
import time

NOT_INSTALLED = 77


def main() -> int:
    path, rows, threads, module = sys.argv[1:]
    try:
        numpy = importlib.import_module("numpy")
        ensemble = importlib.import_module(module)
    except ImportError:
        return NOT_INSTALLED
    table = numpy.fromfile(path, dtype="<f4").reshape(-1, int(rows)).T
    labels, features = table[:, 0].astype(int), table[:, 1:]
    forest = ensemble.RandomForestClassifier(
        n_estimators=500,
        min_samples_split=11,
        oob_score=True,
        n_jobs=int(threads),
        random_state=1,
    )
    start = time.perf_counter()
    forest.fit(features, labels)
    seconds = time.perf_counter() - start
    print(json.dumps({"seconds": seconds, "error": 1 - float(forest.oob_score_)}))
    return 0


if __name__ == "__main__":
    sys.exit(main())
