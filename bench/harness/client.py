"""Single requests, and load from wrk, over loopback."""

import subprocess
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection
from typing import BinaryIO

from .settings import LOOPBACK, ROOT, BenchError

PATIENCE = 180


@dataclass(frozen=True)
class Probe:
    """A path, and text that the right answer holds."""

    path: str
    expected: str


PLAIN = Probe("/bench/plain", "Hello, World!")
SPRING = Probe("/spring/items/7", '"name":"Scratching post"')


def connect(port: int) -> HTTPConnection:
    return HTTPConnection(LOOPBACK, port, timeout=PATIENCE, blocksize=1 << 20)


def get(connection: HTTPConnection, probe: Probe) -> str | None:
    """The answer, if it is the right one."""
    connection.request("GET", probe.path)
    response = connection.getresponse()
    text = response.read().decode(errors="replace")
    return text if response.status == 200 and probe.expected in text else None


def put(
    port: int, path: str, body: BinaryIO | Iterable[bytes], size: int, authorization: str = ""
) -> str:
    headers = {"Content-Length": str(size)}
    if authorization:
        headers["Authorization"] = authorization
    with closing(connect(port)) as connection:
        connection.request("PUT", path, body, headers)
        response = connection.getresponse()
        text = response.read().decode(errors="replace")
    if response.status not in (200, 201):
        raise BenchError(f"PUT {path} got {response.status}: {text[:500]}")
    return text


def download(port: int, path: str) -> int:
    """Reads and drops the body. Returns its size."""
    with closing(connect(port)) as connection:
        connection.request("GET", path)
        response = connection.getresponse()
        block = bytearray(1 << 20)
        return sum(iter(lambda: response.readinto(block), 0))


@dataclass(frozen=True)
class Load:
    requests: int
    per_second: float
    p99_ms: float


def load(port: int, path: str, connections: int, seconds: int, script: str = "summary") -> Load:
    command = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}", "--timeout=10"]
    command += ["-s", f"bench/{script}.lua", f"http://{LOOPBACK}:{port}{path}"]
    wrk = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    if wrk.returncode == 0:
        requests, duration, p99, failures = map(float, wrk.stdout.splitlines()[-1].split())
        if requests and not failures:
            return Load(int(requests), requests / duration, p99 / 1000)
    raise BenchError(f"Requests failed under load:\n{wrk.stdout}{wrk.stderr}")
