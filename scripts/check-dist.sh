#!/usr/bin/env bash
# Unpacks an archive of make dist and uses it as a new user would: in another folder, with an empty home, not as root,
# and with the build's libraries and any other Postgres hidden.
# usage: check-dist.sh ARCHIVE BUILD_CACHE
set -euo pipefail

if [ "$1" != --inside ]; then
	work=$(mktemp -d)
	trap 'rm -rf "$work"' EXIT
	mkdir "$work/home" "$work/another folder"
	tar -xzf "$1" -C "$work/another folder" --strip-components 1
	hidden=(--tmpfs "$2")
	[ -d /usr/lib/postgresql ] && hidden+=(--tmpfs /usr/lib/postgresql)
	env -u XDG_CACHE_HOME -u LD_LIBRARY_PATH HOME="$work/home" PATH=/usr/bin:/bin \
		"$(command -v bwrap)" --unshare-user --uid 65534 --gid 65534 --die-with-parent --dev-bind / / "${hidden[@]}" \
		--chdir "$work/home" "$(realpath "$0")" --inside "$work/another folder"
	exit
fi

top=$2 question="What is the capital of Canada?"
unset "${!KARL_@}"

fail() {
	echo "The archive failed its check: $1" >&2
	[ ! -e serve.log ] || cat serve.log >&2
	exit 1
}

post() { curl --silent --show-error --fail-with-body --header 'Content-Type: application/json' --data "$2" "$url/api/v1/$1"; }

[ -s "$top/licenses/INDEX.tsv" ] || fail "it lists no licences"
[[ $("$top/bin/karl" ask "$question") == *Ottawa* ]] || fail "karl ask did not answer"

touch serve.log # the loop below may read it before the server has started
"$top/bin/karl" serve --addr 127.0.0.1:0 2>serve.log &
server=$!
trap 'kill "$server" 2>/dev/null && wait "$server"' EXIT
for _ in $(seq 600); do
	url=$(sed -n 's|^karl is ready at \(http://[^/ ]*\).*|\1|p' serve.log)
	[ -z "$url" ] && kill -0 "$server" || break
	sleep 0.5
done
[ -n "$url" ] || fail "karl serve did not start"
reply=$(post ask "{\"question\": \"$question\"}")
[[ $reply == *Ottawa* && $reply =~ \"id\":\ *\"([^\"]+)\" ]] || fail "karl serve replied $reply"
post feedback "{\"id\": \"${BASH_REMATCH[1]}\", \"correct\": true}" >/dev/null || fail "its Postgres did not keep a rating"
echo "The archive answers, serves and keeps ratings."
