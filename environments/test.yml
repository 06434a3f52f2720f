# Added for ./run test.
dependencies:
  - curl=8
  - gtest=1.18
  - minio-server=2025
  - pip:
      - boto3==1.*
      - duckdb==2.*
      - hypothesis==6.*
      - ipykernel==7.*
      - ipywidgets==8.*
      - nbclient==0.11.*
      - numpy==2.*
      - pandas==3.*
      - playwright==1.66.*
      - polars==2.*
      - pyarrow==27.*
      - pytest==9.*
      - pytest-xdist==3.*
