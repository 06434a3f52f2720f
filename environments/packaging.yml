# Added for ./run wheel, ./run conda-package and their tests in ./run test-full.
dependencies:
  - ccache=4
  - fish=4
  - patchelf=0
  - rattler-build=0.63
  - zsh=5
  - pip:
      - wheel==0.48.*
