# All that a build needs, without root. What it builds runs from glibc 2.28 and NVIDIA's driver 525.
name: swsearch
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_linux-64=12
  - sysroot_linux-64=2.28
  - cuda-nvcc=12.8
  - cmake>=3.25
  - ninja

  - cli11=2
  - fmt=12.2
  - libhwy=1.4
  - nlohmann_json=3
  - xxhash

  - bzip2
  - isa-l
  - libarchive
  - libdeflate
  - liblzma-devel
  - liblzma-static
  - libsqlite=3.50  # later builds may need ICU, which a release would have to bring along
  - zlib
  - zstd
  - zstd-static

  - python>=3.10
  - pip
