  # These lines continue environment.yml. CUDA 12 serves more cards and older drivers than CUDA 13 does.
  - cuda-cudart-static
  - cuda-nvcc
  - cuda-version=12.9
