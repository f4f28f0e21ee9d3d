"""Turns the arguments of a launch into the runtime's, and copies NumPy arrays there and back."""

import numbers
import struct
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._device import Device, DeviceArray
from ._dtypes import Kind, as_value, check_array, dtype_of, info_of
from ._runtime import Field, library

# vkcc_arg, its kinds, and the role of a local_accessor.
_ARG, _SIGNED_ARG, _FLOAT_ARG = (struct.Struct(f"i{value}NN") for value in "Qqd")
_BYTES, _BUFFER, _SIGNED, _UNSIGNED, _FLOAT, _EXTENTS = 0, 1, 2, 3, 4, 6
_LOCAL = 3


@dataclass
class _Passed:
    position: int
    array: NDArray[Any]
    written: bool


class Arguments:
    """Those of one launch, packed."""

    def __init__(self) -> None:
        self.packed: list[bytes] = []
        self.arrays: list[_Passed] = []
        self.kept: list[object] = []

    def add_data(self, kind: int, data: NDArray[Any], size: int) -> None:
        self.kept.append(data)
        self.packed.append(_ARG.pack(kind, data.ctypes.data, 0, size))

    def upload(self, device: Device) -> list[tuple[_Passed, DeviceArray, int]]:
        """Arrays that overlap share a buffer. Returns each array's buffer and offset."""
        runs: list[tuple[int, int, list[_Passed]]] = []
        for each in sorted(self.arrays, key=lambda each: each.array.ctypes.data):
            start, members = each.array.ctypes.data, [each]
            end = start + each.array.nbytes
            if runs and start < runs[-1][1]:
                start, earlier_end, earlier = runs.pop()
                end, members = max(end, earlier_end), earlier + members
            runs.append((start, end, members))
        placed = []
        for start, end, members in runs:
            buffer = DeviceArray(end - start, np.uint8, device)
            library().vkcc_buffer_write(None, buffer.handle, 0, start, end - start)
            for each in members:
                offset = each.array.ctypes.data - start
                self.packed[each.position] = _ARG.pack(
                    _BUFFER, buffer.handle, offset, each.array.nbytes
                )
                placed.append((each, buffer, offset))
        return placed


def download(placed: list[tuple[_Passed, DeviceArray, int]]) -> None:
    for each, buffer, offset in placed:
        if each.written:
            array = each.array
            library().vkcc_buffer_read(None, buffer.handle, offset, array.ctypes.data, array.nbytes)


class Parameter:
    def __init__(self, field: Field) -> None:
        self.name: str = field.name.decode()
        self._type = info = info_of(field.type)
        self._suited: object = None
        self.add = self._add_value
        if info.role == _LOCAL:
            self.add = self._add_extents
        elif info.kind == Kind.POINTER or info.role != 0:
            self.add = self._add_array
        elif Kind.BOOL <= info.kind <= Kind.BFLOAT:
            self.add = self._add_number

    def _add_number(self, value: Any, to: Arguments) -> None:
        """The runtime converts it, and checks that it fits."""
        if isinstance(value, (float, np.floating)):
            to.packed.append(_FLOAT_ARG.pack(_FLOAT, value, 0, 0))
        elif not isinstance(value, (int, np.bool_, numbers.Integral)):
            raise TypeError(f"it takes a number, and not {type(value).__name__}")
        elif 0 <= (whole := int(value)) < 1 << 64:
            to.packed.append(_ARG.pack(_UNSIGNED, whole, 0, 0))
        elif -(1 << 63) <= whole < 0:
            to.packed.append(_SIGNED_ARG.pack(_SIGNED, whole, 0, 0))
        else:
            raise ValueError(f"{whole} does not fit 64 bits")

    def _add_value(self, value: Any, to: Arguments) -> None:
        to.add_data(_BYTES, as_value(dtype_of(self._type), value), self._type.size)

    def _add_extents(self, value: Any, to: Arguments) -> None:
        extents = np.atleast_1d(value)
        to.add_data(_EXTENTS, as_value(np.dtype((np.uint32, extents.shape)), extents), extents.size)

    def _add_array(self, value: Any, to: Arguments) -> None:
        if value is None:
            to.packed.append(_ARG.pack(_BUFFER, 0, 0, 0))
            return
        if not isinstance(value, (DeviceArray, np.ndarray)):
            raise TypeError(f"it takes an array, and not {type(value).__name__}")
        if self._suited != (form := (value.dtype, value.shape)):
            check_array(info_of(self._type.element), *form)
            self._suited = form
        if isinstance(value, DeviceArray):
            to.packed.append(_ARG.pack(_BUFFER, value.handle, 0, value.nbytes))
            return
        written = not self._type.const_element
        if not value.flags.c_contiguous:
            raise ValueError(
                f"an array of shape {value.shape} and strides {value.strides} is not contiguous "
                "in C order; pass np.ascontiguousarray of it"
            )
        if written and not value.flags.writeable:
            raise ValueError("the kernel may write it, but the array is read-only")
        to.arrays.append(_Passed(len(to.packed), value, written))
        to.packed.append(b"")
