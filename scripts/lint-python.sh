#!/usr/bin/env bash
# Runs ruff and mypy on the scripts that make reference values and run the peers.
set -euo pipefail

tools="${XDG_CACHE_HOME:-$HOME/.cache}/karl/python-lint"
if [ ! -x "$tools/bin/mypy" ]; then
	python3 -m venv "$tools"
	"$tools/bin/pip" install --quiet ruff mypy
fi
cd "$(dirname "$0")"
"$tools/bin/ruff" check --no-cache --line-length 120 . ../bench/peers
"$tools/bin/mypy" --strict --ignore-missing-imports --cache-dir /dev/null ./*.py ../bench/peers/*.py
