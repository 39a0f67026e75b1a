"""What a benchmark reports: our figure beside a baseline from the same run."""

from dataclasses import dataclass
from importlib import import_module


@dataclass(frozen=True)
class Result:
    name: str
    ours: float
    baseline: float
    unit: str
    at_most: float | None = None
    """The target for ours / baseline."""
    at_least: float | None = None

    @property
    def ratio(self):
        return self.ours / self.baseline

    @property
    def holds(self):
        under = self.at_most is None or self.ratio <= self.at_most
        return under and (self.at_least is None or self.ratio >= self.at_least)


def results_of(name):
    return import_module(f"tests.benchmarks.bench_{name}").run()
