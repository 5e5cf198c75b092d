"""One run, from the command line to the report."""

import resource
import signal
import sys
import tempfile
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException
from pathlib import Path

from . import chart, prepare, report
from .options import parse
from .results import Results
from .settings import BUILD, ROOT, BenchError, Settings
from .workloads import connections, idle, redeploy, requests, scale, start

OTHER_WORKLOADS = {
    "start-small": start.small,
    "start-spring": start.spring,
    "redeploy": redeploy.run,
    "idle": idle.run,
    "connections": connections.run,
    "scale": scale.run,
}


class Run:
    """Prints and saves after each workload, so that one that fails loses no other's figures."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.results = Results(prepare.describe(settings))
        self.file = BUILD / time.strftime("figures-%Y%m%d-%H%M%S.json")
        self.failed: list[str] = []
        self._printed = 0

    def measure(self, workloads: list[str]) -> None:
        print(*self.results.conditions, sep="\n", flush=True)
        if names := [name for name in workloads if name in requests.PROBES]:
            with self._step("requests"), requests.serving(self.settings, names) as servers:
                for name in names:
                    with self._step(name):
                        requests.run(self.settings, self.results, name, servers)
        for name, workload in OTHER_WORKLOADS.items():
            if name in workloads:
                with self._step(name):
                    workload(self.settings, self.results)
        print(f"\nThe figures are in {self.file}")

    @contextmanager
    def _step(self, name: str) -> Iterator[None]:
        try:
            yield
        except (BenchError, OSError, HTTPException) as error:
            print(f"\n{name} failed: {error}", file=sys.stderr)
            self.failed.append(name)
        for table in list(self.results.tables)[self._printed :]:
            report.print_table(self.results, table)
        self._printed = len(self.results.tables)
        sys.stdout.flush()
        self.results.save(self.file)


def main() -> int:
    options = parse([*requests.PROBES, *OTHER_WORKLOADS])
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the servers are stopped.
    try:
        results, failed = (_load(options.load), []) if options.load else _measure(options)
    except (BenchError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    all_met = report.print_goals(results)
    svg = chart.draw(results)
    for folder in (BUILD, ROOT / "docs") if options.chart else (BUILD,):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "performance.svg").write_text(svg, encoding="utf-8")
    if failed:
        print(f"These failed: {', '.join(failed)}", file=sys.stderr)
        return 2
    return 0 if all_met else 1


def _load(files: list[Path]) -> Results:
    results = Results.load(files[0])
    for file in files[1:]:
        results.tables.update(Results.load(file).tables)
    print(*results.conditions, sep="\n")
    for table in results.tables:
        report.print_table(results, table)
    return results


def _measure(options: Namespace) -> tuple[Results, list[str]]:
    if not options.no_build:
        prepare.build(options.build_cattery)
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with tempfile.TemporaryDirectory(prefix="cattery-bench-") as scratch:
        settings = Settings(
            servers=list(options.only),
            warmup=options.warmup,
            rounds=options.rounds,
            seconds=options.seconds,
            connections=options.connections,
            rest=options.rest,
            cattery=options.cattery,
            jdk=options.jdk,
            jvm_options=options.jvm_option,
            scratch=Path(scratch),
        )
        prepare.unpack(settings)
        run = Run(settings)
        run.measure(options.workloads)
    return run.results, run.failed
