# shellcheck shell=bash disable=SC2034,SC2154
# For `./run`: the compiler and the libraries from conda-forge, which needs no root.

# A shell may know these only as functions, which then name their programs in the two variables.
conda=$(type -P micromamba "${MAMBA_EXE:-}" mamba conda "${CONDA_EXE:-}" | head -n 1 || true)
environments=${XDG_CACHE_HOME:-$HOME/.cache}/phantomscope
get_conda="put micromamba, mamba or conda on your PATH (https://conda-forge.org/download/), and run this again."

# Prints the packages that these environment files list, with any versions.
packages_in() {
    sed -nE '/^dependencies:/,$s/^  - //p' "$@"
}

# Whether the active environment has every package of environment.yml, whoever made it.
is_inside_environment() {
    local package
    [[ -n ${CONDA_PREFIX:-} ]] || return
    while read -r package; do
        compgen -G "$CONDA_PREFIX/conda-meta/${package%%[=<>]*}-[0-9]*.json" >/dev/null || return
    done < <(packages_in "$root/environment.yml")
}

wants_cuda() {
    case ${CUDA:-} in
    yes) true ;;
    no) false ;;
    *) nvidia-smi -L >/dev/null 2>&1 ;;
    esac
}

# Prints the folder of an environment with these packages, one to a line, and makes it if need be.
environment_for() {
    local packages prefix
    mapfile -t packages <<<"$1"
    prefix=$environments/environment-$(cksum <<<"$1" | cut -d ' ' -f 1)
    if [[ ! -e $prefix/complete ]]; then
        echo "Fetching what the build needs from conda-forge into $prefix" >&2
        rm -rf "$prefix"
        "$conda" create --yes --override-channels --channel conda-forge --prefix "$prefix" "${packages[@]}" >&2 ||
            fail "${conda##*/} could not make the environment. It needs a network, and 3 GB of disk."
        touch "$prefix/complete"
    fi
    echo "$prefix"
}

# Runs `./run` again inside an environment, unless that is active already.
enter_environment() {
    local prefix=$1 flags=()
    [[ ! ${CONDA_PREFIX:-} -ef $prefix ]] || return 0
    [[ ${conda##*/} != conda ]] || flags=(--no-capture-output)
    # Activating the compiler replaces CMAKE_ARGS, which is the user's.
    exec "$conda" run "${flags[@]}" --prefix "$prefix" env CMAKE_ARGS="${CMAKE_ARGS:-}" "$root/run" "${arguments[@]}"
}

enter_build_environment() {
    local files=("$root/environment.yml") prefix
    if wants_cuda; then files+=("$root/resources/toolchain/cuda.yml"); fi
    prefix=$(environment_for "$(packages_in "${files[@]}")")
    enter_environment "$prefix"
}

enter_portable_environment() {
    local prefix
    [[ -n $conda ]] || fail "This is built with conda-forge's compiler, so that it runs on any Linux. Please $get_conda"
    prefix=$(environment_for "$(packages_in "$root/environment.yml" "$root"/resources/toolchain/{cuda,portable}.yml)")
    enter_environment "$prefix"
}

# Prints the path of a Python of this version, such as 3.12.
python_of_version() {
    local prefix
    prefix=$(environment_for "python=$1"$'\n'pip)
    echo "$prefix/bin/python"
}
