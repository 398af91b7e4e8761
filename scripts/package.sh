#!/usr/bin/env bash
# Builds a release archive and prints its path last: package.sh TARGET [--with-models]
#
# Windows targets give a zip and all others a tar file. Needs Python 3 and the target's Rust library and C++ compiler.
set -euo pipefail
cd "$(dirname "$0")/.."

if [[ $# -lt 1 || $# -gt 2 || ${2:---with-models} != --with-models ]]; then
    echo "usage: scripts/package.sh TARGET [--with-models]" >&2
    exit 2
fi
target=$1
host=$(rustc --print host-tuple)
built=${CARGO_TARGET_DIR:-target}
python=$(command -v python3 || command -v python)
version=$(cargo pkgid | sed 's/.*[#@]//')
name=zhisao-$version-$target${2:+-with-models}
suffix=
[[ $target == *windows* ]] && suffix=.exe

if [[ $suffix && $host != *windows* ]]; then
    # usearch includes <Windows.h>, which MinGW spells in lower case.
    mkdir -p "$built/include"
    echo '#include <windows.h>' >"$built/include/Windows.h"
    export "CXXFLAGS_${target//-/_}=-I$(cd "$built/include" && pwd)"
fi

if [[ $target == "$host" ]]; then
    cargo build --profile dist --locked
    program=$built/dist/zhisao$suffix
else
    cargo build --profile dist --locked --target "$target"
    program=$built/$target/dist/zhisao$suffix
fi

mkdir -p "$built/package"
packages=$(cd "$built/package" && pwd)
stage=$packages/$name
rm -rf "$stage" "$stage.zip" "$stage.tar.gz"
mkdir "$stage"
cp -R "$program" CHANGELOG.md LICENSE README.md docs "$stage"
mkdir "$stage/assets"
cp -R assets/screenshots "$stage/assets"
"$python" scripts/licences.py "$target" "$stage/LICENSES-libraries.txt"

if [[ $# -eq 2 ]]; then
    # Converted models are the same for every target, so a program for this machine makes them, once.
    converter=("$program")
    [[ $target == "$host" || ($suffix && $host == *windows*) ]] || converter=(cargo run --profile dist --locked --)
    ZHISAO_MODELS_DIR=$packages/models "${converter[@]}" --home "$packages/home" --provider builtin search 保修 >/dev/null
    cp -R "$packages/models" "$stage"
    find "$stage/models" -name lock -delete
    if [[ $(find "$stage/models" -name revision | wc -l) -ne 2 ]]; then
        echo "package.sh: the two models could not be downloaded and verified" >&2
        exit 1
    fi
    "$python" scripts/licences.py "$target" "$stage/LICENSES-models.txt" --models
fi

cd "$packages"
if [[ $suffix ]]; then
    archive=$name.zip
    "$python" -m zipfile -c "$archive" "$name"
else
    archive=$name.tar.gz
    tar -czf "$archive" "$name"
fi
rm -rf "$stage"
echo "$packages/$archive"
