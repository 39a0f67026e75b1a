"""A run that stores every verdict, beside a bare async loop that sends the same requests and keeps nothing.

Each side is a process of its own, and the mock times it from its first request to its last reply. The second figure
is the whole process, with start-up and the closing of the plan.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from governance.services.accounts.saved_login import save_login
from governance.services.calibrating.history import history
from tests.benchmarks.results import Result
from tests.support.judging import add, bring
from tests.support.mock_model import MockModel, fails_bad
from tests.support.team import Team

CASES, CONCURRENCY, DELAY = 2000, 64, 0.5
BARE = """
import asyncio, json, sys, openai

async def main(url, path, concurrency):
    bodies = iter(json.load(open(path)))
    async with openai.AsyncOpenAI(base_url=url, api_key="none") as client:
        async def work():
            for body in bodies:
                await client.chat.completions.create(**body)
        await asyncio.gather(*(work() for _ in range(int(concurrency))))

asyncio.run(main(*sys.argv[1:]))
"""


def rates(model, command, **settings):
    """Cases a second: while calling, and over the whole process."""
    arrivals = []

    def answer(request):
        arrivals.append(time.perf_counter())
        return fails_bad(request, delay=DELAY)

    model.script, start = answer, time.perf_counter()
    subprocess.run([sys.executable, *map(str, command)], check=True, capture_output=True, env=os.environ | settings)
    whole = time.perf_counter() - start
    assert len(arrivals) == CASES
    return CASES / (arrivals[-1] + DELAY - arrivals[0]), CASES / whole


def run():
    with tempfile.TemporaryDirectory() as name, MockModel() as model:
        team = Team(Path(name) / "home")
        team.criterion()
        add(team, model.judge())
        team.plan(judge="mock")
        bring(team, CASES // 2, CASES // 2)
        save_login(team.owner)
        command = ["-m", "governance", "judge", "run", "polite", "--judge", "mock", "--concurrency", CONCURRENCY]
        ours = rates(model, command, GOVERNANCE_HOME=str(team.home), GOVERNANCE_DATABASE_URL="", GOVERNANCE_TOKEN="")
        assert history(team.owner, "polite")[-1].figures.tally.cases == CASES
        team.workspace.database.close()
        bodies = Path(name) / "bodies.json"
        bodies.write_text(json.dumps([request.body for request in model.requests]))
        bare = rates(model, ["-c", BARE, model.url, bodies, CONCURRENCY])
    title = f"Judge run, {CASES:,} cases at concurrency {CONCURRENCY}, against a bare loop"
    return [
        Result(title, ours[0], bare[0], "cases/s", at_least=0.9),
        Result("The same, with start-up and closing the plan", ours[1], bare[1], "cases/s"),
    ]
