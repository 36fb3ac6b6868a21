"""Times scikit-learn-intelex on a job written by `cargo xtask bench svm`.

The job names a file of float32 rows (class, then features), the rows to train on and to
predict, and the settings to try. The answer is the total time to fit and to predict, and the
calls of each setting.
"""

import json
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

try:
    import numpy as np
    from sklearnex.svm import SVC
except ImportError:
    sys.exit(77)


def best_time(work: Callable[[], Any], runs: int) -> tuple[Any, float]:
    """The result of `work` and its best time, of up to `runs` runs within two seconds."""
    times: list[float] = []
    while True:
        start = time.perf_counter()
        value = work()
        times.append(time.perf_counter() - start)
        if len(times) == runs or sum(times) > 2:
            return value, min(times)


def main() -> None:
    job = json.loads(Path(sys.argv[1]).read_text())
    rows = np.fromfile(job["file"], "<f4").reshape(-1, job["width"] + 1)
    train, test = (
        np.ascontiguousarray(rows[job[part], 1:]) for part in ("train", "test")
    )
    classes = rows[job["train"], 0].astype(int)
    runs = 5 if len(job["settings"]) == 1 else 1
    fit, predict, calls = 0.0, 0.0, []
    for gamma, cost in job["settings"]:
        svm = SVC(C=cost, gamma=gamma, cache_size=job["cache_megabytes"])
        fit += best_time(partial(svm.fit, train, classes), runs)[1]
        answers, seconds = best_time(partial(svm.predict, test), runs)
        predict += seconds
        calls.append(answers.tolist())
    print(json.dumps({"fit": fit, "predict": predict, "calls": calls}))


if __name__ == "__main__":
    main()
