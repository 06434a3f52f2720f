import re
from pathlib import Path

import pytest

from install.builds import TOOLS, run
from install.installed import Installed, lines_of_dump, rows_of_events

pytestmark = pytest.mark.slow

# A function without a body: its name, and the type of its first parameter.
DECLARATION = (
    r"^(?:  )?(?:static )?(?!return)[\w:<>]+ (\w+)"
    r"\((?:const )?(?:([\w:]+)[ &<](?:[^;{]|\{\})*)?\)(?: const)?;"
)


@pytest.mark.parametrize("route", ["cmake", "conda"])
def test_find_package(builds, route, examples):
    prefix, folder = getattr(builds, route)(), examples / "build"
    source = Path(__file__).with_name("consumer")
    options = [f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_CXX_COMPILER=g++", "-GNinja"]
    run("cmake", "-S", source, "-B", folder, *options, env=builds.activated(TOOLS))
    run("cmake", "--build", folder, env=builds.activated(TOOLS))

    found = re.findall(r"^(\w+)_DIR:PATH=(.*)", (folder / "CMakeCache.txt").read_text(), re.M)
    assert [(name, Path(path).is_relative_to(prefix)) for name, path in found] == [
        ("finetooth", True)
    ]
    rows, lines = rows_of_events(examples), lines_of_dump(examples)
    printed = Installed(prefix, examples).run(folder / "consumer").stdout
    assert printed.split() == [str(rows), str(lines), str(lines), "not_found"]


def test_only_public_headers_are_installed(builds, project):
    def headers(root):
        return {file.relative_to(root) for file in root.rglob("*.h*")}

    assert headers(builds.cmake()) == {"include" / file for file in headers(project / "include")}


def test_exports_are_what_the_headers_declare(builds, project):
    (library,) = builds.cmake().glob("lib*/libfinetooth.so")
    symbols = run("nm", "--dynamic", "--defined-only", "--demangle", library).splitlines()
    assert [symbol for symbol in symbols if "finetooth::" not in symbol] == []

    text = "".join(file.read_text() for file in project.glob("include/finetooth/*.hpp"))
    declared = re.findall(DECLARATION, text, re.MULTILINE)
    assert {("audit", "AuditOptions"), ("name_of", "Severity"), ("count", "")} <= set(declared)
    for name, first in declared:
        ours = f"finetooth::(\\w+::)?{first}" if name == "name_of" else ""
        assert any(re.search(rf"::{name}(\[\S+\])?\({ours}", symbol) for symbol in symbols), name
