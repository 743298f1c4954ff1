"""Where compiled kernels are kept: each in a folder named after all that it is built from.

numba's own cache looks at a kernel's file alone, and misses a change to a function or a constant
that the kernel takes from another. Folders named by content also let installs share their kernels.
"""

import hashlib
import json
import os
import shutil
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from inspect import isfunction
from pathlib import Path
from typing import Any, ClassVar, Self

import llvmlite
import numba
import numpy as np
import scipy
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from platformdirs import user_cache_path

from .sources import ROOT, Reference, UnknownSourceError, checksum, in_engine, sources_of

UNUSED_SECONDS = 30 * 24 * 3600
LIBRARIES = [library.__version__ for library in (numba, llvmlite, np, scipy)]

_config: Any = numba.config
_locating = threading.Lock()


def njit(target: Any = None, /, *, cache: bool = False, **options: Any) -> Any:
    """Do what `numba.njit` does. Only code from the engine's own files is kept on disk."""
    if not cache:
        return numba.njit(target, **options)
    if isfunction(target):
        return _cached(target, None, options)
    return partial(_cached, signature=target, options=options)


@dataclass
class Locator:
    """What numba asks of a class named in its setting CACHE_LOCATOR_CLASSES."""

    folder: Path
    _py_file: str  # numba names it when it warns that a function cannot be cached

    folders: ClassVar[dict[Callable[..., Any], Path]] = {}

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> Self | None:
        return cls(cls.folders.pop(function), file) if function in cls.folders else None

    def ensure_cache_path(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)

    def get_cache_path(self) -> str:
        return str(self.folder)

    def get_source_stamp(self) -> str:
        return self.folder.name

    def get_disambiguator(self) -> str:
        return "kernel"


class KernelCache(FunctionCache):
    """numba's cache of one function, in a folder of our choice."""

    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        # The setting is put back at once, so that a program's own kernels are cached as it chose.
        with _locating:
            Locator.folders[function], chosen = folder, _config.CACHE_LOCATOR_CLASSES
            _config.CACHE_LOCATOR_CLASSES = f"{__name__}.Locator,UserWideCacheLocator"
            try:
                super().__init__(function)
            finally:
                _config.CACHE_LOCATOR_CLASSES = chosen

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Load machine code without first loading the compiler, which takes a quarter of a second.

        The code needs only what it links to: numba's memory manager, and its secret for hashes.
        """
        import numba.cpython.hashing  # noqa: F401

        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


def _cached(function: Callable[..., Any], signature: Any, options: dict[str, Any]) -> Any:
    try:
        folder = _folder(function, options)
    except (UnknownSourceError, OSError):
        return numba.njit(signature, **options)(function)
    kernel = numba.njit(**options)(function)
    kernel._cache = KernelCache(function, folder)
    if signature is not None:
        for one in signature if isinstance(signature, list) else [signature]:
            kernel.compile(one)
        kernel.disable_compile()
    return kernel


def _folder(function: Callable[..., Any], options: dict[str, Any]) -> Path:
    settings = [LIBRARIES, repr(_config.OPT), _config.BOUNDSCHECK, options]
    folder = cache_folder() / _folder_name(settings, list(_references(function)))
    if not folder.is_dir():
        _forget_unused(folder.parent)
        folder.mkdir(parents=True, exist_ok=True)
    # This marks it as used, and fails if it cannot be written to.
    os.utime(folder)
    return folder


def _folder_name(settings: list[Any], references: list[Reference]) -> str:
    """Digest a kernel's sources. Finding them is slow, so the name is noted with their modules."""
    note = cache_folder() / "names" / _digest([settings, references, str(ROOT)])
    # A note may be missing, half written, or about a module that has gone.
    with suppress(OSError, ValueError, UnknownSourceError):
        name, checksums = json.loads(note.read_bytes())
        if all(checksum(module) == noted for module, noted in checksums.items()):
            return str(name)
    statements, modules = sources_of(references)
    name = _digest([settings, references, statements])
    with suppress(OSError):
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_text(json.dumps([name, {module: checksum(module) for module in modules}]))
    return name


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data, default=_in_order).encode()).hexdigest()[:24]


def _in_order(option: Any) -> Any:
    return sorted(option) if isinstance(option, set | frozenset) else repr(option)


def _references(function: Callable[..., Any]) -> Iterator[Reference]:
    """Name a function and those that it closes over. numba itself keys on other closed values."""
    name = function.__qualname__.partition(".")[0]
    if not in_engine(function.__module__ or "") or not name.isidentifier():
        raise UnknownSourceError(name)
    yield function.__module__, name
    for cell in function.__closure__ or ():
        if isfunction(inner := getattr(cell.cell_contents, "py_func", cell.cell_contents)):
            yield from _references(inner)


@cache
def cache_folder() -> Path:
    if _config.CACHE_DIR:
        return Path(_config.CACHE_DIR) / "regretlab"
    return user_cache_path("regretlab", appauthor=False) / "kernels"


@cache
def _forget_unused(folder: Path) -> None:
    for kernel in folder.glob("*"):
        with suppress(OSError):
            if kernel.stat().st_mtime < time.time() - UNUSED_SECONDS:
                shutil.rmtree(kernel)
