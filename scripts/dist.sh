#!/usr/bin/env bash
# Packs bin/karl with the libraries it needs, its private Postgres, the manual and the licences of all these.
# usage: dist.sh ARCHIVE LIBTORCH_PREFIX POSTGRES_PREFIX
set -euo pipefail
shopt -s nullglob

archive=$1 torch=$(realpath "$2") postgres=$(realpath "$3")
name=$(basename "$archive" .tar.gz)
mkdir -p "$(dirname "$archive")"
work=$(mktemp -d "$(dirname "$archive")/.work.XXXXXX")
trap 'rm -rf "$work"' EXIT
top=$work/$name

fail() {
	echo "karl: $1" >&2
	exit 1
}

# field NAME FILE prints a top-level string of a conda package's record.
field() { sed -n "s/^ \{1,4\}\"$1\": \"\(.*\)\",\?\$/\1/p" "$2"; }

# copy PREFIX TO FILE copies a file to the same place under TO, with what it links to, and notes its package.
copy() {
	local relative
	relative=$(realpath --no-symlinks --relative-to "$1" "$3")
	[ -e "$2/$relative" ] && return
	mkdir -p "$(dirname "$2/$relative")"
	cp -a "$1/$relative" "$2/$relative"
	grep -lF "\"$relative\"" "$1"/conda-meta/*.json >>"$work/packages"
	if [ -L "$3" ]; then
		copy "$1" "$2" "$(dirname "$3")/$(readlink "$3")"
	fi
}

# bundle PREFIX TO FILE... copies whatever of a prefix the files are, or load.
bundle() {
	local prefix=$1 to=$2 file
	shift 2
	for file in "$@"; do
		echo "$file"
		ldd "$file" | sed -n 's/.* => \(.*\) (0x.*/\1/p'
	done | sort -u | while read -r file; do
		if [[ $(realpath "$file") == "$prefix"/* ]]; then
			copy "$prefix" "$to" "$(realpath "$(dirname "$file")")/$(basename "$file")"
		fi
	done
}

# licence NAME TERMS FILE... keeps the licence files of one component.
licence() {
	[ $# -gt 2 ] || fail "$1 has no licence file to bundle"
	mkdir -p "$top/licenses/$1"
	cp -rL --no-preserve=mode "${@:3}" "$top/licenses/$1"
	printf '%s\t%s\n' "$1" "$2" >>"$top/licenses/INDEX.tsv"
}

# MKL loads the kernels for the processor at hand only when it runs.
bundle "$torch" "$top" bin/karl "$torch"/lib/libmkl_{def,avx2,avx512,vml_def,vml_avx2,vml_avx512,vml_cmpt}.so.[0-9]*
install -D bin/karl "$top/bin/karl"
patchelf --set-rpath '$ORIGIN/../lib' "$top/bin/karl"

bundle "$postgres" "$top/postgres" "$postgres"/bin/{postgres,initdb,pg_dump,pg_restore} "$postgres"/lib/{plpgsql,dict_snowball}.so
mkdir -p "$top/postgres/share/extension"
cp -r "$postgres"/share/{*.bki,*.sql,*.sample,*.txt,timezonesets,tsearch_data,zoneinfo} "$top/postgres/share"
cp "$postgres"/share/extension/plpgsql* "$top/postgres/share/extension"

cp -r README.md LICENSE docs "$top"
install -D -m 644 -t "$top/models" models/*.md

while read -r record; do
	package=conda-forge/$(basename "$record" .json)
	[ -e "$top/licenses/$package" ] ||
		licence "$package" "$(field license "$record")" "$(field extracted_package_dir "$record")"/{info,share}/licenses/*
done < <(sort -u "$work/packages")
# GCC's libraries come with only their exception to the GPL. Its text is in readline's package, which Postgres brings.
licence GPL-3.0 GPL-3.0-only "$(field extracted_package_dir "$postgres"/conda-meta/readline-*.json)"/info/licenses/COPYING
licence "go/$(go env GOVERSION)" BSD-3-Clause "$(go env GOROOT)/LICENSE"
go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}{{end}}' ./cmd/karl | sort -u |
	while read -r module dir; do
		mapfile -t files < <(find "$dir" -maxdepth 1 -type f -iregex '.*/\(\(un\)?licen[cs]e\|copying\|notice\|patents\)[^/]*')
		licence "go/$module" "see its files" "${files[@]:-$dir/README.md}" # knakk/digest states its licence only there
	done

tar -C "$work" --owner 0 --group 0 --mode go-w,a+rX -c "$name" | gzip -3 >"$work/archive"
mv "$work/archive" "$archive"
du -h "$archive"
