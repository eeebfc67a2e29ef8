# Everything that builds and tests Phantomscope on any x86-64 Linux, without root. `./run` makes this environment by
# itself where it needs one. By hand:
#
#   micromamba env create -f environment.yml && micromamba activate phantomscope
#
# For an NVIDIA card, `./run` adds the packages of resources/toolchain/cuda.yml. Mesa is left out on purpose: it would
# take the place of the machine's own OpenGL driver.
name: phantomscope
channels:
  - conda-forge
dependencies:
  - gcc_linux-64
  - gxx_linux-64
  - sysroot_linux-64=2.28
  - cmake
  - ninja
  # The projectors and the reconstruction
  - eigen
  - glm
  - libhwy
  - libxraylib
  - tbb-devel
  # Files, flags and text
  - cli11
  - fmt
  - hdf5
  - libmatio
  - dcmtk
  - libpng
  - libtiff
  - nlohmann_json
  - pugixml
  - zlib
  # The window
  - libgl-devel
  - qt6-main
  - giflib
  # The Python module
  - numpy
  - pip
  - dlpack
  - pybind11
  - python
  # The tests
  - benchmark
  - gmock
  - gtest
  - h5py
  - pillow
  - pytest
  - scipy
  - tifffile
  - xorg-xvfb-server
