# The conda package: the command, the Python package and the C++ library. See ./run conda-package.
context:
  project: ${{ load_from_file("../pyproject.toml").project }}

package:
  name: finetooth
  version: ${{ project.version }}

source:
  path: ..

build:
  script:
    env:
      CMAKE_ARGS: ${{ env.get("CMAKE_ARGS", default="") }}
    content:
      - export CONDA_PREFIX=$PREFIX CMAKE_GENERATOR=Ninja CMAKE_BUILD_PARALLEL_LEVEL=$CPU_COUNT
      - $PYTHON -m pip install . --no-deps --no-build-isolation -v
        -C build-dir=build/conda -C cmake.define.CMAKE_INSTALL_LIBDIR=lib
      # conda-forge's loky needs psutil, which it lacks for this Python. PyPI's does without.
      - $PYTHON -m pip --isolated install --no-deps "loky >=3.7,<4"
      - cmake --build build/conda --target finetooth_library
      - cmake --install build/conda --component library --prefix $PREFIX

requirements:
  host:
    # As in environment.yml, compiler and all, so the package holds the code that ./run builds.
    - gxx 16.*
    - sysroot_linux-64 2.28.*
    - cmake 4.4.*
    - ninja 1.*
    - libarrow 25.0.*
    - libparquet 25.0.*
    - aws-sdk-cpp 1.11.*
    - bzip2 1.*
    - cereal 1.3.*
    - cli11 2.*
    - fmt 12.*
    - icu 78.*
    - inja 3.*
    - isa-l 2.*
    - libboost-headers 1.91.*
    - libcurl 8.*
    - libhwy 1.4.*
    - libsqlite 3.*
    - libthrift 0.22.*
    - lz4-c 1.*
    - nlohmann_json 3.*
    - openssl 3.*
    - pcre2 10.*
    - re2 2025.*
    - simdjson 4.*
    - simdutf 8.*
    - snappy 1.2.*
    - taskflow 4.0.*
    - tomlplusplus 3.*
    - xxhash 0.8.*
    - xz 5.*
    - zstd 1.*
    # For the Python package.
    - python
    - pip
    - nanobind >=2.12,<4
    - scikit-build-core >=1,<2
  run:
    - python
    - cloudpickle >=3
    - tqdm >=4.66
    - __glibc >=2.28
    - libgcc >=16
    - libstdcxx >=16
  run_constraints:
    # The package has its own copy.
    - loky <0a0
    - distributed >=2026.8
  run_exports:
    - ${{ pin_subpackage("finetooth", upper_bound="x.x") }}

tests:
  - script: finetooth --version
  - python:
      imports: [finetooth._core]

about:
  summary: ${{ project.description }}
  license: ${{ project.license }}
  license_file: LICENSE
