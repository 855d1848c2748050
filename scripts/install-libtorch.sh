#!/usr/bin/env bash
# Checks the build's prerequisites, and installs libtorch with what gotch needs to compile against it.
# usage: install-libtorch.sh PREFIX VERSION cpu|cuda
set -euo pipefail

prefix=$1 version=$2 device=$3
header="$(dirname "$0")/gotch-compat.h"

fail() {
	echo "karl: $1" >&2
	exit 1
}

[ "$(uname -sm)" = "Linux x86_64" ] || fail "only Linux on x86-64 is supported; on Windows, use WSL 2"
command -v go >/dev/null || fail "Go is missing: install 1.26 or later from https://go.dev/dl"
command -v "$(go env CXX)" >/dev/null || fail "a C++ compiler is missing: install one, as with 'apt install g++' or 'dnf install gcc-c++'"
cmp -s "$header" "$prefix/gotch/compat.h" && exit 0

case $device in
cpu) build="cpu_mkl*" ;;
cuda) build="cuda*_mkl*" ;;
*) fail "DEVICE must be cpu or cuda, not $device" ;;
esac
command -v micromamba >/dev/null || fail "micromamba is missing: install it as https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html says"

echo "Installing libtorch $version ($device) into $prefix" >&2
rm -rf "$prefix" # an install that was cut short
micromamba create -y -q -p "$prefix" --override-channels -c conda-forge "libtorch=$version=$build"

# gotch always asks the linker for CUDA's libraries. Empty archives stand in for those that are not there.
mkdir -p "$prefix/gotch"
for library in cuda cudart cublas cudnn caffe2_nvrtc nvrtc-builtins nvrtc nvToolsExt c10_cuda torch_cuda; do
	printf '!<arch>\n' >"$prefix/gotch/lib$library.a"
done
cp "$header" "$prefix/gotch/compat.h" # last, since it marks the install as whole
echo "The first build compiles gotch, which takes a few minutes." >&2
