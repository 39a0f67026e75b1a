"""Runs every benchmark, or those named, and prints one table: python -m tests.benchmarks [NAME ...]"""

import os
import platform
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from governance.cli.output import say, say_table, warn
from tests.benchmarks.results import results_of


def row(result):
    targets = [f"{word} {limit:.3g}" for word, limit in (("<=", result.at_most), (">=", result.at_least)) if limit]
    verdict = ("met" if result.holds else "MISSED") if targets else ""
    figures = (
        f"{value:{',.0f' if value >= 1000 else '.4g'}} {result.unit}" for value in (result.ours, result.baseline)
    )
    return [result.name, *figures, f"{result.ratio:.2f}", " and ".join(targets), verdict]


names = sys.argv[1:] or sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
results = []
for name in names:
    warn(f"Running {name}")
    # Each in a new process: a child's peak memory reads no lower than its parent's, which an earlier benchmark raises.
    with ProcessPoolExecutor(1, get_context("spawn")) as alone:
        results += alone.submit(results_of, name).result()
say(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
say_table(["Benchmark", "Ours", "Baseline", "Ratio", "Target", ""], map(row, results))
