name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  package:
    strategy:
      matrix:
        include:
          # The oldest runner, so that the program starts with an older C library too.
          - {target: x86_64-unknown-linux-gnu, runner: ubuntu-22.04}
          - {target: x86_64-pc-windows-gnu, runner: ubuntu-24.04}
          - {target: aarch64-apple-darwin, runner: macos-latest}
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup default stable && rustup target add "$TARGET"
      - if: contains(matrix.target, 'windows')
        run: sudo apt-get update && sudo apt-get install -y g++-mingw-w64-x86-64-posix
      - run: scripts/package.sh "$TARGET" && scripts/package.sh "$TARGET" --with-models
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: target/package/zhisao-*

  publish:
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum zhisao-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes zhisao-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
