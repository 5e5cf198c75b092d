"""What all parts of a run share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build/bench"
LOOPBACK = "127.0.0.1"

T = TypeVar("T")


class BenchError(Exception):
    """A figure cannot be had. The text is for the user."""


@dataclass(frozen=True)
class Settings:
    servers: list[str]
    warmup: int
    rounds: int
    seconds: int
    connections: int
    rest: int
    cattery: Path
    jdk: Path
    jvm_options: list[str]
    scratch: Path

    def turns(self, servers: Sequence[T]) -> Iterator[T]:
        """Each server once a round. They take turns at going first, so that drift favours none."""
        for round_number in range(self.rounds):
            for turn in range(len(servers)):
                yield servers[(round_number + turn) % len(servers)]
