"""The time from the start of an upload until the new release answers."""

import itertools
import time
from concurrent.futures import ThreadPoolExecutor

from .. import client, wars
from .. import results as r
from ..cattery import Cattery
from ..client import Probe
from ..fleet import fleet, settle
from ..results import Results
from ..server import Server
from ..settings import Settings
from ..tomcat import TomcatWithManager

WARMUP_REDEPLOYS = 3


def run(settings: Settings, results: Results) -> None:
    apps = {"bench": wars.release(settings.scratch / "libraries.war", 0, wars.libraries())}
    releases = itertools.count(1)
    with fleet(settings, "redeploy", [Cattery, TomcatWithManager], apps) as servers:
        for server in servers:
            server.start(client.PLAIN)
        settle(servers)
        for server in servers * WARMUP_REDEPLOYS:
            _redeploy(server, next(releases))
        for server in settings.turns(servers):
            results.add("redeploy", server.name, _redeploy(server, next(releases)))


def _redeploy(server: Server, release: int) -> dict[str, float]:
    war = wars.release(server.settings.scratch / "release.war", release, wars.libraries())
    time.sleep(1)  # For the last turn's server to finish compiling and cleaning up.

    def await_release() -> tuple[str, float]:
        answer = server.await_answer(Probe("/bench/release", wars.release_name(release)))
        return answer, time.monotonic()

    # The release may answer before the upload does.
    pool = ThreadPoolExecutor()
    watcher = pool.submit(await_release)
    pool.shutdown(wait=False)
    began = time.monotonic()
    server.redeploy(war)
    answer, answered = watcher.result()
    own_ms = int(answer.split()[1]) / 1e6
    return {r.REDEPLOY: (answered - began) * 1000 - own_ms, r.OWN_TIME: own_ms}
