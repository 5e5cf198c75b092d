"""The memory that idle keep-alive connections take. Each has carried one request."""

import resource
import select
import time
from contextlib import ExitStack, closing

from .. import client, wars
from .. import results as r
from ..cattery import Cattery
from ..embedded import Jetty, Undertow
from ..fleet import fleet, settle
from ..results import Results
from ..server import Server
from ..settings import BenchError, Settings
from ..tomcat import Tomcat

MANY = 10_000


def run(settings: Settings, results: Results) -> None:
    kinds = [Cattery, Tomcat, Jetty, Undertow]
    with fleet(settings, "connections", kinds, {"bench": wars.SMALL}) as servers:
        for server in servers:
            server.start(client.PLAIN)
        settle(servers)
        for server in servers:
            results.add("connections", server.name, hold(server, MANY))


def hold(server: Server, count: int) -> dict[str, float]:
    limit, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    if limit < count + 500:
        raise BenchError(f"{count} connections need more than {limit} open files. See ulimit -Hn.")
    before = server.resident_mb()
    hang_ups = select.poll()
    with ExitStack() as stack:
        began = time.monotonic()
        for _ in range(count):
            connection = stack.enter_context(closing(client.connect(server.port)))
            if not client.get(connection, client.PLAIN) or connection.sock is None:
                raise server.failure(f"does not serve and keep {count} connections")
            hang_ups.register(connection.sock, select.POLLIN)
        duration = time.monotonic() - began
        time.sleep(server.settings.seconds)
        resident = server.resident_mb()
        if closed := hang_ups.poll(0):
            raise server.failure(f"closed {len(closed)} idle connections")
    return {r.RESIDENT: resident, r.GROWTH: resident - before, r.DURATION: duration * 1000}
