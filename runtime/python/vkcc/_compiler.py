"""Runs the compiler, and keeps its modules until a file that they came from changes."""

import contextlib
import hashlib
import json
import os
import re
import subprocess
import tempfile
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

from ._device import Device, default_device
from ._errors import CompileError, Error
from ._module import Module
from ._runtime import root

_WAYS_AROUND = {
    "float64": "--float64=emulate",
    "int64": "--int64=emulate",
    "addresses": "--pointers=descriptor",
    "storage8": "--small-storage=words",
    "storage16": "--small-storage=words",
}


def _cache_folder() -> Path | None:
    usual = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "vkcc"
    chosen = os.environ.get("VKCC_CACHE_DIR", usual)
    return Path(chosen) / "python" if chosen else None


def _stamps(paths: Iterable[str]) -> dict[str, list[int]]:
    return {
        path: [(info := os.stat(path)).st_size, info.st_mtime_ns, info.st_ctime_ns]
        for path in paths
    }


def _prerequisites(rule: str) -> list[str]:
    words = re.findall(r"(?:\\.|[^\s\\])+", rule.partition(":")[2])
    return [re.sub(r"\\(.)|\$(\$)", r"\1\2", word) for word in words]


def _build(command: list[str], work: Path) -> dict[str, list[int]]:
    """Writes work/module.spv, and returns the stamps of what went into it."""
    outputs = ["-o", f"{work}/module.spv", "-MD", "-MT", "module", "-MF", f"{work}/rule"]
    done = subprocess.run(command + outputs, capture_output=True, text=True, errors="replace")
    diagnostics = done.stderr.replace(f"{work}/", "").strip()
    if done.returncode != 0:
        raise CompileError(diagnostics)
    if diagnostics:
        warnings.warn(diagnostics, stacklevel=3)
    read = _prerequisites(os.fsdecode((work / "rule").read_bytes()))
    return _stamps([command[0], *(path for path in read if not path.startswith(f"{work}/"))])


def compile(
    source: str | os.PathLike[str],
    language: Literal["c++", "cuda"] | None = None,
    options: Sequence[str] = (),
    device: Device | None = None,
) -> Module:
    """`source` is the text itself, or a `pathlib.Path`. `options` are those of `vkcc`."""
    device = device or default_device()
    chosen = {option.partition("=")[0] for option in options}
    needed = {way for feature, way in _WAYS_AROUND.items() if not device.has(feature)}
    command = [str(root() / "bin" / "vkcc"), "-iquote", os.getcwd(), *options]
    command += sorted(way for way in needed if way.partition("=")[0] not in chosen)
    command += ["-x", language] if language else []
    given = [source] if isinstance(source, str) else ["file", os.path.abspath(source)]
    key = hashlib.sha256(json.dumps([command, given]).encode()).hexdigest()

    folder = _cache_folder()
    if folder:
        # A cache that is absent, stale or damaged only costs time.
        with contextlib.suppress(OSError, ValueError, Error):
            stamps = json.loads((folder / f"{key}.json").read_bytes())
            if stamps == _stamps(stamps):
                return Module([folder / f"{key}.spv"], device)

    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        if isinstance(source, str):
            file = work / ("source.cu" if language == "cuda" else "source.cpp")
            file.write_text(source, encoding="utf-8")
            command += [] if language == "cuda" else ["-include", "vkcc/kernel.hpp"]
        stamps = _build([*command, str(file) if isinstance(source, str) else given[1]], work)
        if folder:
            with contextlib.suppress(OSError):
                folder.mkdir(parents=True, exist_ok=True)
                (folder / f"{key}.spv").write_bytes((work / "module.spv").read_bytes())
                (folder / f"{key}.json").write_text(json.dumps(stamps))
        return Module([work / "module.spv"], device)
