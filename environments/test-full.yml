# Added for ./run test-full: oracles that are too large for every run of the tests.
dependencies:
  - openjdk=25
  - pip:
      - deltalake==1.8.*
      - pyspark==4.3.*
