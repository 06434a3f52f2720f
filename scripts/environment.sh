# Sourced by ./run: keeps the environment in step with the files that describe it.

prefix=$(readlink -f "$root/.env")

say() { echo "run: $*" >&2; }
fail() {
  say "$*"
  exit 2
}

# With only python3 at hand, py-rattler fetches micromamba, which then does the rest.
bootstrap_micromamba() {
  local folder=$root/.env-bootstrap python=python3
  if [[ ! -x $folder/conda/bin/micromamba ]]; then
    command -v python3 >/dev/null || fail "needs micromamba, mamba, conda or python3"
    say "no micromamba, mamba or conda found; fetching micromamba with py-rattler"
    # Some distributions ship pip without venv, others venv without pip.
    if ! python3 -m pip --version >/dev/null 2>&1; then
      python3 -m venv "$folder/venv" >&2 || fail "python3 has neither pip nor venv"
      python=$folder/venv/bin/python
    fi
    "$python" -m pip install --quiet --upgrade --target "$folder/packages" py-rattler >&2 &&
      PYTHONPATH=$folder/packages "$python" "$root/scripts/fetch_micromamba.py" "$folder/conda" >&2 ||
      fail "could not fetch micromamba"
  fi
  echo "$folder/conda/bin/micromamba"
}

# listed INDENT FILE...: conda's packages are indented by 2, and those under `pip:` by 6.
listed() {
  sed -sn "/^dependencies:/,/# Only for pip install/s/^ \{$1\}- \([^ :]*\)$/\1/p" "${@:2}"
}

packages_in() { listed 2,6 "$@"; }

record_of() { echo "$prefix/.installed/$(basename "$1" .yml)"; }

is_installed() { packages_in "$1" | cmp -s - "$(record_of "$1")"; }

install_packages() {
  local installer verb=install packages file
  installer=$(type -P micromamba || type -P mamba || type -P conda || bootstrap_micromamba) || exit 2
  [[ -d $prefix/conda-meta ]] || verb=create
  mapfile -t packages < <(listed 2 "$@")
  say "installing packages into $prefix"
  "$installer" "$verb" --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
    "${packages[@]}" || fail "could not install the packages"
  mapfile -t packages < <(listed 6 "$@")
  if ((${#packages[@]})); then
    "$prefix/bin/python" -m pip install --quiet --root-user-action ignore "${packages[@]}" ||
      fail "could not install the Python packages"
  fi
  mkdir -p "$prefix/.installed"
  for file; do packages_in "$file" >"$(record_of "$file")"; done
}

# need [EXTRA...]: environment.yml and environments/EXTRA.yml are installed and on PATH.
need() {
  local files=("$root/environment.yml") extra file
  for extra; do files+=("$root/environments/$extra.yml"); done
  (
    flock 9
    for file in "${files[@]}"; do
      is_installed "$file" || install_packages "${files[@]}"
    done
  ) 9<"$root/environment.yml" >&2 </dev/null || exit 2
  export PATH=$prefix/bin:$PATH CONDA_PREFIX=$prefix
}
