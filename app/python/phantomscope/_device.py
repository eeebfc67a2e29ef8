"""Arrays on a card, which cross through DLPack."""

from collections.abc import Callable
from typing import Any

import numpy as np

_CUDA, _CUDA_MANAGED = 2, 13
_LEGACY_DEFAULT_STREAM = 1


class DeviceArray:
    """A result on the card. `torch.from_dlpack` and `cupy.from_dlpack` take it without a copy."""

    def __init__(self, lend: Callable[[], object], shape: tuple[int, int, int], dtype: str, device: int) -> None:
        self._lend = lend
        self.shape = shape
        self.dtype = np.dtype(dtype)
        self.device = device

    def __dlpack__(
        self, *, stream: object = None, max_version: object = None, dl_device: object = None, copy: bool | None = None
    ) -> object:
        """The array was whole before it was returned, so no stream has to wait for it."""
        if copy or dl_device not in (None, self.__dlpack_device__()):
            raise BufferError("this array is only lent, on its own card; take it there and then copy it")
        return self._lend()

    def __dlpack_device__(self) -> tuple[int, int]:
        return _CUDA, self.device

    def __repr__(self) -> str:
        return f"DeviceArray(shape={self.shape}, dtype={self.dtype}, device={self.device})"


def card_of(value: Any) -> int | None:
    """The number of the card that an array lies on."""
    kind, number = value.__dlpack_device__() if hasattr(value, "__dlpack_device__") else (None, 0)
    return int(number) if kind in (_CUDA, _CUDA_MANAGED) else None


def capsule_of(value: Any) -> object:
    """Its library makes the default stream wait for the caller's own, and `_core` waits for the default stream."""
    return value.__dlpack__(stream=_LEGACY_DEFAULT_STREAM)


def wrapped(result: Any) -> Any:
    return DeviceArray(*result) if isinstance(result, tuple) else result
