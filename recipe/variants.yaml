# The versions of Python to build for: one package each.
python:
  - "3.15"
