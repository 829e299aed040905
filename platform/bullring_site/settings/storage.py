"""Where files are kept."""

from bullring_site import environment

MEDIA_ROOT = environment.data_folder() / "files"
