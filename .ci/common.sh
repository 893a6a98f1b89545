# Sourced by the scripts here, from the project's root.
export URLCODEC_REQUIRE_C=1 PIP_DISABLE_PIP_VERSION_CHECK=1
TOOLS=${URLCODEC_CI_TOOLS:-${TMPDIR:-/tmp}/urlcodec-ci}
OTHER_PYTHONS=(3.12 3.13 3.14 3.14t 3.15)
OLDER_ENGINES=(duckdb-1.{2,3,4,5} pyspark-{3.5,4.0,4.1})
OLD_GCCS=(8 9)
mapfile -t CORE < <(find csrc/core -name '*.c')
mapfile -t BINDING < <(find csrc/python -name '*.c')
STRICT=(-std=c11 -Wall -Wextra -Wshadow -Wvla -Wstrict-prototypes -Werror)
SCRATCH=$(mktemp -d)
trap 'rm -rf "$SCRATCH"' EXIT

step() { echo "== $* (${SECONDS}s)"; }

# A copy of the sources, so that builds with other flags never share their objects.
copy_sources() {
    mkdir -p "$1"
    git ls-files -z --cached --others --exclude-standard | xargs -0 cp --parents -t "$1"
}

# install_package PYTHON TARGET: builds with the CC and CFLAGS in force.
install_package() {
    local sources
    sources=$(mktemp -d -p "$SCRATCH")
    copy_sources "$sources"
    "$1" -m pip install -q --no-deps --root-user-action=ignore --target "$2" "$sources"
}

# install_foreign_python CONDA_PLATFORM: CPython 3.12 for another system, in $TOOLS/CONDA_PLATFORM.
install_foreign_python() {
    [[ ! -d $TOOLS/$1 ]] || return 0
    CONDA_OVERRIDE_GLIBC=2.36 CONDA_OVERRIDE_OSX=14 micromamba create -q -y -p "$TOOLS/$1" \
        --platform "$1" -c conda-forge --no-pyc python=3.12 >/dev/null
    "$TOOLS/3.12/bin/python" -m compileall -qq "$TOOLS/$1" || true # bytecode is portable
}

# install_foreign_wheels WHEEL_PLATFORM PACKAGE...: for that Python, in $TOOLS/WHEEL_PLATFORM.
install_foreign_wheels() {
    [[ -d $TOOLS/$1 ]] || "$TOOLS/3.12/bin/python" -m pip install -q --root-user-action=ignore \
        --only-binary :all: --platform "$1" --target "$TOOLS/$1" "${@:2}"
}
