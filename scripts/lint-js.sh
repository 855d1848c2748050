#!/bin/sh
# Runs eslint and tsc on the page's script, in a temporary folder so that no node_modules ends up in the repository.
set -eu

if ! command -v npm >/dev/null; then
  echo "lint-js: npm is missing; install Node.js 20.19 or later from https://nodejs.org" >&2
  exit 1
fi

static=$(cd "$(dirname "$0")/../static" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

mkdir "$work/static"
cp "$static"/*.js "$work/static"
cp "$static"/lint/* "$work"
cd "$work"
npm ci --prefer-offline --ignore-scripts --no-audit --no-fund --loglevel=error
node_modules/.bin/eslint --max-warnings 0 static
node_modules/.bin/tsc
