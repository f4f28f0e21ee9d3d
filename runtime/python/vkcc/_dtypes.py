"""A kernel's types as NumPy's, and which arrays and values suit them."""

import enum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._runtime import TypeInfo, library


class Kind(enum.IntEnum):
    """As vkcc_type_kind."""

    BYTES = 0
    BOOL = 1
    SIGNED = 2
    UNSIGNED = 3
    FLOAT = 4
    BFLOAT = 5
    POINTER = 6
    ARRAY = 7
    RECORD = 8


def info_of(handle: int) -> TypeInfo:
    info: TypeInfo = library().vkcc_type_get_info(handle).contents
    return info


def dtype_of(info: TypeInfo) -> np.dtype[Any]:
    """NumPy has no bfloat16 and no pointers, so these are their bits."""
    if info.kind == Kind.ARRAY:
        element = dtype_of(info_of(info.element))
        return np.dtype((element.base, (info.count, *element.shape)))
    if info.kind != Kind.RECORD:
        return np.dtype(("Vbiufuu"[info.kind] if info.size <= 8 else "V") + str(info.size))
    fields = info.fields[: info.count]
    layout: Any = {
        "names": [field.name.decode() or f"f{i}" for i, field in enumerate(fields)],
        "formats": [dtype_of(info_of(field.type)) for field in fields],
        "offsets": [field.offset for field in fields],
        "itemsize": info.size,
    }
    return np.dtype(layout)


def _numbers(dtype: np.dtype[Any], start: int = 0) -> list[tuple[int, np.dtype[Any], str]]:
    """The offset, the type and the field's name of each number in an element."""
    if dtype.shape:
        starts = range(start, start + dtype.itemsize, dtype.base.itemsize)
        return [number for each in starts for number in _numbers(dtype.base, each)]
    if dtype.kind == "c":
        return _numbers(np.dtype((np.empty(0, dtype).real.dtype, (2,))), start)
    if dtype.fields is None:
        return [(start, dtype, "")]
    return [
        (offset, number, inner or name)
        for name, field in dtype.fields.items()
        for offset, number, inner in _numbers(field[0], start + field[1])
    ]


def check_array(element: TypeInfo, dtype: np.dtype[Any], shape: tuple[int, ...]) -> None:
    """Raises unless an array holds such elements. Its last axes may make up one."""
    wanted, name = dtype_of(element), element.name.decode()
    if not dtype.hasobject and (
        element.kind == Kind.BYTES or (name == "char" and dtype.itemsize == 1)
    ):
        return
    numbers, given = _numbers(wanted), _numbers(dtype)
    if dtype.names is not None and wanted.base.names is not None:
        fits = dtype.itemsize == wanted.base.itemsize and given == _numbers(wanted.base)
    else:
        number = given[0][1] if given else None
        packed = len(numbers) * dtype.itemsize == len(given) * wanted.itemsize
        fits = dtype.names is None and packed and all(each[1] == number for each in numbers)
        fits = fits and len(numbers) >= len(given)
    if not fits:
        raise TypeError(f"it points to '{name}', which is {wanted}, but the array holds {dtype}")
    if dtype.itemsize not in [wanted.itemsize / n for n in np.cumprod([1, *shape[::-1]]) if n]:
        count = wanted.itemsize // dtype.itemsize
        raise ValueError(f"'{name}' needs last axes of {count} elements, but the shape is {shape}")


def as_value(dtype: np.dtype[Any], value: Any) -> NDArray[Any]:
    """A struct is a sequence of its fields. An integer must fit its type."""
    result = np.zeros((), dtype)
    names = dtype.base.names
    if names is None:
        given = np.asarray(value)
        if given.shape != result.shape:
            raise ValueError(f"it takes the shape {result.shape}, and not {given.shape}")
        if not np.can_cast(given.dtype, result.dtype, "same_kind") and given.dtype.kind not in "iu":
            raise TypeError(f"it takes {result.dtype}, and not {given.dtype}")
        result[...] = given
        if result.dtype.kind in "biu" and not np.array_equal(result, given):
            raise ValueError(f"{value} does not fit {result.dtype}")
    elif len(value) != (dtype.shape[0] if dtype.shape else len(names)):
        raise ValueError(f"it takes {dtype}, and not {len(value)} values")
    elif dtype.shape:
        result[...] = [as_value(np.dtype((dtype.base, dtype.shape[1:])), each) for each in value]
    else:
        for name, each in zip(names, value):
            result[name] = as_value(dtype[name], each)
    return result
