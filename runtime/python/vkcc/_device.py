"""Devices, and the arrays that stay on one."""

import ctypes
import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._runtime import DeviceOptions, create, library


class Device:
    """`which` is an index or a part of a name. The default is VKCC_DEVICE, or else the best."""

    def __init__(self, which: int | str = "") -> None:
        options = DeviceOptions(ctypes.sizeof(DeviceOptions), str(which).encode())
        self.handle = create(self, "device", "create", ctypes.byref(options))
        self.queue: int = library().vkcc_device_get_queue(self.handle)
        self.name: str = library().vkcc_device_get_info(self.handle)[0].decode()

    def has(self, feature: str) -> bool:
        return bool(library().vkcc_device_has_feature(self.handle, feature.encode()))

    def synchronize(self) -> None:
        """Waits for all launches, and raises the first failure of a kernel."""
        library().vkcc_device_wait(self.handle)


@functools.cache
def default_device() -> Device:
    return Device()


class DeviceArray:
    """An array in C order in a device's memory. It starts as zeros."""

    def __init__(self, shape: int | Sequence[int], dtype: DTypeLike, device: Device) -> None:
        # NumPy checks the shape, and takes the axes out of the dtype.
        like = np.broadcast_to(
            np.empty((), dtype), np.empty(shape, []).shape + np.dtype(dtype).shape
        )
        if like.dtype.hasobject:
            raise TypeError("an array of Python objects means nothing to a device")
        self.shape: tuple[int, ...] = like.shape
        self.dtype: np.dtype[Any] = like.dtype
        self.size = math.prod(self.shape)
        self.nbytes = self.size * self.dtype.itemsize
        self.device = device
        self.handle = create(self, "buffer", "create", device.handle, 0, 1, self.nbytes, 0)

    def copy_to_device(self, values: ArrayLike) -> None:
        array = np.asarray(values, order="C")
        if (array.shape, array.dtype) != (self.shape, self.dtype):
            raise ValueError(
                f"the device array is {self.dtype} of shape {self.shape}, "
                f"and the values are {array.dtype} of shape {array.shape}"
            )
        library().vkcc_buffer_write(None, self.handle, 0, array.ctypes.data, self.nbytes)

    def copy_to_host(self) -> NDArray[Any]:
        """Waits for the launches before it, and raises the first failure of a kernel."""
        array = np.empty(self.shape, self.dtype)
        library().vkcc_buffer_read(None, self.handle, 0, array.ctypes.data, self.nbytes)
        return array


def device_array(
    shape: int | Sequence[int], dtype: DTypeLike = np.float64, device: Device | None = None
) -> DeviceArray:
    return DeviceArray(shape, dtype, device or default_device())


def to_device(values: ArrayLike, device: Device | None = None) -> DeviceArray:
    array = np.asarray(values)
    copy = device_array(array.shape, array.dtype, device)
    copy.copy_to_device(array)
    return copy


def synchronize() -> None:
    default_device().synchronize()
