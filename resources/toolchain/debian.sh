# shellcheck shell=bash disable=SC2034,SC2154
# For `./run`: the compiler and the libraries from Debian's packages.

debian_version=$(
    # shellcheck source=/dev/null
    source /etc/os-release 2>/dev/null
    # Debian's testing and unstable branches state no version.
    [[ ${ID:-} != debian ]] || echo "${VERSION_ID:-99}"
)

# Each row: Debian packages, then what they are for.
for_core=(
    "g++ cmake ninja-build: the C++20 compiler, CMake 3.25 and Ninja"
    "libglm-dev libhwy-dev libtbb-dev: GLM, Highway and oneTBB, for the projectors"
    "libeigen3-dev: Eigen, for the reconstruction's filter"
    "libxrl-dev: xraylib, for the attenuation of materials"
    "nlohmann-json3-dev libtiff-dev libpng-dev: nlohmann-json, libtiff 4.5 and libpng, for files"
    "libpugixml-dev zlib1g-dev: pugixml and zlib, for RTK's geometry and stacks"
    "libhdf5-dev libmatio-dev: HDF5 and matio, for stacks in HDF5, NeXus and MATLAB files"
    "libdcmtk-dev: DCMTK, for DICOM"
    "libcli11-dev libfmt-dev: CLI11 and fmt 9, for flags and text"
)
for_programs=(
    "${for_core[@]}"
    "qt6-base-dev libqt6opengl6-dev qt6-svg-dev qt6-qpa-plugins qt6-wayland fonts-dejavu-core: Qt 6.4, for the window"
    "libgif-dev: giflib, for animations"
    "libgl-dev libgl1-mesa-dri: OpenGL 3.3, in software where there is no driver"
)
for_tests=(
    "libgtest-dev libgmock-dev libbenchmark-dev: GoogleTest and Google Benchmark"
    "python3-pytest python3-numpy python3-tifffile python3-pil: pytest, NumPy, tifffile and Pillow, to read exports back"
    "python3-h5py python3-scipy: h5py and SciPy, to write HDF5 and MATLAB files"
    "python3-dev pybind11-dev libdlpack-dev: Python's headers, pybind11 and DLPack, for the Python module"
    "dicom3tools: dciodvfy, to check DICOM files"
    "xvfb xauth locales: a display for the window's tests, and a German locale"
)
for_window_bench=("xdotool: a mouse for the window's benchmark")
for_lint=(
    "clang-format clang-tidy-22 shellcheck git desktop-file-utils: the linters"
    "python3-venv ca-certificates: pip, to fetch ruff and mypy"
)
for_package=("dpkg-dev file: the tools that find a package's dependencies")
for_wheel=("python3-dev python3-venv ca-certificates: Python's headers, and pip")

is_debian() {
    ((${debian_version:-0} >= 12))
}

can_become_root() {
    (($(id -u) == 0)) && return
    command -v sudo >/dev/null && { [[ " $(id -Gn) " == *" sudo "* ]] || sudo -n true 2>/dev/null; }
}

# Prints the rows again with only the packages that are missing. A name that an installed package provides is not.
missing_rows() {
    local installed row package absent
    installed=$(dpkg-query -W -f='${db:Status-Status} ${Package} ${Provides}\n' | grep '^installed ' | tr ',\n' '  ')
    for row in "$@"; do
        absent=()
        for package in ${row%%:*}; do
            [[ $installed == *" $package "* ]] || absent+=("$package")
        done
        ((${#absent[@]} == 0)) || echo "${absent[*]}:${row#*:}"
    done
}

install_missing() {
    local rows missing sudo=()
    mapfile -t rows < <(missing_rows "$@")
    ((${#rows[@]})) || return 0
    read -ra missing <<<"${rows[*]%%:*}"

    if (($(id -u) != 0)); then
        command -v sudo >/dev/null || fail "Some packages are missing, and there is no sudo. As root, run:" \
            "  apt-get install ${missing[*]}" "Without root, $get_conda"
        sudo=(sudo)
    fi
    echo "Installing the Debian packages that are missing${sudo[*]:+, under sudo}:" >&2
    printf '  %s\n' "${rows[@]}" >&2
    "${sudo[@]}" true || fail "sudo refused. Without root, $get_conda"
    "${sudo[@]}" apt-get update >&2 || echo "Some package lists could not be updated; trying those at hand." >&2
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}" >&2
}
