#!/bin/sh
# Installs the system packages that `make run` or `make test` needs and this machine lacks.
set -eu
purpose=$1
python=${PYTHON:-python3}
missing=""

has() { command -v "$1" >/dev/null 2>&1; }
need() { missing="$missing $1"; }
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
    has chromium || need chromium
    has initdb || ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 || need postgresql
    has redis-server || need redis-server
    has git || need git
    has npm || need npm
    has g++ || need g++
    has javac || need default-jdk-headless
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
