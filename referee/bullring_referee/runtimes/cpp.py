"""The system's C++ compiler, with the kit's library compiled once, gRPC's generated code in it."""

import shlex
import shutil
import tempfile
from pathlib import Path

from bullring_referee.runtimes import tools
from bullring_referee.runtimes.errors import SetupError
from bullring_referee.runtimes.sources import source
from bullring_referee.runtimes.store import Record

_MODULES = ("grpc++", "protobuf")
# pkgconf takes half a second to walk gRPC's dependencies, and every worker asks once a minute.
_WITHOUT_DEPENDENCIES = {"PKG_CONFIG_MAXIMUM_TRAVERSE_DEPTH": "1"}


def needs() -> dict[str, object]:
    return {
        "g++": tools.find("c++"),
        "pkg-config": tools.find("pkg-config"),
        "libgrpc++-dev": _version("grpc++"),
        "libprotobuf-dev": _version("protobuf"),
        "protobuf-compiler": tools.find("protoc"),
        "protobuf-compiler-grpc": tools.find("grpc_cpp_plugin"),
    }


def make(folder: Path) -> Record:
    tools.require(needs())
    plugin = tools.find("grpc_cpp_plugin")
    library, include, lib = source("sdk/cpp/library"), folder / "include", folder / "lib"
    include.mkdir()
    lib.mkdir()
    shutil.copy(library / "bullring.h", include)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        tools.protoc(
            f"--plugin=protoc-gen-grpc={plugin}", f"--cpp_out={scratch}", f"--grpc_out={scratch}"
        )
        _compile(library, Path(scratch), lib / "libbullring.so")
    return Record(
        folder=str(folder),
        contents=[
            tools.run("c++", "--version").splitlines()[0],
            *(f"{module} {_version(module)}" for module in _MODULES),
        ],
        search_paths={
            "CPLUS_INCLUDE_PATH": [str(include)],
            "LIBRARY_PATH": [str(lib)],
            "LD_LIBRARY_PATH": [str(lib)],
        },
        # An upgrade of the system can take these away, and that must not look like a bot's fault.
        mounts=tools.linked_libraries(lib / "libbullring.so"),
    )


def _version(module: str) -> str | None:
    try:
        return tools.run("pkg-config", "--modversion", module, env=_WITHOUT_DEPENDENCIES)
    except SetupError:
        return None


def _compile(library: Path, generated: Path, output: Path) -> None:
    # As one unit, because most of the time goes on reading gRPC's headers.
    parts = [path.relative_to(top) for top in (generated, library) for path in top.rglob("*.cc")]
    whole = generated / "whole.cpp"
    whole.write_text("".join(f'#include "{part}"\n' for part in sorted(parts)))
    flags = shlex.split(tools.run("pkg-config", "--cflags", "--libs", *_MODULES))
    options = ["-std=c++17", "-O1", "-DNDEBUG", "-fPIC", "-shared", "-pthread"]
    tools.run("c++", *options, f"-I{library}", f"-I{generated}", whole, "-o", output, *flags)
