# From the project's folder: conda env create -f environment.yml && conda activate bayescamp
name: bayescamp
channels:
  - conda-forge
dependencies:
  - python>=3.11
  - pip
  - pip:
      - --prefer-binary
      - --editable .[dev]
