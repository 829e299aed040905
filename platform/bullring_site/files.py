"""Files in Django's storage, which takes no part in the database's transactions."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models.fields.files import FieldFile


class Drafts:
    """Files that are written before the transaction that will refer to them."""

    def __init__(self) -> None:
        self.names: list[str] = []

    def save(self, name: str, content: bytes) -> str:
        """The name that it got, which is no other file's. Empty content gets no file."""
        if not content:
            return ""
        self.names.append(default_storage.save(name, ContentFile(content)))
        return self.names[-1]


@contextmanager
def drafts() -> Iterator[Drafts]:
    """Deletes the files again if the block raises."""
    written = Drafts()
    try:
        yield written
    except Exception:
        for name in written.names:
            default_storage.delete(name)
        raise


def read(file: FieldFile) -> bytes:
    if not file.name:
        return b""
    with default_storage.open(file.name) as opened:
        content: bytes = opened.read()
    return content
