# What building and running need. ./run adds the files in environments/ as commands ask for them.
name: finetooth
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx=16
  # What is built then runs on any Linux with glibc 2.28, such as RHEL 8.
  - sysroot_linux-64=2.28
  - cmake=4.4
  - ninja=1
  - libarrow=25.0
  - libparquet=25.0
  - aws-sdk-cpp=1.11
  - bzip2=1
  - cereal=1.3
  - cli11=2
  - fmt=12
  - icu=78
  - inja=3
  - isa-l=2
  - libboost-headers=1.91
  - libcurl=8
  - libhwy=1.4
  - libsqlite=3
  - libthrift=0.22
  - lz4-c=1
  - nlohmann_json=3
  - openssl=3
  - pcre2=10
  - re2=2025
  - simdjson=4
  - simdutf=8
  - snappy=1.2
  - taskflow=4.0
  - tomlplusplus=3
  - xxhash=0.8
  - xz=5
  - zstd=1
  # Only for pip install. ./run stops reading here, so the command alone needs no Python.
  - python>=3.15
  - pip
