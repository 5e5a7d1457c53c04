#!/usr/bin/env bash
# Builds swsearch, and leaves Debian packages and a tarball in build/packages. Arguments go to CMake.
source "$(dirname "$0")/common.sh"

install_packages dpkg-dev file libopenmpi-dev
build "$@"
cpack --config build/CPackConfig.cmake -B build/packages
