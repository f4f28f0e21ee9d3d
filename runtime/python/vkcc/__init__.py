"""Runs C++ and CUDA kernels on NumPy arrays, on any Vulkan device. docs/python.md is the manual."""

from ._compiler import compile
from ._device import Device, DeviceArray, default_device, device_array, synchronize, to_device
from ._errors import CompileError, Error, KernelError
from ._module import Kernel, Module, load

__all__ = [
    "CompileError",
    "Device",
    "DeviceArray",
    "Error",
    "Kernel",
    "KernelError",
    "Module",
    "compile",
    "default_device",
    "device_array",
    "load",
    "synchronize",
    "to_device",
]
