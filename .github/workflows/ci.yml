name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest]
        node: [24]
        electron: [tested, newest]
        include:
          - { os: ubuntu-latest, node: 20, electron: tested }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      MULLION_ELECTRON: ${{ matrix.electron }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      # Root lets `npm test` install its system packages and start Xorg. The runner has no micromamba,
      # so this is always an official build of Electron.
      - if: runner.os == 'Linux'
        run: |
          sudo --preserve-env=CI,MULLION_ELECTRON env "PATH=$PATH" npm test
          sudo --preserve-env=CI,MULLION_ELECTRON env "PATH=$PATH" npm run test:gpu
      - if: runner.os == 'Windows'
        run: npm test
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: test-results-${{ matrix.os }}-${{ matrix.node }}-${{ matrix.electron }}
          path: test-results
          if-no-files-found: ignore

  package:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
        with:
          # The upgrade test builds released commits.
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - if: runner.os == 'Linux'
        run: |
          sudo env "PATH=$PATH" npm run test:install
          sudo env "PATH=$PATH" npm run dist
      - if: runner.os == 'Windows'
        run: npm run dist
      - uses: actions/upload-artifact@v4
        with:
          name: mullion-${{ runner.os }}
          path: release/mullion*
