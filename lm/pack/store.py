"""The folder format of packs and models: a versioned manifest, and checksummed, memory-mapped tables."""

import gzip
import hashlib
import json
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import MISSING, fields
from functools import lru_cache, wraps
from pathlib import Path
from threading import RLock
from typing import Any, ClassVar, Protocol, TypeVar

import numpy as np

from gengine.errors import InputError, PackError

FORMAT = 1
MANIFEST = "pack.json"
CARD = "CARD.md"
PACKS = Path(__file__).parent.parent / "packs"
ENGLISH = PACKS / "en"


class Table(Protocol):
    """A dataclass of arrays and lists of strings. Each field is one file in the folder `name`."""

    name: ClassVar[str]
    __dataclass_fields__: ClassVar[dict[str, Any]]


T = TypeVar("T", bound=Table)
M = TypeVar("M")


def checksum(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def save_table(table: Table, folder: Path) -> None:
    (folder / table.name).mkdir(parents=True, exist_ok=True)
    for field in fields(table):
        value, path = getattr(table, field.name), folder / table.name / field.name
        if isinstance(value, list):
            path.with_suffix(".txt").write_bytes("".join(f"{item}\n" for item in value).encode())
        else:
            np.save(path.with_suffix(".npy"), np.ascontiguousarray(value), allow_pickle=False)


def gzip_arrays(folder: Path) -> None:
    """Those that it makes a quarter smaller. They are then read whole, not mapped."""
    for path in sorted(folder.glob("*.npy")):
        if len(packed := gzip.compress(path.read_bytes(), mtime=0)) < 0.75 * path.stat().st_size:
            path.with_suffix(".npy.gz").write_bytes(packed)
            path.unlink()


class Store:
    """A pack or a model on disk. A file is checked against the manifest when it is first opened."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            manifest = json.loads((folder / MANIFEST).read_bytes())
            version = int(manifest["format"])
            if version > FORMAT:
                raise PackError(f"{folder} has format {version}, newer than {FORMAT}: upgrade gengine")
            self.checksums: dict[str, str] = dict(manifest["files"])
            self.about: dict[str, Any] = dict(manifest["about"])
        except OSError:
            raise PackError(f"{folder} is not a gengine pack or model: it has no {MANIFEST}") from None
        except (ValueError, KeyError, TypeError, RecursionError):
            raise PackError(f"{folder / MANIFEST} is damaged: build or copy the folder again") from None

    def has(self, name: str) -> bool:
        return any(name in (file, file.partition("/")[0]) for file in self.checksums)

    def verified(self, file: str) -> Path:
        path = self.folder / file
        if file not in self.checksums:
            raise PackError(f"{self.folder} holds no {file}: is it the right kind of folder?")
        if not path.is_file() or checksum(path) != self.checksums[file]:
            raise PackError(f"{path} is missing or damaged: build or copy the folder again")
        return path

    def load(self, kind: type[T]) -> T:
        """A field with a default is newer than some stores, which lack it."""
        values: dict[str, Any] = {}
        stems = {file.partition(".")[0] for file in self.checksums}
        for field in fields(kind):
            stem = f"{kind.name}/{field.name}"
            try:
                if stem in stems or field.default_factory is MISSING:
                    values[field.name] = self._column(stem)
            except (ValueError, EOFError, gzip.BadGzipFile):
                raise PackError(f"{self.folder / kind.name} is damaged: build or copy the folder again") from None
        return kind(**values)

    def _column(self, stem: str) -> Any:
        if f"{stem}.txt" in self.checksums:
            return self.verified(f"{stem}.txt").read_bytes().decode().split("\n")[:-1]
        if f"{stem}.npy.gz" in self.checksums:
            with gzip.open(self.verified(f"{stem}.npy.gz")) as stream:
                return np.load(stream, allow_pickle=False)
        # A plain view: indexing a np.memmap is several times slower.
        return np.asarray(np.load(self.verified(f"{stem}.npy"), mmap_mode="r", allow_pickle=False))


def check_replaceable(folder: Path) -> None:
    """Refuse to write over anything but an empty folder or one that gengine wrote."""
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    ours = {MANIFEST, *Store(folder).checksums} if (folder / MANIFEST).is_file() else set()
    if not ours or set(_files_in(folder)) - ours:
        raise InputError(f"{folder} holds files that gengine did not write; choose another --out")


@contextmanager
def new_store(folder: Path, about: dict[str, Any]) -> Iterator[Path]:
    """Yield a scratch folder, then seal it and rename it to `folder`.

    Renaming keeps the old folder whole if the build fails, and safe for a process that has it mapped.
    """
    folder = folder.resolve()
    check_replaceable(folder)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        scratch = Path(tempfile.mkdtemp(prefix=f".{folder.name}-", dir=folder.parent))
    except OSError as error:
        raise InputError(f"cannot write {folder}: {error.strerror}") from None
    new, old = scratch / "new", scratch / "old"
    try:
        new.mkdir()
        yield new
        files = {file: checksum(new / file) for file in _files_in(new)}
        manifest = {"format": FORMAT, "about": about, "files": files}
        (new / MANIFEST).write_bytes(json.dumps(manifest, indent=1).encode() + b"\n")
        if folder.exists():
            folder.rename(old)
        new.rename(folder)
    finally:
        if old.exists() and not folder.exists():
            old.rename(folder)
        shutil.rmtree(scratch, ignore_errors=True)


def save_model(folder: Path, about: dict[str, Any], tables: Iterable[Table], card: str = "") -> None:
    with new_store(folder, about) as scratch:
        for table in tables:
            save_table(table, scratch)
        if card:
            (scratch / CARD).write_bytes(card.encode())


def loaded_once(load: Callable[[Path], M]) -> Callable[[Path], M]:
    """Load each folder once a process, whatever the threads do, and again if it is rebuilt."""
    cached, lock = lru_cache(maxsize=8)(lambda folder, version: load(folder)), RLock()

    @wraps(load)
    def loader(folder: Path) -> M:
        manifest = folder.resolve() / MANIFEST
        with lock:
            return cached(manifest.parent, manifest.stat().st_mtime_ns if manifest.is_file() else 0)

    return loader


def _files_in(folder: Path) -> list[str]:
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
