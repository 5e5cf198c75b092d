"""Jetty and Undertow, whose settings are in their launchers in bench/peers."""

from .server import Server
from .settings import BUILD


class Embedded(Server):
    def configure(self) -> list[str]:
        class_path = f"{BUILD}/{self.name}-main.jar:{BUILD}/peers/{self.name}/*"
        launcher = f"bench.{self.name.capitalize()}Main"
        return self.java("-cp", class_path, launcher, str(self.home), str(self.port))


class Jetty(Embedded):
    name = "jetty"


class Undertow(Embedded):
    name = "undertow"
