"""Artefacts: named arrays and a JSON manifest in one `.npz` file. Loading one never unpickles."""

import hashlib
import json
import math
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import IO, Any

import numpy as np

from regretless.games.support.arrays import Array
from regretless.games.support.errors import BadInput
from regretless.games.support.files import atomic_write
from regretless.games.support.parsing import TooDeep, parse_json

FORMAT_VERSION = 1
MAX_MANIFEST_BYTES = 2**20
MAX_UNPACKED_BYTES = 4 * 2**30
SHIPPED = Path(__file__).with_name("shipped")
_MANIFEST = "manifest.json"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, TypeError)


@dataclass(frozen=True, eq=False)
class Artefact:
    kind: str  # what the arrays are, such as "blueprint"
    manifest: Mapping[str, Any]  # the game, the settings, the seed and the cost
    arrays: Mapping[str, Array]

    @cached_property
    def checksum(self) -> str:
        digest = hashlib.sha256(json.dumps([self.kind, self.manifest], sort_keys=True).encode())
        for name, array in sorted(self.arrays.items()):
            digest.update(f"{name}{array.dtype.str}{array.shape}".encode())
            digest.update(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
        return digest.hexdigest()

    def save(self, path: Path, compress: bool = True, keep_old: bool = True) -> None:
        """Write atomically. The same artefact always gives the same bytes."""
        header = {"format": FORMAT_VERSION, "kind": self.kind, "checksum": self.checksum}
        with atomic_write(path, keep_old) as file, zipfile.ZipFile(file, "w") as archive:
            text = json.dumps({**header, **self.manifest}, indent=1)
            archive.writestr(zipfile.ZipInfo(_MANIFEST), text)
            for name, array in self.arrays.items():
                entry = zipfile.ZipInfo(f"{name}.npy")
                entry.compress_type = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
                with archive.open(entry, "w", force_zip64=True) as member:
                    np.save(member, array, allow_pickle=False)

    @classmethod
    def load(
        cls, path: Path, kind: str | None = None, most: int = MAX_UNPACKED_BYTES
    ) -> "Artefact":
        """Read and verify an artefact, which must be of `kind` and unpack to `most` bytes."""
        with _opened(path) as archive:
            artefact = _read(archive, most)
        if kind is not None and artefact.kind != kind:
            raise BadInput(f"{path} is an artefact of kind '{artefact.kind}', not '{kind}'")
        return artefact


def load_shared(path: Path, kind: str | None = None) -> Artefact:
    """Load once per process while the file stays the same. The arrays must not be changed."""
    try:
        state = path.stat()
    except OSError:
        return Artefact.load(path, kind)
    return _load_version(path, kind, (state.st_ino, state.st_mtime_ns, state.st_size))


@lru_cache(maxsize=16)
def _load_version(path: Path, kind: str | None, _version: tuple[int, ...]) -> Artefact:
    return Artefact.load(path, kind)


def peek_manifest(path: Path) -> dict[str, Any]:
    """The manifest alone, unverified."""
    with _opened(path) as archive:
        return _manifest(archive)


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror or error}") from error
    except BadInput as error:
        raise BadInput(f"{path} {error}") from error
    except _DAMAGE as error:
        raise BadInput(f"{path} is damaged or not an artefact: {error}") from error


def _manifest(archive: zipfile.ZipFile) -> dict[str, Any]:
    if archive.getinfo(_MANIFEST).file_size > MAX_MANIFEST_BYTES:
        raise BadInput(f"has a manifest over the limit of {MAX_MANIFEST_BYTES:,} bytes")
    try:
        manifest = dict(parse_json(archive.read(_MANIFEST)))
    except TooDeep as error:
        raise BadInput(f"has an unusable manifest: {error}") from None
    if (version := manifest.pop("format")) != FORMAT_VERSION:
        raise BadInput(f"has format {version}; this version of regretless reads {FORMAT_VERSION}")
    return manifest


def _read(archive: zipfile.ZipFile, most: int) -> Artefact:
    if sum(entry.file_size for entry in archive.infolist()) > most:
        raise BadInput(f"unpacks to more than the limit of {most:,} bytes")
    manifest = _manifest(archive)
    kind, checksum = str(manifest.pop("kind")), manifest.pop("checksum")
    arrays = {}
    for entry in archive.infolist():
        if entry.filename != _MANIFEST:
            with archive.open(entry) as member:
                arrays[entry.filename.removesuffix(".npy")] = _read_array(member, entry.file_size)
    artefact = Artefact(kind, manifest, arrays)
    if artefact.checksum != checksum:
        raise BadInput("is damaged: its checksum does not match")
    return artefact


def _read_array(member: IO[bytes], size: int) -> Array:
    # numpy allocates whatever the header claims, so check the claim first.
    np.lib.format.read_magic(member)
    shape, _, dtype = np.lib.format.read_array_header_1_0(member)
    if math.prod(shape) * dtype.itemsize > size:
        raise ValueError("an array is larger than its data")
    member.seek(0)
    return np.asarray(np.lib.format.read_array(member, allow_pickle=False))
