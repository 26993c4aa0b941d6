#!/bin/sh
# Installs the S3-compatible server that test/slow runs against.
set -eu
prefix="$(cd "$(dirname "$0")/.." && pwd)/node_modules/.seaweedfs"
[ -x "$prefix/bin/weed" ] && exit

if ! command -v micromamba >/dev/null; then
  echo "The S3 tests need SeaweedFS from conda-forge. Install micromamba, then run this again." >&2
  exit 1
fi
micromamba create -y -q -p "$prefix" -c conda-forge seaweedfs
