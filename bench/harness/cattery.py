"""Cattery with its defaults, but for the addresses, the access log and the idle timeout."""

import json
import time
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

from . import client, process
from .server import Server
from .settings import LOOPBACK


class Cattery(Server):
    name = "cattery"
    logs_access = False

    def configure(self) -> list[str]:
        configuration = {
            "http": {"listen": f"{LOOPBACK}:{self.port}", "timeout": "10m"},
            "admin": {"listen": f"{LOOPBACK}:0"},
            "core": {"options": self.settings.jvm_options},
            "log": {"access": self.logs_access, "access_files": 1},
        }
        (self.home / "conf/cattery.yaml").write_text(json.dumps(configuration))
        self._log_start = self.log.stat().st_size
        return [str(self.settings.cattery), "run", "--home", str(self.home)]

    def settle(self) -> None:
        """A child process writes the class archive, about 10 s after the last deploy."""
        began = time.monotonic()
        while time.monotonic() < began + 90:
            log = self.log.read_bytes()[self._log_start :]
            if b"class archive is ready" in log:
                return
            if b"class archive could not" in log:
                break
            under_way = b"class archive" in log or process.children(self.pid)
            if not under_way and time.monotonic() > began + 20:
                break
            time.sleep(0.25)
        print(f"Cattery goes on without a new class archive; see {self.log}")

    def redeploy(self, war: Path) -> None:
        port, authorization = self._admin()
        with war.open("rb") as body:
            client.put(port, "/api/apps/bench", body, war.stat().st_size, authorization)

    def scrape(self) -> None:
        port, authorization = self._admin()
        with closing(client.connect(port)) as connection:
            connection.request("GET", "/metrics", headers={"Authorization": authorization})
            if b"cattery_requests_total{" not in connection.getresponse().read():
                raise self.failure("gives no metrics")

    def _admin(self) -> tuple[int, str]:
        port = urlsplit((self.home / "work/admin.url").read_text().strip()).port
        assert port
        return port, "Bearer " + (self.home / "work/admin.token").read_text().strip()


class LoggingCattery(Cattery):
    name = "cattery-log"
    logs_access = True
