#!/usr/bin/env bash
# Puts DuckDB's program, from its makers' duckdb-cli wheel on PyPI, into the given folder.
set -euo pipefail
version=2.0.1
folder=$1
[[ -x $folder/duckdb && $("$folder/duckdb" -version) == "v$version "* ]] && exit 0

echo "Installing from PyPI: duckdb-cli $version, for the queries that no device can answer"
mkdir -p "$folder"
work=$(mktemp -d "$folder/duckdb.XXXXXX")
trap 'rm -rf "$work"' EXIT
python3 -m venv "$work/python"
"$work/python/bin/pip" install --quiet --disable-pip-version-check --retries 1 --no-deps --no-compile \
  --only-binary :all: --target "$work/wheel" "duckdb-cli==$version"
install -m 755 "$work/wheel/duckdb_cli/duckdb" "$folder/duckdb"
