"""A bot's files, from however they were packed to one normal form with one digest."""

from bullring_referee.bundles.bundle import Bundle
from bullring_referee.bundles.errors import BundleError
from bullring_referee.bundles.manifest import Manifest
from bullring_referee.bundles.reading import UPLOAD_BYTES, read_path, read_upload

__all__ = ["UPLOAD_BYTES", "Bundle", "BundleError", "Manifest", "read_path", "read_upload"]
