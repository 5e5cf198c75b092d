"""Clients that misbehave, over loopback. Each makes one visit, of bounded size and time."""

import socket
import struct
import time
from collections.abc import Callable
from contextlib import ExitStack
from random import Random

from .settings import LOOPBACK

GET = b"GET /bench/plain HTTP/1.1\r\nHost: a\r\n"
UPLOAD = b"PUT /bench/stream HTTP/1.1\r\nHost: a\r\n"
DOWNLOAD = b"GET /bench/stream?bytes=100000000 HTTP/1.1\r\nHost: a\r\n\r\n"
HEADERS, RESET, SETTINGS, PING, CONTINUATION = 1, 3, 4, 6, 9
H2_GET = b"\x82\x86\x04\x0c/bench/plain\x01\x01a"


def _connect(port: int) -> socket.socket:
    return socket.create_connection((LOOPBACK, port), timeout=5)


def _frame(kind: int, flags: int, stream: int, payload: bytes) -> bytes:
    return len(payload).to_bytes(3, "big") + struct.pack(">BBI", kind, flags, stream) + payload


def _send(port: int, data: bytes) -> None:
    with _connect(port) as client:
        client.sendall(data)
        client.recv(1000)


def _send_frames(port: int, frames: list[bytes]) -> None:
    preface = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + _frame(SETTINGS, 0, 0, b"")
    with _connect(port) as client:
        client.sendall(preface + b"".join(frames))
        time.sleep(0.1)


def noise(port: int, random: Random) -> None:
    _send(port, random.randbytes(2000) + b"\r\n\r\n")


def ambiguous(port: int, _: Random) -> None:
    _send(port, UPLOAD + b"Content-Length: 5\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n")


def oversized(port: int, _: Random) -> None:
    _send(port, GET + b"Note: " + b"x" * 100_000)


def vanishing(port: int, random: Random) -> None:
    for start in (UPLOAD + b"Content-Length: 9999\r\n\r\nabc", DOWNLOAD, GET):
        with _connect(port) as client:
            client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            client.sendall(start)
            time.sleep(random.random() / 50)


def stalling(port: int, _: Random) -> None:
    with ExitStack() as clients:
        for start in [GET] * 200 + [UPLOAD + b"Content-Length: 9\r\n\r\n"] * 50 + [DOWNLOAD] * 3:
            clients.enter_context(_connect(port)).sendall(start)
        time.sleep(1)


def resetting(port: int, _: Random) -> None:
    cancel = struct.pack(">I", 8)
    streams = range(1, 4000, 2)
    _send_frames(
        port, [_frame(HEADERS, 5, n, H2_GET) + _frame(RESET, 0, n, cancel) for n in streams]
    )


def endless_head(port: int, _: Random) -> None:
    field = b"\x00\x01a\x64" + b"v" * 100
    _send_frames(port, [_frame(HEADERS, 0, 1, H2_GET)] + [_frame(CONTINUATION, 0, 1, field)] * 3000)


def pinging(port: int, _: Random) -> None:
    _send_frames(port, [_frame(PING, 0, 0, b"12345678")] * 20_000)


ALL: list[Callable[[int, Random], None]] = [
    noise,
    ambiguous,
    oversized,
    vanishing,
    stalling,
    resetting,
    endless_head,
    pinging,
]
