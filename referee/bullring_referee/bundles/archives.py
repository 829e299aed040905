"""Strangers' zip and tar files, read into memory within limits."""

import gzip
import io
import itertools
import lzma
import stat
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO

from bullring_referee.bundles.errors import BundleError
from bullring_referee.bundles.normalising import environments, is_litter
from bullring_referee.text import megabytes

MAX_FILES = 2000
UNPACKED_RATIO = 4
"""Unpacked, a bot may take this many times the upload limit."""
# Litter such as a packed .git does not count as files, but listing it is not free either.
_MAX_ENTRIES = 20 * MAX_FILES
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, struct.error)

Entries = Iterator[tuple[str, bytes]]


class Quota:
    """Counts files and bytes before they are read."""

    def __init__(self, upload_bytes: int) -> None:
        self.max_bytes = UNPACKED_RATIO * upload_bytes
        self._files = self._bytes = 0

    def take(self, size: int) -> None:
        self._files += 1
        self._bytes += size
        if self._files > MAX_FILES:
            raise self.too_many()
        if self._bytes > self.max_bytes:
            raise self.too_big()

    def too_many(self) -> BundleError:
        return BundleError(f"The bot has more than the limit of {MAX_FILES} files.")

    def too_big(self) -> BundleError:
        return BundleError(f"Unpacked, the bot is over the limit of {megabytes(self.max_bytes)}.")


def is_archive(data: bytes) -> bool:
    return data.startswith((b"PK\3\4", b"PK\5\6", b"\x1f\x8b")) or data[257:263] in (
        b"ustar\0",
        b"ustar ",
    )


def read_archive(data: bytes, quota: Quota) -> list[tuple[str, bytes]]:
    try:
        return list((_zip_entries if data.startswith(b"PK") else _tar_entries)(data, quota))
    except BundleError:
        raise
    except (*_DAMAGE, EOFError, OSError, ValueError, NotImplementedError, RecursionError) as error:
        raise BundleError(f"The archive is damaged or cut off ({error}). Pack it again.") from None


def refuse_link(name: str) -> BundleError:
    return BundleError(f"{name!r} is a link or a special file. Pack the real file in its place.")


def _zip_entries(data: bytes, quota: Quota) -> Entries:
    if data.count(b"PK\1\2") > _MAX_ENTRIES:
        raise quota.too_many()
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        skipped = environments(map(_zip_name, archive.infolist()))
        for entry in archive.infolist():
            name = _zip_name(entry).replace("\\", "/")
            if name.endswith("/") or is_litter(name) or name.startswith(skipped):
                continue
            if stat.S_ISLNK(entry.external_attr >> 16):
                raise refuse_link(name)
            if entry.flag_bits & _ENCRYPTED:
                raise BundleError("The archive has a password. Pack it without one.")
            # Python inflates the other methods without regard to the declared size.
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise BundleError("The zip uses an unusual compression. Pack it with Deflate.")
            quota.take(entry.file_size)
            with archive.open(entry) as file:
                yield name, file.read(entry.file_size + 1)


def _zip_name(entry: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without saying so; Windows uses the machine's own code page."""
    if entry.flag_bits & _UTF8_NAME or entry.filename.isascii():
        return entry.filename
    try:
        return entry.filename.encode("cp437").decode()
    except UnicodeEncodeError:
        return entry.filename
    except UnicodeDecodeError:
        raw = entry.filename.encode("cp437")
    # In Western names the high bytes are a few accents; in Cyrillic ones they come in runs.
    is_cyrillic = any(min(raw[at : at + 3]) >= 0x80 for at in range(len(raw) - 2))
    return raw.decode("cp866" if is_cyrillic else "cp850")


def _tar_entries(data: bytes, quota: Quota) -> Entries:
    if data.startswith(b"\x1f\x8b"):
        # Inflating first also bounds what tarfile reads by itself, such as long headers.
        limit = quota.max_bytes + 1024 * _MAX_ENTRIES
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limit + 1)
        if len(data) > limit:
            raise quota.too_big()
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:", encoding="utf-8") as archive:
        entries = list(itertools.islice(archive, _MAX_ENTRIES + 1))
        if len(entries) > _MAX_ENTRIES:
            raise quota.too_many()
        skipped = environments(entry.name for entry in entries)
        for entry in entries:
            name = entry.name.replace("\\", "/")
            if entry.isdir() or is_litter(name) or name.startswith(skipped):
                continue
            file: IO[bytes] | None = archive.extractfile(entry) if entry.isfile() else None
            if file is None:
                raise refuse_link(name)
            quota.take(entry.size)
            yield name, file.read()
