# shellcheck shell=bash disable=SC2154
# For `./run lint`.

# Debian 12 has no ruff, and its mypy is too old for the module's types.
lint_python() {
    local tools=$build/linters/bin
    [[ -x $tools/pip ]] || /usr/bin/python3 -m venv "$build/linters"
    "$tools/pip" install --quiet --requirement tests/app/python/linters.txt
    "$tools/ruff" check --quiet --no-cache .
    "$tools/ruff" format --quiet --no-cache --diff app/python resources tests/app/python tests/test_*.py
    "$tools/mypy" --cache-dir "$build/mypy"
    (cd "$build/python" && "$tools/python" -m mypy.stubtest phantomscope._core)
}

lint() {
    cd "$root" || exit
    git ls-files -z '*.cpp' '*.h' '*.inl' '*.cu' '*.cuh' | xargs -0 clang-format --dry-run --Werror
    lint_python
    desktop-file-validate resources/package/phantomscope.desktop
    shellcheck run .ci/run tests/fuzz/run tests/with-display resources/toolchain/*.sh resources/package/portable/launcher
    # clang-tidy cannot read CUDA 13, so the .cu files answer to nvcc's warnings alone.
    # Nor can it read GCC's precompiled headers, so it gets Clang's, and compile commands of its own.
    cmake --preset "$preset" -B "$build/lint" -DPHANTOMSCOPE_TESTS=ON -DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_CXX_FLAGS= \
        -DCMAKE_COMPILE_WARNING_AS_ERROR=OFF >/dev/null
    # Ninja would first build every library that those headers' targets link.
    ninja -C "$build/lint" -t targets all | grep -o '^[^:]*\.pch' | xargs -n 1 ninja -C "$build/lint" -t commands -s |
        (cd "$build/lint" && sh -e)
    # It reads what the build compiles, which is mostly a folder at a time. The sources that only other builds compile,
    # such as the stand-ins for CUDA, borrow a neighbour's command.
    local units built
    units=$(sed -nE 's/^ *"file": "(.*\.(cpp|cxx))",?$/\1/p' "$build/lint/compile_commands.json" | grep -Ev '_autogen|cmake_pch' | sort -u)
    built=$(echo "$units" && grep '\.cxx$' <<<"$units" | xargs -d '\n' sed -nE 's/^#include "(.*)"$/\1/p')
    local sources=('*.cpp')
    grep -q '^CMAKE_CUDA_COMPILER:' "$build/lint/CMakeCache.txt" || sources+=(':!gpu/device' ':!gpu/interop')
    # clang-tidy comes without the sanitizers' headers, so it reads the compiler's.
    { echo "$units" && git ls-files "${sources[@]}" | sed "s|^|$root/|" | grep -vxF "$built"; } |
        xargs -d '\n' -n 1 -P "$(nproc)" clang-tidy-22 -quiet -p "$build/lint" --config-file=.clang-tidy \
            --extra-arg="-idirafter$(c++ -print-file-name=include)" >"$build/clang-tidy.log" 2>&1 || {
        grep -Ev '^$|warnings? generated' "$build/clang-tidy.log" >&2
        exit 1
    }
    echo "The linters found nothing."
}
