#!/usr/bin/env bash
# Installs Virtuoso and Oxigraph, the SPARQL servers that the tests start, into karl's cache folder.
# It needs no root, and does nothing for a server that is already there or on PATH.
set -euo pipefail

cache="${XDG_CACHE_HOME:-$HOME/.cache}/karl"
oxigraph_version=0.5.13
virtuoso_package=virtuoso-opensource-7-bin

have() { [ -x "$cache/bin/$1" ] || command -v "$1" >/dev/null; }

install_oxigraph() {
	python3 -m pip install --quiet --disable-pip-version-check --only-binary :all: \
		--target "$work/oxigraph" "oxigraph==$oxigraph_version"
	mv "$work/oxigraph/bin/oxigraph" "$cache/bin/oxigraph"
}

# Unpacks the distribution's package, with the libraries that this machine lacks, using package lists of its own.
install_virtuoso() {
	if ! command -v apt-get >/dev/null; then
		echo "Install Virtuoso 7 and put virtuoso-t and isql-vt on PATH; until then, the tests that need it are skipped." >&2
		return
	fi
	local root="$cache/virtuoso" apt packages deb program
	apt=(apt-get -qq -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/apt" -o Debug::NoLocking=1
		-o "APT::Sandbox::User=$(id -un)")
	mkdir -p "$work/lists/partial" "$work/apt/archives/partial" "$root"
	"${apt[@]}" update
	mapfile -t packages < <("${apt[@]}" --simulate --reinstall --no-install-recommends install "$virtuoso_package" |
		awk '$1 == "Inst" { print $2 }')
	(cd "$work" && "${apt[@]}" download "$virtuoso_package" "${packages[@]}")
	for deb in "$work"/*.deb; do
		dpkg -x "$deb" "$root"
	done
	for program in isql-vt virtuoso-t; do
		cat >"$work/$program" <<-EOF
			#!/bin/sh
			root="\$(dirname "\$0")/../virtuoso"
			LD_LIBRARY_PATH="\$root/usr/lib/$(uname -m)-linux-gnu:\$root/lib/$(uname -m)-linux-gnu" exec "\$root/usr/bin/$program" "\$@"
		EOF
		chmod +x "$work/$program"
		mv "$work/$program" "$cache/bin/$program"
	done
}

if have oxigraph && have virtuoso-t && have isql-vt; then
	exit 0
fi
mkdir -p "$cache/bin"
work="$(mktemp -d "$cache/servers.XXXXXX")"
trap 'rm -rf "$work"' EXIT

if ! have oxigraph; then
	echo "Installing Oxigraph $oxigraph_version into $cache" >&2
	install_oxigraph
fi
if ! have virtuoso-t || ! have isql-vt; then
	echo "Installing Virtuoso into $cache" >&2
	install_virtuoso
fi
