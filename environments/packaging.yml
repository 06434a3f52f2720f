# Added for ./run wheel, ./run conda-package and their tests in ./run test-full.
dependencies:
  - ccache=4
  - fish=4
  - patchelf=0
  - rattler-build=0.63
  - wheel=0
  - zsh=5
