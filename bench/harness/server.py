"""A server's home and process, whichever server it is."""

import os
import shutil
import socket
import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import closing, suppress
from http.client import HTTPException
from pathlib import Path

from . import client, process
from .client import Probe
from .settings import BUILD, LOOPBACK, BenchError, Settings

POLL_SECONDS = 0.003


class Server(ABC):
    """Has a home of its own, and writes its output to build/bench/logs. `close` removes it."""

    name: str

    def __init__(self, settings: Settings, label: str, apps: Mapping[str, Path]) -> None:
        self.settings = settings
        self.apps = apps
        self.home = settings.scratch / f"{label}-{self.name}"
        self.log = BUILD / f"logs/{label}-{self.name}.log"
        self.log.parent.mkdir(exist_ok=True)
        self.log.write_text("")
        self.port = 0
        self.started = 0.0
        self._process: subprocess.Popen[bytes] | None = None
        self.install()

    @abstractmethod
    def configure(self) -> list[str]:
        """Writes the settings for `self.port`, and returns the command."""

    def install(self) -> None:
        """Makes the home as it is before a first start: nothing is unpacked or cached."""
        shutil.rmtree(self.home, ignore_errors=True)
        for folder in ("conf", "webapps"):
            (self.home / folder).mkdir(parents=True)
        for name, source in self.apps.items():
            if source.is_dir():
                (self.home / "webapps" / name).symlink_to(source)
            else:
                shutil.copy2(source, self.home / f"webapps/{name}.war")

    def start(self, *probes: Probe) -> float:
        """Returns the seconds from exec until each probe has had its answer."""
        with socket.create_server((LOOPBACK, 0)) as free:
            self.port = free.getsockname()[1]
        command = self.configure()
        environment = os.environ | {"JAVA_HOME": str(self.settings.jdk)}
        with self.log.open("ab") as log:
            self.started = time.monotonic()
            self._process = subprocess.Popen(
                command, cwd=self.home, env=environment, stdout=log, stderr=log
            )
        for probe in probes:
            self.await_answer(probe)
        return time.monotonic() - self.started

    def await_answer(self, probe: Probe) -> str:
        deadline = time.monotonic() + client.PATIENCE
        while self.running and time.monotonic() < deadline:
            with suppress(OSError, HTTPException), closing(client.connect(self.port)) as connection:
                connection.connect()
                if answer := client.get(connection, probe):
                    return answer
            time.sleep(POLL_SECONDS)
        raise self.failure(f'does not answer {probe.path} with "{probe.expected}"')

    def settle(self) -> None:  # noqa: B027
        """Waits for the work that the server does in the background after a first start."""

    def scrape(self) -> None:  # noqa: B027
        """Reads its metrics, if it has any."""

    def redeploy(self, war: Path) -> None:
        """Replaces the app `bench`, as the server's users would."""
        raise NotImplementedError

    def stop(self) -> None:
        if self._process is None:
            return
        self._process.terminate()
        try:
            self._process.wait(60)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
            raise self.failure("did not stop within a minute") from None

    def close(self) -> None:
        self.stop()
        shutil.rmtree(self.home, ignore_errors=True)

    @property
    def running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    @property
    def pid(self) -> int:
        if self._process is None or not self.running:
            raise self.failure("has ended")
        return self._process.pid

    def cpu_seconds(self) -> float:
        return process.cpu_seconds(self.pid)

    def resident_mb(self) -> float:
        return process.resident_mb(self.pid)

    def java(self, *arguments: str) -> list[str]:
        return [str(self.settings.jdk / "bin/java"), *self.settings.jvm_options, *arguments]

    def failure(self, what: str) -> BenchError:
        tail = "\n".join(self.log.read_text(errors="replace").splitlines()[-15:])
        return BenchError(f"{self.name} {what}. {self.log} ends with:\n{tail}")
