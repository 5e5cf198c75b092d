"""Prints the results."""

from .goals import GOALS
from .results import COMPILING, STOLEN, Results, number

WARM_PERCENT = 5
QUIET_PERCENT = 10


def print_table(results: Results, table: str) -> None:
    print(f"\n{table}")
    for figure, rows in results.tables[table].items():
        medians = results.medians(table, figure)
        if figure == COMPILING:
            _warn_if_cold(medians)
            continue
        if figure == STOLEN:
            _warn_if_crowded(max(medians.values()))
            continue
        first = next(iter(rows))
        compared = first in ("cattery", "usual") and len(rows) > 1
        heading = f"{'/ ' + first:>11}" if compared else ""
        print(f"  {figure:<36}{'median':>9}{'range':>22}{heading}")
        for row, samples in rows.items():
            spread = f"{number(min(samples))} to {number(max(samples))}" if samples[1:] else ""
            has_ratio = compared and row != first and medians[first] > 0
            ratio = f"{medians[row] / medians[first]:.2f}" if has_ratio else ""
            print(f"    {row:<34}{number(medians[row]):>9}{spread:>22}{ratio:>11}".rstrip())


def _warn_if_cold(compiling: dict[str, float]) -> None:
    for server, percent in compiling.items():
        if percent > WARM_PERCENT:
            print(f"    {server} is not warm: {percent:.0f}% of that is the JIT. Raise --warmup.")


def _warn_if_crowded(stolen: float) -> None:
    if stolen > QUIET_PERCENT:
        print(f"    A hypervisor withheld {stolen:.0f}% of the cores' time. Find a quieter hour.")


def print_goals(results: Results) -> bool:
    """Returns whether all those that were measured are met."""
    verdicts = [(goal, verdict) for goal in GOALS if (verdict := goal.judge(results))]
    print()
    for goal, (met, figures) in verdicts:
        word = "met" if met else "MISSED"
        print(f"{word:<7}{goal.table:<18}{goal.figure}: {goal.text} ({figures})")
    count = sum(met for _, (met, _) in verdicts)
    print(f"{count} of {len(verdicts)} goals met, and {len(GOALS) - len(verdicts)} not measured.")
    return count == len(verdicts)
