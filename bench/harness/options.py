"""The command line."""

import argparse
import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from .settings import ROOT

SERVERS = ["cattery", "cattery-log", "tomcat", "tomcat-cds", "jetty", "undertow", "nginx"]
JVM_OPTIONS = ["-Xms512m", "-Xmx512m", "-XX:+UseG1GC"]
COUNTS = [
    ("warmup", 20, "seconds of load before the first rounds; later workloads take less"),
    ("rounds", 5, "turns of each server"),
    ("seconds", 3, "length of a turn under load"),
    ("connections", 64, "connections of the load"),
    ("rest", 10, "seconds that idle servers rest, and are then watched"),
]


def parse(workloads: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bench/run",
        description="Runs the same WARs on Cattery and on its peers, over loopback.",
        epilog="Exits with 1 if a goal is missed, and with 2 if a figure cannot be measured.",
    )
    add = parser.add_argument
    add("workloads", nargs="*", metavar="WORKLOAD", help=f"{', '.join(workloads)}; by default all")
    add("--only", type=_servers, default=SERVERS, metavar="A,B", help=", ".join(SERVERS))
    for name, default, text in COUNTS:
        add(f"--{name}", type=count, default=default, metavar="N", help=f"{text} ({default})")
    add(
        "--cattery",
        type=_path,
        default=os.environ.get("CATTERY"),
        metavar="PATH",
        help="the binary, which is then not built ($CATTERY, or build/bin/cattery)",
    )
    add("--jdk", type=_path, default=default_jdk(), metavar="FOLDER", help="for all ($JAVA_HOME)")
    add(
        "--jvm-option",
        action="append",
        default=JVM_OPTIONS,
        metavar="OPTION",
        help=f"added for all to {' '.join(JVM_OPTIONS)}, as in --jvm-option=-Xms64m",
    )
    add("--no-build", action="store_true", help="uses what is in build/")
    add("--chart", action="store_true", help="draws docs/performance.svg too")
    add(
        "--load",
        type=_path,
        action="append",
        metavar="FILE",
        help="measures nothing, and reports saved figures; a later file's tables win",
    )
    options = parser.parse_intermixed_args()
    for name in set(options.workloads) - set(workloads):
        parser.error(f'there is no workload "{name}". Choose from: {", ".join(workloads)}')
    if not (options.jdk and (options.jdk / "bin/java").exists()):
        parser.error("--jdk or JAVA_HOME must name a folder that holds bin/java")
    options.workloads = [w for w in workloads if w in options.workloads or not options.workloads]
    options.build_cattery = not options.cattery and "cattery" in options.only
    options.cattery = options.cattery or ROOT / "build/bin/cattery"
    return options


def _servers(text: str) -> list[str]:
    names = text.split(",")
    if not set(names) <= set(SERVERS):
        raise argparse.ArgumentTypeError(f"choose from {', '.join(SERVERS)}")
    return names


def count(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError("takes a whole number from 1 up")
    return int(text)


def _path(text: str) -> Path:
    return Path(text).resolve()


def default_jdk() -> str | None:
    java = shutil.which("java")
    return os.environ.get("JAVA_HOME") or (java and str(_path(java).parents[1]))
