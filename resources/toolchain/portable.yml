  # These lines continue environment.yml, for the bundle and the wheel.
  - auditwheel
  - patchelf
  - py-lief>=0.17
  - wheel
  # These builds are known to need no newer libstdc++ than manylinux_2_28 allows.
  - lerc=4.0.0=*_0
  - libhwy=1.1
  - tbb-devel=2021.7
  # HDF5 loads libcurl, whose later builds bring ICU, and with it a newer libstdc++.
  - libcurl=8.20
