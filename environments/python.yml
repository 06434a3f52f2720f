# Added for the Python package.
dependencies:
  - python=3.15
  - pip
  - pip:
      - cloudpickle==3.*
      - loky==3.7.*
      - nanobind==3.1.*
      - tqdm==4.*
