# Sourced by the launchers that run C, Java and Python together, which set $root to the checkout.

java=${JAVA_HOME:+$JAVA_HOME/bin/}java
jar=$root/cli/target/pigeonhole.jar

# find_python MODULE...: sets $python to $PYTHON, or else to the first usual interpreter that has the modules.
find_python() {
    for python in ${PYTHON:-python3 /usr/bin/python3}; do
        "$python" -c 'import importlib.util, sys; sys.exit(not all(map(importlib.util.find_spec, sys.argv[1:])))' "$@" &&
            return
    done
    echo "$(basename "$0"): it needs a Python with these modules: $*. Install them, or set PYTHON." >&2
    exit 1
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
    "$@" >"$work/log" 2>&1 || {
        tail -n 40 "$work/log" >&2
        echo "$(basename "$0"): this failed: $*" >&2
        exit 1
    }
}

# install_packages [MODULE...]: builds the jar, and installs the C library and the Python package into $work, a new
# directory that goes at the exit. The Python package comes from its sdist, so nothing can lean on the checkout.
install_packages() {
    find_python build pip setuptools wheel "$@"
    "$root/bin/pigeonhole" --help >/dev/null
    work=$(mktemp -d) started=
    PIGEONHOLE_DIR=$(mktemp -d /dev/shm/pigeonhole-languages.XXXXXX)
    trap 'kill $started 2>/dev/null || true; rm -rf "$work" "$PIGEONHOLE_DIR"' EXIT
    trap 'exit 130' INT TERM
    export PIGEONHOLE_DIR PYTHONPATH="$work/python" PYTHONDONTWRITEBYTECODE=1

    echo "$(basename "$0"): installing the C library and the Python package in $work" >&2
    mkdir "$work/source"
    cp -a "$root/c" "$root/python" "$root/LICENSE" "$work/source"
    rm -rf "$work"/source/python/src/*.egg-info # its list of files would hide a gap in MANIFEST.in
    quietly cmake -S "$work/source/c" -B "$work/build" -DPIGEONHOLE_TESTS=OFF -DCMAKE_INSTALL_LIBDIR=lib
    quietly cmake --build "$work/build" --parallel "$(nproc)"
    quietly cmake --install "$work/build" --prefix "$work/c"
    quietly "$python" -m build --sdist --no-isolation --outdir "$work" "$work/source/python"
    rm -rf "$work/source" "$work/build"
    quietly "$python" -m pip install --no-index --no-build-isolation --no-cache-dir --target "$work/python" \
        "$work"/pigeonhole-*.tar.gz
}

# compile SOURCE PROGRAM: compiles a C program against the installed library.
compile() {
    # shellcheck disable=SC2046
    quietly "${CC:-cc}" -O2 -Wall -Wextra -o "$2" "$1" -Wl,-rpath,"$work/c/lib" \
        $(PKG_CONFIG_PATH="$work/c/lib/pkgconfig" pkg-config --cflags --libs pigeonhole)
}
