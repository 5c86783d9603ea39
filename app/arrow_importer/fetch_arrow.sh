#!/usr/bin/env bash
# Puts Apache Arrow's C++ headers and two libraries, from the pyarrow wheel on PyPI, into the given folder.
set -euo pipefail
version=27.0.0
folder=$1
[[ -f $folder/version && $(<"$folder/version") == "$version" ]] && exit 0

echo "Installing from PyPI: pyarrow $version, for Parquet and Arrow files"
mkdir -p "$(dirname "$folder")"
work=$(mktemp -d "$folder.XXXXXX")
trap 'rm -rf "$work"' EXIT
python3 -m venv "$work/python"
"$work/python/bin/pip" install --quiet --disable-pip-version-check --retries 1 --no-deps --no-compile \
  --only-binary :all: --target "$work/wheel" "pyarrow==$version"

mkdir -p "$work/arrow/lib"
mv "$work/wheel/pyarrow/include" "$work/arrow"
mv "$work"/wheel/pyarrow/lib{arrow,parquet}.so.* "$work/arrow/lib"
find "$work"/wheel/*.dist-info \( -name 'LICENSE*' -o -name 'NOTICE*' \) -exec mv {} "$work/arrow/lib" \;
echo "$version" >"$work/arrow/version"
rm -rf "$folder"
mv "$work/arrow" "$folder"
