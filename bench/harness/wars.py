"""Makes the workloads' WARs from what the build left."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from .settings import BUILD

SMALL = BUILD / "bench.war"
SPRING = BUILD / "spring/target/bench.war"
STATIC_FILE = "catalog.txt"
STATIC_TEXT = "A scratching post, a basket, some wool.\n" * 256


def with_static_file(war: Path) -> Path:
    shutil.copy(SMALL, war)
    with ZipFile(war, "a", ZIP_DEFLATED) as archive:
        archive.writestr(STATIC_FILE, STATIC_TEXT)
    return war


def release_name(number: int) -> str:
    return f"release-{number:06}"


def release(war: Path, number: int, jars: Iterable[Path] = ()) -> Path:
    """The small app. Two releases differ in one constant of one class."""
    with ZipFile(SMALL) as small, ZipFile(war, "w") as archive:
        for entry in small.infolist():
            content = small.read(entry)
            archive.writestr(
                entry, content.replace(release_name(0).encode(), release_name(number).encode())
            )
        for jar in jars:
            archive.write(jar, f"WEB-INF/lib/{jar.name}")
    return war


def libraries() -> list[Path]:
    return sorted((BUILD / "libraries").glob("*.jar"))


def distinct_apps(folder: Path, count: int) -> dict[str, Path]:
    return {f"app{n}": release(folder / f"app{n}.war", n) for n in range(count)}


def distinct_jars(folder: Path, count: int, classes: int) -> list[Path]:
    """Jars of renamed copies of one class. A name of the same length keeps a class file valid."""
    with ZipFile(SMALL) as small:
        model = small.read("WEB-INF/classes/bench/OwnTime.class")
    jars = [folder / f"library{n}.jar" for n in range(count)]
    for n, jar in enumerate(jars):
        with ZipFile(jar, "w", ZIP_DEFLATED) as archive:
            for name in (f"p{n:04}/C{c:06}" for c in range(classes)):
                archive.writestr(f"{name}.class", model.replace(b"bench/OwnTime", name.encode()))
    return jars
