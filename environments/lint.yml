# Added for ./run lint. The three clang packages must share a major version.
dependencies:
  - clang-tools=22
  - clang=22
  - clangxx=22
  - pip:
      - mypy==2.5.*
      - ruff==0.17.*
