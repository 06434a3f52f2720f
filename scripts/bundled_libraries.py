"""Copies a conda environment's shared libraries so that they work anywhere, beside any others."""

import os
import re
import subprocess
from pathlib import Path

# Every system with glibc 2.28 has the functions that libgcc_s had in this version of GCC.
SYSTEM_GCC = 7
# Only root could make this folder.
NO_PREFIX = b"/none"
SYSTEM_CERTIFICATES = b"/etc/ssl/certs/ca-certificates.crt"


def output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True, env=os.environ | {"LC_ALL": "C"})


def own_folders_of(binary: Path) -> list[str]:
    """Those in its search path that are relative to it."""
    return re.findall(r"\$ORIGIN/([^:\n]+)", output_of("patchelf", "--print-rpath", binary))


def private_name(name: str) -> str:
    """The loader shares libraries by name, and pyarrow's wheel has a libarrow of its own."""
    return name.replace(".so", "-finetooth.so", 1)


def forget_prefix(library: Path, prefix: Path) -> None:
    """Rewrites the paths that conda put into the library, within the zeros that it left.

    On another machine anyone might own that folder, and OpenSSL would load its configuration and
    modules from there.
    """
    old = os.fsencode(prefix)

    def rewrite(match: re.Match[bytes]) -> bytes:
        text = match[0].rstrip(b"\0").replace(old + b"/ssl/cacert.pem", SYSTEM_CERTIFICATES)
        text = text.replace(old, NO_PREFIX)
        if len(text) >= len(match[0]):
            raise ValueError(f"{library} has no room for {text!r}")
        return text.ljust(len(match[0]), b"\0")

    library.write_bytes(re.sub(re.escape(old) + rb"[^\0]*\0+", rewrite, library.read_bytes()))


def unshare_symbols(binary: Path) -> None:
    """Makes GNU's "unique" symbols ordinary global ones.

    The loader gives a process one of each, whatever the library's name. Our Arrow and libstdc++
    would share static variables with pyarrow's and the system's.
    """
    unique, ordinary, entry_size, info_offset = 10, 1, 24, 4
    sections = output_of("readelf", "--wide", "--sections", binary)
    ((offset, size),) = re.findall(r" DYNSYM +\w+ (\w+) (\w+)", sections)
    start, end = int(offset, 16), int(offset, 16) + int(size, 16)
    content = bytearray(binary.read_bytes())
    for at in range(start + info_offset, end, entry_size):
        if content[at] >> 4 == unique:
            content[at] = ordinary << 4 | content[at] & 0xF
    binary.write_bytes(content)


class Bundle:
    def __init__(self, prefix: Path, folder: Path) -> None:
        self._prefix = prefix
        self._folder = folder
        self._bundled: dict[str, Path] = {}
        self.glibc_minor = 0
        folder.mkdir()

    @property
    def sources(self) -> set[Path]:
        """The environment's files that were copied."""
        return set(self._bundled.values())

    def serve(self, binary: Path, folders: list[str]) -> None:
        """Adds what `binary` loads, and has it look in these folders, relative to its own."""
        loaded = re.findall(r"^\t(\S+) => (/.*) \(0x", output_of("ldd", binary), re.MULTILINE)
        added = {
            name: Path(path).resolve()
            for name, path in loaded
            if name not in self._bundled and Path(path).is_relative_to(self._prefix)
        }
        self._bundled |= added
        for name, source in added.items():
            copy = self._folder / private_name(name)
            output_of("strip", "--strip-unneeded", "-o", copy, source)
            forget_prefix(copy, self._prefix)
            output_of("patchelf", "--set-soname", copy.name, copy)
            self._relink(copy, ["."])
        self._relink(binary, folders)

    def _relink(self, binary: Path, folders: list[str]) -> None:
        unshare_symbols(binary)
        headers = output_of("objdump", "--private-headers", binary)
        self.glibc_minor = max(
            [self.glibc_minor, *map(int, re.findall(r"GLIBC_2\.(\d+)", headers))]
        )
        private = set(self._bundled)
        # A process must have one unwinder, so our libgcc_s serves only those that need its newer
        # arithmetic. It is loaded after the system's, whose functions therefore win.
        if all(int(major) <= SYSTEM_GCC for major in re.findall(r" GCC_(\d+)", headers)):
            private.discard("libgcc_s.so.1")
        renames = [
            word
            for name in re.findall(r"NEEDED +(\S+)", headers)
            if name in private
            for word in ("--replace-needed", name, private_name(name))
        ]
        if renames:
            output_of("patchelf", *renames, binary)
        search_path = ":".join(f"$ORIGIN/{folder}" for folder in folders)
        output_of("patchelf", "--set-rpath", search_path, binary)
