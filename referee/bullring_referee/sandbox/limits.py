"""The caps that are the same for every guest. Memory and time are the caller's to choose."""

MB = 1 << 20

PROCESSES = 64  # threads count too
OPEN_FILES = 256
SCRATCH_BYTES = 64 * MB  # for each of /tmp and /dev/shm
SOCKET_FOLDER_BYTES = 1 * MB

BUILD_BYTES = 256 * MB
BUILD_FILES = 20_000  # folders count too
BUILD_PATH_BYTES = 512
BUILD_LOG_BYTES = 64 * 1024
