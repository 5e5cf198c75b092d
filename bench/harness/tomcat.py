"""Tomcat's distribution, without its sample apps and its access log."""

import base64
import secrets
import shutil
from pathlib import Path
from xml.etree import ElementTree

from . import client
from .server import Server
from .settings import BUILD, LOOPBACK

DISTRIBUTION = BUILD / "peers/tomcat/distribution"
OPENED = ["lang", "lang.reflect", "io", "util", "util.concurrent"]


class Tomcat(Server):
    name = "tomcat"

    def install(self) -> None:
        super().install()
        shutil.copytree(DISTRIBUTION / "conf", self.home / "conf", dirs_exist_ok=True)
        (self.home / "temp").mkdir()

    def configure(self) -> list[str]:
        self._write_server_xml()
        # The options of bin/catalina.sh. The time that the script itself takes is not counted.
        return self.java(
            *self.archive_options(),
            f"-Djava.util.logging.config.file={self.home}/conf/logging.properties",
            "-Djava.util.logging.manager=org.apache.juli.ClassLoaderLogManager",
            "-Djdk.tls.ephemeralDHKeySize=2048",
            *(f"--add-opens=java.base/java.{package}=ALL-UNNAMED" for package in OPENED),
            "--add-opens=java.rmi/sun.rmi.transport=ALL-UNNAMED",
            "--enable-native-access=ALL-UNNAMED",
            f"-Dcatalina.base={self.home}",
            f"-Dcatalina.home={DISTRIBUTION}",
            f"-Djava.io.tmpdir={self.home}/temp",
            "-cp",
            f"{DISTRIBUTION}/bin/bootstrap.jar:{DISTRIBUTION}/bin/tomcat-juli.jar",
            "org.apache.catalina.startup.Bootstrap",
            "start",
        )

    def archive_options(self) -> list[str]:
        return []

    def _write_server_xml(self) -> None:
        server = ElementTree.parse(DISTRIBUTION / "conf/server.xml")
        server.getroot().set("port", "-1")
        for connector in server.iter("Connector"):
            connector.attrib.update(
                address=LOOPBACK,
                port=str(self.port),
                maxKeepAliveRequests="-1",
                keepAliveTimeout="600000",
                maxConnections="-1",
                acceptCount="4096",
            )
        for host in server.iter("Host"):
            for access_log in host.findall("Valve"):
                host.remove(access_log)
        server.write(self.home / "conf/server.xml")


class TomcatWithArchive(Tomcat):
    """Writes a CDS archive when its first run ends, and must use it from then on."""

    name = "tomcat-cds"

    def archive_options(self) -> list[str]:
        archive = self.home / "classes.jsa"
        if not (self.home / "work").exists():
            return [f"-XX:ArchiveClassesAtExit={archive}"]
        if not archive.exists():
            raise self.failure("wrote no CDS archive")
        return [f"-XX:SharedArchiveFile={archive}", "-Xshare:on"]


class TomcatWithManager(Tomcat):
    def install(self) -> None:
        super().install()
        shutil.copytree(DISTRIBUTION / "webapps/manager", self.home / "webapps/manager")
        self._password = secrets.token_hex()
        user = f'<user username="admin" password="{self._password}" roles="manager-script"/>'
        (self.home / "conf/tomcat-users.xml").write_text(f"<tomcat-users>{user}</tomcat-users>")

    def redeploy(self, war: Path) -> None:
        path = "/manager/text/deploy?path=/bench&update=true"
        login = base64.b64encode(f"admin:{self._password}".encode()).decode()
        with war.open("rb") as body:
            said = client.put(self.port, path, body, war.stat().st_size, f"Basic {login}")
        if not said.startswith("OK"):
            raise self.failure(f"refused a redeploy: {said}")
