# Added for the fuzz and tsan presets. The major version must be that of clang in lint.yml.
dependencies:
  - clang=22
  - clangxx=22
  - compiler-rt=22
