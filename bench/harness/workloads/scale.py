"""Cattery alone: at ten times the usual work, and with bodies far larger than its memory."""

import itertools
import time
from collections.abc import Callable, Mapping
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

from .. import client, process, wars
from .. import results as r
from ..cattery import Cattery
from ..results import Results
from ..settings import Settings
from .connections import hold
from .idle import probes_for

APPS, JARS, CLASSES_PER_JAR, CONNECTIONS = 50, 50, 200, 1000
BLOCK = 1 << 20
BODY = 2048 * BLOCK


def run(settings: Settings, results: Results) -> None:
    if "cattery" not in settings.servers:
        return
    for row, times in ((r.USUAL, 1), (r.TENFOLD, 10)):
        apps = wars.distinct_apps(settings.scratch, APPS * times)
        results.add("scale-apps", row, _starts(settings, f"scale-apps-{row}", apps))

        jars = wars.distinct_jars(settings.scratch, JARS * times, CLASSES_PER_JAR)
        apps = {"bench": wars.release(settings.scratch / "jars.war", 0, jars)}
        results.add("scale-jars", row, _starts(settings, f"scale-jars-{row}", apps))

        with closing(Cattery(settings, "scale-connections", {"bench": wars.SMALL})) as server:
            server.start(client.PLAIN)
            results.add("scale-connections", row, hold(server, CONNECTIONS * times))
    _streams(settings, results)


def _starts(settings: Settings, label: str, apps: Mapping[str, Path]) -> dict[str, float]:
    with closing(Cattery(settings, label, apps)) as server:
        first = server.start(*probes_for(apps))
        server.settle()
        resident = server.resident_mb()
        server.stop()
        again = server.start(*probes_for(apps))
    return {r.FIRST_START: first * 1000, r.RESTART: again * 1000, r.RESIDENT: resident}


def _streams(settings: Settings, results: Results) -> None:
    app = settings.scratch / "streams"
    with ZipFile(wars.SMALL) as small:
        small.extractall(app)
    with (app / "large.bin").open("wb") as large:
        large.truncate(BODY)

    with closing(Cattery(settings, "scale-streams", {"bench": app})) as server:
        server.start(client.PLAIN)
        blocks = itertools.repeat(bytes(BLOCK), BODY // BLOCK)
        transfers: dict[str, Callable[[], int]] = {
            "upload": lambda: int(client.put(server.port, "/bench/stream", blocks, BODY)),
            "servlet download": lambda: client.download(server.port, f"/bench/stream?bytes={BODY}"),
            "static download": lambda: client.download(server.port, "/bench/large.bin"),
        }
        for row, transfer in transfers.items():
            process.forget_peak(server.pid)
            before, began = server.resident_mb(), time.monotonic()
            if (size := transfer()) != BODY:
                raise server.failure(f"moved {size} of {BODY} bytes in the {row}")
            duration, peak = time.monotonic() - began, process.peak_resident_mb(server.pid)
            figures = {r.PEAK: peak, r.GROWTH: peak - before, r.DURATION: duration * 1000}
            results.add("scale-streams", row, figures)
