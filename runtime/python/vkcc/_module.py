"""Modules, their kernels and their variables."""

import ctypes
import functools
import operator
import os
import struct
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arguments import Arguments, Parameter, download
from ._device import Device, default_device
from ._dtypes import as_value, dtype_of, info_of
from ._errors import Error
from ._runtime import KernelInfo, VariableInfo, create, library

Extents = int | Sequence[int]

_GRID = struct.Struct("Ni3Q3IIPNPN")  # vkcc_grid
_GROUPS = 1


def _three(extents: Any, what: str, least: int) -> list[int]:
    axes = [operator.index(each) for each in (extents if np.iterable(extents) else [extents])]
    if not 1 <= len(axes) <= 3 or not all(least <= each < 1 << 32 for each in axes):
        raise ValueError(f"{what} must be one to three integers from {least} to 2^32 - 1")
    return axes + [1] * (3 - len(axes))


@functools.lru_cache(typed=True)
def _grid(groups: Extents, workgroup: Extents, stream: int = 0, shared: int = 0) -> bytes:
    if stream != 0:
        raise ValueError("there is one stream for each device; give 0")
    shape = *_three(groups, "the groups", 0), *_three(workgroup, "the workgroup", 1)
    return _GRID.pack(_GRID.size, _GROUPS, *shape, _three(shared, "shared bytes", 0)[0], 0, 0, 0, 0)


class Kernel:
    """`kernel[groups, workgroup](arguments...)` launches it."""

    def __init__(self, module: "Module", name: str) -> None:
        self._module = module
        self._handle = ctypes.c_void_p()
        library().vkcc_module_find_kernel(module.handle, name.encode(), ctypes.byref(self._handle))
        info = ctypes.POINTER(KernelInfo)()
        library().vkcc_kernel_get_info(self._handle, module.device.handle, ctypes.byref(info))
        self.name: str = info[0].name.decode()
        self._parameters = [
            Parameter(each) for each in info[0].parameters[: info[0].parameter_count]
        ]

    def __getitem__(self, shape: tuple[Extents, ...]) -> Callable[..., None]:
        """As in Numba, a stream and the bytes of dynamic shared memory may follow."""
        if not isinstance(shape, tuple) or not 2 <= len(shape) <= 4:
            raise TypeError(f"launch it as {self.name}[groups, workgroup](...)")
        parts = (tuple(each) if isinstance(each, list) else each for each in shape)
        return functools.partial(self._launch, _grid(*parts))

    def _launch(self, grid: bytes, *values: object) -> None:
        if len(values) != len(self._parameters):
            names = ", ".join(each.name for each in self._parameters)
            raise TypeError(
                f"kernel '{self.name}' takes ({names}), but was given {len(values)} arguments"
            )
        arguments = Arguments()
        for parameter, value in zip(self._parameters, values):
            try:
                parameter.add(value, arguments)
            except (TypeError, ValueError) as error:
                raise type(error)(
                    f"kernel '{self.name}': argument '{parameter.name}': {error}"
                ) from None
        device = self._module.device
        placed = arguments.upload(device) if arguments.arrays else None
        library().vkcc_launch(
            device.queue, self._handle, grid, b"".join(arguments.packed), len(values)
        )
        if placed:
            device.synchronize()
            download(placed)


class Module:
    """Its kernels are its attributes. `module["name"]` also finds one in a namespace."""

    def __init__(self, paths: Sequence[str | os.PathLike[str]], device: Device) -> None:
        names = (ctypes.c_char_p * len(paths))(*map(os.fsencode, paths))
        self.handle = create(self, "module", "load", names, len(paths))
        self.device = device
        self._kernels: dict[str, Kernel] = {}

    def kernel_names(self) -> list[str]:
        count = library().vkcc_module_get_kernel_count(self.handle)
        return [
            library().vkcc_module_get_kernel_name(self.handle, i).decode() for i in range(count)
        ]

    def __getitem__(self, name: str) -> Kernel:
        if name not in self._kernels:
            self._kernels[name] = Kernel(self, name)
        return self._kernels[name]

    def __getattr__(self, name: str) -> Kernel:
        if name.startswith("__") or name == "_kernels":
            raise AttributeError(name)
        try:
            return self[name]
        except Error as error:
            raise AttributeError(str(error)) from None

    def read_variable(self, name: str) -> NDArray[Any]:
        value = np.empty((), self._dtype_of(name))
        self._move(library().vkcc_variable_read, name, value)
        return value

    def write_variable(self, name: str, value: object) -> None:
        self._move(library().vkcc_variable_write, name, as_value(self._dtype_of(name), value))

    def _dtype_of(self, name: str) -> np.dtype[Any]:
        info = ctypes.POINTER(VariableInfo)()
        library().vkcc_module_find_variable(self.handle, name.encode(), ctypes.byref(info))
        return dtype_of(info_of(info[0].type))

    def _move(self, function: Callable[..., None], name: str, value: NDArray[Any]) -> None:
        function(self.device.queue, self.handle, name.encode(), 0, value.ctypes.data, value.nbytes)


def load(*paths: str | os.PathLike[str], device: Device | None = None) -> Module:
    """Loads a .spv file, or several variants of one."""
    return Module(paths, device or default_device())
