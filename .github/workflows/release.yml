name: Release

on:
  push:
    tags: ["v*.*.*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/ci.yml

  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - name: Refuse a tag that is not the package's version
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version package.json)"
      - run: npm run release
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist
          compression-level: 0

  # Each binary runs on its own kind of machine before anything is published.
  try:
    needs: build
    strategy:
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: latest/download
      - run: sh latest/download/install.sh --dir bin --base-url "file:///${GITHUB_WORKSPACE//\\//}"
      - run: |
          echo '[{ "name": "a", "inputSchema": { "type": "object" } }]' > old.json
          echo '[{ "name": "b", "inputSchema": { "type": "object" } }]' > new.json
          test "$(bin/mcp-diff bump old.json new.json)" = major

  github:
    needs: [test, try]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}

  # The three registries trust this workflow's identity, so no token is stored.
  npm:
    needs: github
    runs-on: ubuntu-latest
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: npm publish ./*.tgz --access public --provenance

  jsr:
    needs: github
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: npm ci
      - run: node_modules/.bin/deno publish

  wheels:
    needs: github
    runs-on: ubuntu-latest
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: assets
      - run: mkdir dist && mv assets/*.whl dist
      - uses: pypa/gh-action-pypi-publish@release/v1
