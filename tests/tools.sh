#!/bin/sh
# Installs in .tools/ the programs that tests need and Debian lacks, from conda-forge.
set -eu
missing=""

want() { [ -x ".tools/bin/$1" ] || command -v "$1" >/dev/null 2>&1 || missing="$missing $2"; }
want weed seaweedfs
want docker-compose docker-compose
want caddy caddy
[ -z "$missing" ] && exit 0

if command -v micromamba >/dev/null 2>&1; then
    echo "Installing with micromamba in .tools:$missing"
    [ -d .tools/conda-meta ] && verb=install || verb=create
    # shellcheck disable=SC2086
    micromamba "$verb" --yes --quiet --prefix "$PWD/.tools" --channel conda-forge $missing && exit 0
fi
echo "Some tests will be skipped. Install micromamba, or put these on PATH:$missing" >&2
