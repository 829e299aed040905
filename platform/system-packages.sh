#!/bin/sh
# Installs the system packages that `make run` or `make test` needs and this machine lacks.
set -eu
purpose=$1
python=${PYTHON:-python3}
missing=""

has() { command -v "$1" >/dev/null 2>&1; }
need() { missing="$missing $1"; }
has_jar() { [ -e "/usr/share/java/$1.jar" ]; }
has_library() { "$python" -c "import ctypes; ctypes.CDLL('$1')" 2>/dev/null; }

if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
    echo "Bullring needs Python 3.11 or later. Install one, then: make $purpose PYTHON=python3.11" >&2
    exit 1
fi

"$python" -c 'import ensurepip' 2>/dev/null ||
    need "$("$python" -c 'import sys; print("python3.%d-venv" % sys.version_info[1])')"
essential=$missing

if [ "$(uname -s)" = Linux ]; then
    has bwrap || need bubblewrap
    has_library libseccomp.so.2 || need libseccomp2
fi

if [ "$purpose" = test ]; then
    # The whole browser will do where its far cheaper shell is not to be had.
    if ! has chromium || apt-cache show chromium-headless-shell >/dev/null 2>&1; then
        has chromium-headless-shell || need chromium-headless-shell
    fi
    has initdb || ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 || need postgresql
    has redis-server || need redis-server
    has git || need git
    [ "$(uname -s)" != Linux ] || has ip || [ -x /usr/sbin/ip ] || need iproute2
    has npm || need npm
    has g++ || need g++
    has javac || need default-jdk-headless
    # For the runtimes of the starter kits.
    has rustc || need rustc
    has cargo || need cargo
    has go || need golang-go
    has pkg-config || need pkg-config
    has protoc || need protobuf-compiler
    has grpc_cpp_plugin || need protobuf-compiler-grpc
    pkg-config --exists grpc++ 2>/dev/null || need libgrpc++-dev
    pkg-config --exists protobuf 2>/dev/null || need libprotobuf-dev
    has_jar grpc-netty || need libgrpc-java
    has_jar netty-codec-http2 || need libnetty-java
    has_jar protobuf || need libprotobuf-java
    has_jar guava || need libguava-java
    has_jar perfmark-api || need libperfmark-java
    has_jar gson || need libgoogle-gson-java
    essential=$missing
fi

[ -z "$missing" ] && exit 0

install() {
    has apt-get || return 1
    as_root=""
    if [ "$(id -u)" != 0 ]; then
        has sudo || return 1
        as_root=sudo
    fi
    echo "Installing with ${as_root:+sudo }apt-get:$missing"
    $as_root apt-get update -qq || true
    # shellcheck disable=SC2086
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $missing >/dev/null
}

install && exit 0
echo "Please install these with your system's package manager (Debian's names):$missing" >&2
# The site runs without a sandbox, and says what that means.
[ -z "$essential" ]
