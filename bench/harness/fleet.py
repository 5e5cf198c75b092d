"""The servers of one workload."""

from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from .server import Server
from .settings import Settings


@contextmanager
def fleet(
    settings: Settings, label: str, kinds: Iterable[type[Server]], apps: Mapping[str, Path]
) -> Iterator[list[Server]]:
    """Installs those of the kinds that the user chose, and stops and removes them afterwards."""
    with ExitStack() as stack:
        yield [
            stack.enter_context(closing(kind(settings, label, apps)))
            for kind in kinds
            if kind.name in settings.servers
        ]


def settle(servers: Iterable[Server]) -> None:
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda server: server.settle(), servers))
