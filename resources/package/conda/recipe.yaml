# One conda package with both programs and the Python module:
#
#   rattler-build build --recipe resources/package/conda --channel conda-forge --output-dir ../conda-packages
package:
  name: phantomscope
  version: "0.1.0"

source:
  path: ../../..

build:
  script:
    # Activating nvcc lists every architecture, where the project's own few serve all cards.
    - unset CUDAARCHS
    # The default here is Make, on one core.
    - export CMAKE_GENERATOR=Ninja
    - $PYTHON -m pip install . --no-deps --no-build-isolation -v -Ccmake.define.PHANTOMSCOPE_WINDOW=ON

requirements:
  build:
    - ${{ compiler('c') }}
    - ${{ compiler('cxx') }}
    - ${{ compiler('cuda') }}
    - ${{ stdlib('c') }}
    - cmake >=3.25,<5
    - ninja
  host:
    - cli11
    - cuda-cudart-static
    - cuda-version ${{ cuda_compiler_version }}.*
    - eigen
    - fmt
    - glm
    - hdf5
    - libgl-devel
    - dcmtk
    - libhwy
    - libmatio
    - libxraylib
    - libpng
    - libtiff
    - nlohmann_json
    - pip
    - pugixml
    - dlpack
    - pybind11 >=2.10,<4
    - python
    - qt6-main
    - giflib
    - scikit-build-core >=0.10,<2
    - tbb-devel
    - zlib
  run:
    - numpy >=1.24
    - python
  # CUDA's runtime is linked statically, and the programs run without a card.
  ignore_run_exports:
    by_name:
      - cuda-cudart
      - cuda-version

tests:
  - python:
      imports:
        - phantomscope
  - script:
      - phantomscope --version
      - phantomscope-cli doctor --backend cpu

about:
  summary: Exact cone-beam projections of analytic CT phantoms
  license_file: resources/licences.md
