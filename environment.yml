name: nnlecture
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9.18
  - ipykernel>=6.29
  - ipywidgets>=8.1.5
  - jupyterlab>=4.6,<5
  - llvmlite>=0.44
  - matplotlib-base>=3.10
  - numba>=0.61
  - numpy>=2.0
  - pillow>=10.4
  - scipy>=1.16
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - notebook # nbgrader needs it, and pip's would replace conda's JupyterLab
  - pip
  - pip:
      - -e .[test]
