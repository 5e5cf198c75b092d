"""The time from exec to the first reply."""

from collections.abc import Mapping
from pathlib import Path

from .. import client, wars
from .. import results as r
from ..cattery import Cattery
from ..client import Probe
from ..embedded import Jetty
from ..fleet import fleet
from ..results import Results
from ..settings import Settings
from ..tomcat import Tomcat, TomcatWithArchive


def small(settings: Settings, results: Results) -> None:
    war = wars.release(settings.scratch / "libraries.war", 0, wars.libraries())
    _run(settings, results, "start-small", {"bench": war}, client.PLAIN)


def spring(settings: Settings, results: Results) -> None:
    _run(settings, results, "start-spring", {"spring": wars.SPRING}, client.SPRING)


def _run(
    settings: Settings, results: Results, table: str, apps: Mapping[str, Path], probe: Probe
) -> None:
    with fleet(settings, table, [Cattery, Tomcat, TomcatWithArchive, Jetty], apps) as servers:
        # Unmeasured: it also brings the servers' own files into the page cache.
        for server in servers:
            server.start(probe)
            server.settle()
            server.stop()
        for server in settings.turns(servers):
            results.add(table, server.name, {r.RESTART: server.start(probe) * 1000})
            server.stop()
        for server in settings.turns([s for s in servers if not isinstance(s, TomcatWithArchive)]):
            server.install()
            results.add(table, server.name, {r.FIRST_START: server.start(probe) * 1000})
            server.stop()
