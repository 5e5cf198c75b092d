"""What a server takes while it has nothing to do. The servers rest side by side."""

import time
from collections.abc import Iterable

from .. import client, wars
from .. import results as r
from ..cattery import Cattery
from ..client import Probe
from ..embedded import Jetty
from ..fleet import fleet, settle
from ..results import Results
from ..settings import Settings
from ..tomcat import Tomcat


def run(settings: Settings, results: Results) -> None:
    for count in (1, 50):
        _run(settings, results, count)


def probes_for(apps: Iterable[str]) -> list[Probe]:
    return [Probe(f"/{app}/plain", client.PLAIN.expected) for app in apps]


def _run(settings: Settings, results: Results, count: int) -> None:
    table = f"idle-{count}"
    apps = wars.distinct_apps(settings.scratch, count)
    with fleet(settings, table, [Cattery, Tomcat, Jetty], apps) as servers:
        for server in servers:
            server.start(*probes_for(apps))
        settle(servers)
        time.sleep(settings.rest)
        # One long sample, since a median would hide work that is done every ten seconds.
        before = [server.cpu_seconds() for server in servers]
        time.sleep(settings.rest)
        for server, cpu in zip(servers, before, strict=True):
            idle_cpu = (server.cpu_seconds() - cpu) * 1000 / settings.rest
            results.add(
                table, server.name, {r.RESIDENT: server.resident_mb(), r.IDLE_CPU: idle_cpu}
            )

        for server in servers:
            server.stop()
            server.start(*probes_for(apps))
        time.sleep(settings.rest)
        for server in servers:
            results.add(table, server.name, {r.RESIDENT_RESTARTED: server.resident_mb()})
