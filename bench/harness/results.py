"""The samples of a run, and their file."""

import json
import statistics
from dataclasses import asdict, dataclass, field
from pathlib import Path

CPU = "CPU per request, µs"
COMPILING = "of which compiling, %"
STOLEN = "the cores' time that a hypervisor withheld, %"
THROUGHPUT = "requests a second"
P99 = "p99, ms"
QUICK_P99 = "p99 of quick requests, ms"
FIRST_START = "first start, ms"
RESTART = "restart, ms"
REDEPLOY = "redeploy outside the app's code, ms"
OWN_TIME = "the app's code, ms"
RESIDENT = "resident, MB"
RESIDENT_RESTARTED = "resident after a restart, MB"
IDLE_CPU = "idle CPU, ms a second"
GROWTH = "growth, MB"
PEAK = "peak resident, MB"
DURATION = "time, ms"

USUAL = "usual"
TENFOLD = "tenfold"


@dataclass
class Results:
    """Samples by table, figure and row. A row is a server, or a case where Cattery runs alone."""

    conditions: list[str]
    tables: dict[str, dict[str, dict[str, list[float]]]] = field(default_factory=dict)

    def add(self, table: str, row: str, figures: dict[str, float]) -> None:
        for figure, sample in figures.items():
            rows = self.tables.setdefault(table, {}).setdefault(figure, {})
            rows.setdefault(row, []).append(sample)

    def medians(self, table: str, figure: str) -> dict[str, float]:
        rows = self.tables.get(table, {}).get(figure, {})
        return {row: statistics.median(samples) for row, samples in rows.items()}

    def save(self, file: Path) -> None:
        file.write_text(json.dumps(asdict(self), indent=1, ensure_ascii=False), encoding="utf-8")

    @staticmethod
    def load(file: Path) -> "Results":
        return Results(**json.loads(file.read_text(encoding="utf-8")))


def number(value: float) -> str:
    """At least three digits, but for what is less than 1."""
    return f"{value:,.{0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 2}f}"
