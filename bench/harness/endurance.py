"""One server under load, redeploys and bad clients at once."""

import argparse
import itertools
import statistics
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from http.client import HTTPException
from pathlib import Path
from random import Random

from . import bad_clients, client, prepare, wars
from .cattery import Cattery
from .client import Probe
from .options import JVM_OPTIONS, count, default_jdk
from .settings import ROOT, BenchError, Settings

# A heap that is resident from the start cannot pass for growth.
OPTIONS = [*JVM_OPTIONS, "-XX:+AlwaysPreTouch"]
PROBES = [client.PLAIN, Probe("/bench/json?id=7", '"id":7'), Probe("/bench/html", "</html>")]
GOOD_CLIENTS = 8
MOST_GROWTH = {"resident MB": 0.03, "threads": 0.25, "open files": 0.1}


class Endurance:
    def __init__(self, server: Cattery) -> None:
        self.server = server
        self.over = threading.Event()
        self.done: list[Counter[str]] = []
        self.failures: list[str] = []
        self.samples: list[dict[str, float]] = []
        self._random = Random(1)
        self._releases = itertools.count(1)

    def run(self, seconds: int) -> None:
        visits: list[tuple[str, float, Callable[[], int]]] = [
            ("redeploys", 5, self._redeploy),
            ("bad visits", 0.1, self._misbehave),
            ("samples", 0.5, self._sample),
        ]
        visits += [("good requests", 0.2, partial(self._ask, n)) for n in range(GOOD_CLIENTS)]
        threads = [threading.Thread(target=self._repeat, args=visit) for visit in visits]
        for thread in threads:
            thread.start()
        try:
            self.over.wait(seconds)
        finally:
            self.over.set()
            for thread in threads:
                thread.join()

    def _repeat(self, name: str, pause: float, visit: Callable[[], int]) -> None:
        self.done.append(done := Counter[str]())
        while not self.over.wait(pause):
            try:
                done[name] += visit()
            except (BenchError, OSError, HTTPException) as error:
                self.failures.append(f"{name}: {error!r}")
                self.over.set()

    def _ask(self, number: int) -> int:
        probe = PROBES[number % len(PROBES)]
        with closing(client.connect(self.server.port)) as connection:
            for _ in range(25):
                if not client.get(connection, probe):
                    raise BenchError(f"{probe.path} got a wrong answer")
        return 25

    def _redeploy(self) -> int:
        war = self.server.settings.scratch / "next.war"
        self.server.redeploy(wars.release(war, next(self._releases)))
        return 1

    def _misbehave(self) -> int:
        with suppress(ConnectionResetError, BrokenPipeError):
            self._random.choice(bad_clients.ALL)(self.server.port, self._random)
        return 1

    def _sample(self) -> int:
        process = Path(f"/proc/{self.server.pid}")
        threads, files = (len(list((process / each).iterdir())) for each in ("task", "fd"))
        resident = self.server.resident_mb()
        self.samples.append({"resident MB": resident, "threads": threads, "open files": files})
        return 1

    def judge(self) -> None:
        """Prints the lower quartile of each sixth of the run. The first is for warming up."""
        for name, number in sum(self.done, Counter[str]()).items():
            print(f"{name:>14} {number:,}")
        size = len(self.samples) // 6
        for figure, most in MOST_GROWTH.items() if size > 1 else ():
            values = [sample[figure] for sample in self.samples]
            sixths = [statistics.quantiles(values[n * size :][:size])[0] for n in range(6)]
            print(f"{figure:>14}", *(f"{value:7.0f}" for value in sixths))
            if sixths[-1] > sixths[1] * (1 + most):
                self.failures.append(f"{figure}: grew by over {most:.0%}")


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="bench/endure",
        description=__doc__,
        epilog="Exits with 1 if the server ends or grows, or a good request or a redeploy fails.",
    )
    parser.add_argument("--minutes", type=count, default=30, metavar="N", help="how long (30)")
    parser.add_argument("--no-build", action="store_true", help="uses what is in build/")
    options = parser.parse_args()
    try:
        if not options.no_build:
            prepare.build(True)
        with tempfile.TemporaryDirectory(prefix="cattery-bench-") as scratch:
            binary, jdk = ROOT / "build/bin/cattery", Path(default_jdk() or "")
            settings = Settings([], 0, 0, 0, 0, 0, binary, jdk, OPTIONS, Path(scratch))
            with closing(Cattery(settings, "endure", {"bench": wars.SMALL})) as server:
                server.start(*PROBES)
                endurance = Endurance(server)
                began = time.monotonic()
                endurance.run(options.minutes * 60)
                print(f"After {(time.monotonic() - began) / 60:.1f} minutes:")
    except (BenchError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    endurance.judge()
    print(*endurance.failures or ["Nothing failed, and nothing grew."], sep="\n")
    return 1 if endurance.failures else 0
