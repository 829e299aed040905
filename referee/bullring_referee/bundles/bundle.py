"""The normal form of a bot's files."""

import hashlib
import io
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Self

from bullring_referee.bundles.manifest import Manifest, read_manifest


@dataclass(frozen=True)
class Bundle:
    """File contents by path. Paths are relative and use `/`; there are no modes, dates or links."""

    files: Mapping[str, bytes] = field(repr=False)

    @cached_property
    def digest(self) -> str:
        """The version's name. Stored versions depend on this staying as it is."""
        whole = hashlib.sha256(b"bullring/bundle/1")
        for path in sorted(self.files):
            whole.update(path.encode() + b"\0" + hashlib.sha256(self.files[path]).digest())
        return whole.hexdigest()

    @cached_property
    def manifest(self) -> Manifest:
        """How to build and run it. Raises BundleError if the files do not say."""
        return read_manifest(self.files)

    def to_zip(self) -> bytes:
        """The form in which it is stored, downloaded and sent to workers."""
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for path in sorted(self.files):
                entry = zipfile.ZipInfo(path)
                entry.external_attr = 0o100755 << 16
                archive.writestr(entry, self.files[path], zipfile.ZIP_DEFLATED)
        return buffer.getvalue()

    @classmethod
    def from_zip(cls, data: bytes) -> Self:
        """The inverse of `to_zip`. For anybody else's archive, use `read_upload`."""
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return cls({path: archive.read(path) for path in archive.namelist()})

    def extract(self, folder: Path) -> None:
        """Write the files out. All are executable, since archives so often lose that bit."""
        folder.mkdir(parents=True, exist_ok=True)
        for path, content in self.files.items():
            target = folder / path
            if not target.resolve().is_relative_to(folder.resolve()):
                raise ValueError(f"{path!r} lies outside the bot's folder")
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)
        for written in folder, *folder.rglob("*"):
            written.chmod(0o755)
