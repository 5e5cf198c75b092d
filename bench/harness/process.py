"""What Linux tells about a process."""

import os
import time
from contextlib import suppress
from pathlib import Path


def children(pid: int) -> list[int]:
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):  # It has ended meanwhile.
            if int(stat.read_bytes().rpartition(b")")[2].split()[1]) == pid:
                found.append(int(stat.parent.name))
    return found


def cpu_seconds(pid: int) -> float:
    """User and system time of all its threads, the compiler's and the collector's too."""
    return time.clock_gettime(~pid << 3 | 2)  # The clock that clock_getcpuclockid(3) names.


def compiler_seconds(pid: int) -> float:
    """The CPU time of HotSpot's compiler threads that are alive."""
    nanoseconds = 0
    for thread in Path(f"/proc/{pid}/task").iterdir():
        with suppress(OSError):
            if b" CompilerThre" in (thread / "comm").read_bytes():
                nanoseconds += int((thread / "schedstat").read_text().split()[0])
    return nanoseconds / 1e9


def stolen_seconds() -> float:
    """For how long a hypervisor has kept a core from running, as the mean of those that we use."""
    ours = {f"cpu{core}" for core in os.sched_getaffinity(0)}
    rows = [line.split() for line in Path("/proc/stat").read_text().splitlines()]
    ticks = sum(int(row[8]) for row in rows if row[0] in ours)
    return ticks / os.sysconf("SC_CLK_TCK") / len(ours)


def resident_mb(pid: int) -> float:
    return _status_mb(pid, "VmRSS")


def peak_resident_mb(pid: int) -> float:
    return _status_mb(pid, "VmHWM")


def forget_peak(pid: int) -> None:
    Path(f"/proc/{pid}/clear_refs").write_text("5")


def _status_mb(pid: int, key: str) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().partition(f"{key}:")[2].split()[0]) / 1024
