#!/usr/bin/env bash
# Usage: schemathesis.sh KARL SCHEMATHESIS [OPTION]...
# Serves the sample graph from an empty data folder, and sends every operation of its OpenAPI document valid and invalid
# requests. It fails on a 5xx, and on a reply that the document does not describe.
set -euo pipefail

karl=$1 schemathesis=$2
shift 2
work=$(mktemp -d)
token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')
encoders="${XDG_CACHE_HOME:-$HOME/.cache}/karl/encoders"
mkdir -p "$encoders"
ln -s "$encoders" "$work/encoders"

# With no worker, the runs that are started stay queued, and train nothing.
KARL_ADMIN_TOKEN=$token "$karl" serve --addr 127.0.0.1:0 --data-dir "$work" --no-worker 2>"$work/log" &
server=$!
trap 'kill $server; wait; grep -v level=INFO "$work/log" >&2; rm -rf "$work"' EXIT
until url=$(sed -n 's/^karl is ready at //p' "$work/log") && [ -n "$url" ]; do
	kill -0 $server
	sleep 0.2
done

# Some feedback to review, so that the first few ids exist.
for country in Canada Peru Japan; do
	id=$(curl -fsS "${url}api/v1/ask" -d "{\"question\": \"What is the capital of $country?\"}" | cut -d '"' -f 4)
	curl -fsS -o /dev/null "${url}api/v1/feedback" -d "{\"id\": \"$id\", \"correct\": true}"
done

cd "$work"
"$schemathesis" run "${url}openapi.json" --header "Authorization: Bearer $token" --seed 1 --max-examples 50 --request-timeout 60 \
	--checks not_a_server_error,status_code_conformance,content_type_conformance,response_headers_conformance,response_schema_conformance \
	--suppress-health-check too_slow "$@"
