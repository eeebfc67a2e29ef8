  # These lines continue environment.yml, for the bundle and the wheel.
  - auditwheel
  - patchelf
  - wheel
  # Later builds of these three need a newer libstdc++ or libgcc than manylinux_2_28 allows.
  - lerc=4.0.0=*_0
  - libhwy=1.1
  - tbb-devel=2021.7
