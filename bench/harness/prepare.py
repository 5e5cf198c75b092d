"""Builds and unpacks what a run needs, and says what that is."""

import os
import shutil
import subprocess
from pathlib import Path

from . import nginx, tomcat, wars
from .settings import BUILD, ROOT, BenchError, Settings


def build(with_cattery: bool) -> None:
    _run(ROOT, "scripts/setup", "build", "bench")
    if with_cattery:
        _run(ROOT, "scripts/build")
    _run(ROOT, "cmake", "-S", ".", "-B", "build", "-G", "Ninja", "--log-level=WARNING")
    _run(ROOT, "cmake", "--build", "build", "--target", "bench")
    if not nginx.find_nginx() and shutil.which("apt-get"):
        # Installing the package would start a service on port 80.
        nginx.UNPACKED.mkdir(exist_ok=True)
        _run(nginx.UNPACKED, "apt-get", "download", "-qq", "nginx", "nginx-light")
        for package in nginx.UNPACKED.glob("*.deb"):
            _run(nginx.UNPACKED, "dpkg-deb", "--extract", package.name, ".")


def unpack(settings: Settings) -> None:
    archives = list(tomcat.DISTRIBUTION.parent.glob("tomcat-*.tar.gz"))
    if not (archives and wars.SMALL.exists() and wars.SPRING.exists()):
        raise BenchError("The benchmark is not built. Run it once without --no-build.")
    if "cattery" in settings.servers and not os.access(settings.cattery, os.X_OK):
        raise BenchError(f"{settings.cattery} is no program. Build it, or name one with --cattery.")
    if "nginx" in settings.servers and not nginx.find_nginx():
        print("nginx is not there, and is left out.")
        settings.servers.remove("nginx")
    if not tomcat.DISTRIBUTION.exists():
        tomcat.DISTRIBUTION.mkdir()
        _run(tomcat.DISTRIBUTION, "tar", "xf", str(archives[0]), "--strip-components=1")


def describe(settings: Settings) -> list[str]:
    model = Path("/proc/cpuinfo").read_text().partition("model name")[2].partition("\n")[0]
    java = _output(str(settings.jdk / "bin/java"), "--version")
    peers = [
        file.name.removesuffix(".jar").removesuffix(".tar.gz")
        for pattern in ("tomcat/*.gz", "jetty/jetty-server-*", "undertow/undertow-servlet-*")
        for file in (BUILD / "peers").glob(pattern)
    ]
    if program := nginx.find_nginx():
        peers.append(_output(program, "-v").rpartition(": ")[2])
    return [
        f"{len(os.sched_getaffinity(0))} cores, shared with the client{model.lstrip()}",
        f"{java}, {' '.join(settings.jvm_options)}",
        ", ".join(peers),
        f"{settings.connections} connections, {settings.warmup} s of warm-up, "
        f"medians of {settings.rounds} rounds of {settings.seconds} s",
    ]


def _run(folder: Path, *command: str) -> None:
    if subprocess.run(command, cwd=folder, check=False).returncode:
        raise BenchError(f"This failed: {' '.join(command)}")


def _output(*command: str) -> str:
    return subprocess.check_output(command, stderr=subprocess.STDOUT, text=True).splitlines()[0]
