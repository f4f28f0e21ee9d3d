"""Finds vkcc, and declares the part of <vkcc/runtime.h> that the package uses."""

import ctypes
import functools
import os
import shutil
import weakref
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_uint32, c_void_p
from pathlib import Path
from typing import Any

from ._errors import Error, KernelError

_STATUS_KERNEL = 8


class Field(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("type", c_void_p), ("offset", c_uint32), ("stored", c_uint32)]


class TypeInfo(ctypes.Structure):
    _fields_ = [
        ("kind", c_int),
        ("name", c_char_p),
        ("size", c_uint32),
        ("stored_size", c_uint32),
        ("element", c_void_p),
        ("const_element", c_int),
        ("count", c_uint32),
        ("fields", POINTER(Field)),
        ("role", c_int),
    ]


class KernelInfo(ctypes.Structure):
    _fields_ = [
        ("name", c_char_p),
        ("variant", c_uint32),
        ("mode", c_char_p),
        ("policies", c_int * 2),
        ("workgroup", c_uint32 * 3),
        ("shared_bytes", c_uint32),
        ("parameter_count", c_uint32),
        ("parameters", POINTER(Field)),
    ]


class VariableInfo(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("type", c_void_p)]


class DeviceOptions(ctypes.Structure):
    _fields_ = [
        ("struct_size", c_size_t),
        ("device", c_char_p),
        ("pointers", c_void_p * 5),
        ("numbers", c_uint32 * 3),
    ]


def _check(status: int, *_: object) -> Any:
    if status != 0:
        message = library().vkcc_last_error().decode(errors="replace")
        raise (KernelError if status == _STATUS_KERNEL else Error)(message)


# The result and the parameters of each function. One without a result returns a status.
_P, _N = c_void_p, c_size_t
_FUNCTIONS: dict[str, tuple[Any, list[Any]]] = {
    "last_error": (c_char_p, []),
    "device_create": (None, [_P, _P]),
    "device_destroy": (c_int, [_P]),
    "device_get_info": (POINTER(c_char_p), [_P]),
    "device_get_queue": (_P, [_P]),
    "device_has_feature": (c_int, [_P, c_char_p]),
    "device_wait": (None, [_P]),
    "type_get_info": (POINTER(TypeInfo), [_P]),
    "buffer_create": (None, [_P, c_int, _N, _N, c_uint32, _P]),
    "buffer_destroy": (c_int, [_P]),
    "buffer_read": (None, [_P, _P, _N, _P, _N]),
    "buffer_write": (None, [_P, _P, _N, _P, _N]),
    "module_load": (None, [_P, _N, _P]),
    "module_destroy": (c_int, [_P]),
    "module_get_kernel_count": (_N, [_P]),
    "module_get_kernel_name": (c_char_p, [_P, _N]),
    "module_find_kernel": (None, [_P, c_char_p, _P]),
    "module_find_variable": (None, [_P, c_char_p, _P]),
    "kernel_get_info": (None, [_P, _P, _P]),
    "variable_read": (None, [_P, _P, c_char_p, _N, _P, _N]),
    "variable_write": (None, [_P, _P, c_char_p, _N, _P, _N]),
    "launch": (None, [_P, _P, c_char_p, c_char_p, _N]),
}


@functools.cache
def root() -> Path:
    """The build or the install of vkcc: the one that holds this package, or that is on the PATH."""
    own = Path(__file__).absolute().parents[2]
    program = shutil.which("vkcc-run", path=f"{own / 'bin'}:{os.environ.get('PATH', '')}")
    if program is None:
        raise Error("vkcc is not on the PATH; add the folder `bin` of its build or install")
    return Path(program).resolve().parents[1]


@functools.cache
def library() -> ctypes.CDLL:
    name = "librt-vk.so.1"
    found = [*root().glob(f"lib*/{name}"), *root().glob(f"lib/*/{name}")]
    if not found:
        raise Error(f"{root()} has no {name}; build or install all of vkcc")
    loaded = ctypes.CDLL(str(found[0]))
    for stem, (result, parameters) in _FUNCTIONS.items():
        function = getattr(loaded, "vkcc_" + stem)
        function.argtypes = parameters
        if result is None:
            function.errcheck = _check
        else:
            function.restype = result
    return loaded


def create(owner: object, kind: str, how: str, *arguments: object) -> int:
    """Calls vkcc_<kind>_<how>, and destroys the handle together with `owner`."""
    handle = c_void_p()
    getattr(library(), f"vkcc_{kind}_{how}")(*arguments, ctypes.byref(handle))
    weakref.finalize(owner, getattr(library(), f"vkcc_{kind}_destroy"), handle)
    return handle.value or 0
