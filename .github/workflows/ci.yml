# Hosted runners have no GPU, and this image has no nvcc, so this checks the build for the CPU.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 60
    steps:
      - name: Install git, so that the checkout is a repository
        run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Build, test, lint and sanitize
        run: |
          git config --global --add safe.directory "$PWD"
          .ci/run
