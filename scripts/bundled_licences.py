"""Gathers the licences of the packages whose code is in the wheel."""

import json
import shutil
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

# These leave no library behind: they are compiled into ours.
HEADER_ONLY = {
    "cereal",
    "cli11",
    "inja",
    "libboost-headers",
    "nlohmann_json",
    "taskflow",
    "tomlplusplus",
}

INTRODUCTION = """\
This wheel holds code of the packages below. Each has a folder here with its licence and, for
conda-forge's, the recipe that built it, which names its source archive and holds any patches.
The libraries in finetooth.libs are separate files, which you may replace. Their names, search
paths, built-in folder names and symbol bindings were changed; their code was not.

"""


def cached_info(package: dict[str, Any]) -> Path:
    """An environment does not hold its packages' licences, but conda's cache does."""
    info = Path(package["link"]["source"]) / "info"
    if not info.is_dir():
        raise SystemExit(f"{package['name']} has left conda's cache: remove .env and try again")
    return info


def write_licences(prefix: Path, libraries: set[Path], folder: Path) -> None:
    files = {str(library.relative_to(prefix)) for library in libraries}
    records = (json.loads(path.read_text()) for path in sorted(prefix.glob("conda-meta/*.json")))
    packages = {record["name"]: record for record in records}
    lines = []
    for name, package in packages.items():
        if name not in HEADER_ONLY and files.isdisjoint(package["files"]):
            continue
        lines.append(f"{name} {package['version']}: {package['license']}\n")
        (folder / name / "licenses").mkdir(parents=True)
        for part in ("licenses", "recipe"):
            if (source := cached_info(package) / part).is_dir():
                shutil.copytree(source, folder / name / part, dirs_exist_ok=True)
        for file in package["files"]:
            if file.startswith("share/licenses/"):
                shutil.copy(prefix / file, folder / name / "licenses")
    nanobind = distribution("nanobind")
    lines.append(f"nanobind {nanobind.version}: BSD-3-Clause\n")
    (licence := folder / "nanobind/licenses/LICENSE").parent.mkdir(parents=True)
    licence.write_text(str(nanobind.read_text("licenses/LICENSE")))
    # GCC's libraries come with their exception to the GPL, but not with the GPL.
    for name in ("libgcc", "libstdcxx"):
        shutil.copy(
            cached_info(packages["binutils"]) / "licenses/COPYING3", folder / name / "licenses"
        )
    (folder / "README").write_text(INTRODUCTION + "".join(lines))
