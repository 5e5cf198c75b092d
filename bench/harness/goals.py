"""What Cattery is to achieve."""

from dataclasses import dataclass

from . import results as r
from .results import Results, number

PEERS = ("tomcat", "jetty", "undertow")


@dataclass(frozen=True)
class Goal:
    """A bound for one row's median: a multiple of the median of `against`, or else absolute."""

    table: str
    figure: str
    text: str
    bound: float
    against: str | None = None
    at_least: bool = False
    row: str = "cattery"

    def judge(self, results: Results) -> tuple[bool, str] | None:
        """Whether it is met, and by which figures. None if they were not measured."""
        medians = results.medians(self.table, self.figure)
        if self.row not in medians or (self.against and self.against not in medians):
            return None
        ours = medians[self.row]
        limit = self.bound * (medians[self.against] if self.against else 1)
        met = ours >= limit if self.at_least else ours <= limit
        side = "least" if self.at_least else "most"
        return met, f"{number(ours)}, at {side} {number(limit)}"


def _less(table: str, figure: str, times: float = 1, peer: str = "tomcat") -> Goal:
    text = f"no more than {peer}" if times == 1 else f"{times} times less than {peer}"
    return Goal(table, figure, text, 1 / times, peer)


def _ahead(table: str, *times: float) -> list[Goal]:
    against_tomcat = [_less(table, r.CPU, factor) for factor in times]
    return against_tomcat + [_less(table, r.CPU, peer=peer) for peer in PEERS]


def _idle(table: str) -> list[Goal]:
    return [
        _less(table, r.RESIDENT, 1.5),
        _less(table, r.RESIDENT_RESTARTED, 1.5),
        Goal(table, r.IDLE_CPU, "0.5% of a core at most", 5),
    ]


def _linear(table: str, *figures: str) -> list[Goal]:
    text = "grows no faster than the work"
    return [Goal(table, figure, text, 10, r.USUAL, row=r.TENFOLD) for figure in figures]


GOALS = [
    *_ahead("plain", 2, 3),
    *_ahead("json", 2, 3),
    *_ahead("html", 1.3),
    _less("spring", r.CPU),
    _less("spring", r.P99),
    _less("static", r.CPU, 3),
    Goal("static", r.CPU, "within 1.3 times nginx", 1.3, "nginx"),
    Goal("blocking", r.THROUGHPUT, "0.95 of tomcat's", 0.95, "tomcat", at_least=True),
    _less("blocking", r.QUICK_P99),
    _less("start-small", r.RESTART, 4),
    _less("start-small", r.FIRST_START, 1.5),
    _less("start-spring", r.RESTART, 2),
    _less("start-spring", r.FIRST_START),
    _less("redeploy", r.REDEPLOY, 5),
    *_idle("idle-1"),
    *_idle("idle-50"),
    _less("connections", r.RESIDENT),
    _less("connections", r.GROWTH),
    *_linear("scale-apps", r.FIRST_START, r.RESTART, r.RESIDENT),
    *_linear("scale-jars", r.FIRST_START, r.RESTART, r.RESIDENT),
    *_linear("scale-connections", r.RESIDENT),
    # This time has no fixed part, so noise alone would decide a bound of exactly ten.
    Goal("scale-connections", r.DURATION, "12 times as long at most", 12, r.USUAL, row=r.TENFOLD),
    *(
        Goal("scale-streams", r.GROWTH, f"{row} takes a tenth of its size at most", 204.8, row=row)
        for row in ("upload", "servlet download", "static download")
    ),
]
