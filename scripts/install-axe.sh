#!/usr/bin/env bash
# Usage: install-axe.sh FOLDER VERSION
# Fetches axe-core, with which the browser tests check that the pages are accessible.
set -euo pipefail

folder=$1 version=$2
if [ -f "$folder/$version" ]; then
	exit 0
fi
if ! command -v npm >/dev/null; then
	echo "Without npm there is no axe-core, so the browser tests leave out their checks of accessibility." >&2
	exit 0
fi
rm -rf "$folder"
mkdir -p "$folder"
cd "$folder"
tar -xzf "$(npm pack --silent "axe-core@$version")" --strip-components 1 package/axe.min.js
touch "$version"
