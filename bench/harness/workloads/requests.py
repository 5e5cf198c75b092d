"""The cost of a request. The workloads share their servers, and so their warm-up."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from .. import client, process, wars
from .. import results as r
from ..cattery import Cattery, LoggingCattery
from ..client import Probe
from ..embedded import Jetty, Undertow
from ..fleet import fleet, settle
from ..nginx import Nginx
from ..results import Results
from ..server import Server
from ..settings import Settings
from ..tomcat import Tomcat

PROBES = {
    "plain": client.PLAIN,
    "json": Probe("/bench/json?id=7", '{"id":7,'),
    "html": Probe("/bench/html", "Pâté"),
    "static": Probe(f"/bench/{wars.STATIC_FILE}", wars.STATIC_TEXT),
    "blocking": Probe("/bench/blocking", "Rested"),
    "spring": client.SPRING,
}
BLOCKED_CONNECTIONS, QUICK_CONNECTIONS = 150, 4


@contextmanager
def serving(settings: Settings, names: list[str]) -> Iterator[list[Server]]:
    apps = {"bench": wars.with_static_file(settings.scratch / "bench.war")}
    if "spring" in names:
        apps["spring"] = wars.SPRING
    kinds: list[type[Server]] = [Cattery, LoggingCattery, Tomcat, Jetty, Undertow]
    if "static" in names:
        kinds.append(Nginx)
    with fleet(settings, "requests", kinds, apps) as servers:
        for server in servers:
            server.start(*(PROBES[name] for name in names if _takes(server, name)))
        yield servers


def run(settings: Settings, results: Results, name: str, servers: list[Server]) -> None:
    first = not results.tables
    servers = [server for server in servers if _takes(server, name)]
    measure = _beside_blocking if name == "blocking" else _cost
    # After the first workload, most of a server is compiled. Spring is as much code again.
    share = 2 if name == "spring" else 1 if first else 0.4
    for server in servers:
        seconds = 1 if isinstance(server, Nginx) else max(1, round(share * settings.warmup))
        measure(server, PROBES[name].path, seconds)
    if first:
        settle(servers)
    for server in settings.turns(servers):
        results.add(name, server.name, measure(server, PROBES[name].path, settings.seconds))


def _takes(server: Server, name: str) -> bool:
    return name == "static" or not isinstance(server, Nginx)


def _cost(server: Server, path: str, seconds: int) -> dict[str, float]:
    cpu, compiling = server.cpu_seconds(), process.compiler_seconds(server.pid)
    stolen = process.stolen_seconds()
    load = client.load(server.port, path, server.settings.connections, seconds)
    server.scrape()
    cpu = server.cpu_seconds() - cpu
    compiling = max(0, process.compiler_seconds(server.pid) - compiling)
    return {
        r.CPU: cpu / load.requests * 1e6,
        r.COMPILING: compiling / cpu * 100,
        r.STOLEN: (process.stolen_seconds() - stolen) / seconds * 100,
        r.THROUGHPUT: load.per_second,
        r.P99: load.p99_ms,
    }


def _beside_blocking(server: Server, path: str, seconds: int) -> dict[str, float]:
    with ThreadPoolExecutor() as pool:
        blocked = pool.submit(client.load, server.port, path, BLOCKED_CONNECTIONS, seconds)
        quick = client.load(server.port, client.PLAIN.path, QUICK_CONNECTIONS, seconds, "paced")
    load = blocked.result()
    return {r.THROUGHPUT: load.per_second, r.P99: load.p99_ms, r.QUICK_P99: quick.p99_ms}
