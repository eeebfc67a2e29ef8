"""Turns a call's arguments into the plain values that `_core` takes."""

import contextlib
import json
import math
import numbers
import operator
import os
import reprlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from ._device import capsule_of, card_of
from ._progress import listener
from ._types import JobKeywords, StackKeywords


def refusal(name: str, wanted: str, value: object) -> ValueError:
    return ValueError(f"{name} must be {wanted}, not {reprlib.repr(value)}")


def whole(name: str, value: Any, least: int = -(2**31), most: int = 2**31 - 1) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise refusal(name, "a whole number", value) from None
    if not least <= number <= most:
        raise refusal(name, f"at least {least}" if number < least else f"at most {most}", value)
    return number


def finite(name: str, value: object) -> float:
    with contextlib.suppress(OverflowError):
        if isinstance(value, numbers.Real) and math.isfinite(value):
            return float(value)
    raise refusal(name, "a finite number", value)


def flag(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise refusal(name, "True or False", value)
    return bool(value)


def path(name: str, value: object) -> bytes:
    if not isinstance(value, str | os.PathLike) or not (encoded := os.fsencode(value)) or b"\0" in encoded:
        raise refusal(name, "a path", value)
    return encoded


def views(name: str, value: Any) -> str:
    if isinstance(value, range | slice):
        return ":".join("" if end is None else str(whole(name, end)) for end in (value.start, value.stop, value.step))
    if isinstance(value, str | numbers.Integral):
        return str(value)
    listed = value.tolist() if isinstance(value, np.ndarray) and value.ndim == 1 else value
    if not isinstance(listed, Sequence) or isinstance(listed, bytes) or not listed:
        raise refusal(name, "a view's number, a list of them, a range or a slice", value)
    if any(isinstance(view, bool | np.bool_) for view in listed):
        raise refusal(name, "the views' numbers, which numpy.flatnonzero takes from a mask", value)
    return ",".join(str(whole(f"each of {name}", view)) for view in listed)


def size(name: str, value: Any) -> list[int]:
    sides = list(value) if np.iterable(value) else [value] * 3
    if len(sides) != 3:
        raise refusal(name, "N, or (NX, NY, NZ)", value)
    return [whole(name, side) for side in sides]


def plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return float(value) if isinstance(value, np.floating) else value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError


def faults(place: str, value: object) -> Iterator[ValueError]:
    """Names what JSON cannot hold by its path, which the json module does not."""
    if isinstance(value, np.ndarray | np.generic):
        value = plain(value)
    if isinstance(value, Mapping | list | tuple):
        for key, part in value.items() if isinstance(value, Mapping) else enumerate(value):
            yield from faults(f"{place}.{key}" if place else str(key), part)
    elif isinstance(value, float) and not math.isfinite(value):
        yield refusal(place, "a finite number", value)
    elif not isinstance(value, str | int | float | None):
        yield refusal(place, "a number, text, a list or a dict", value)


def json_text(place: str, value: object) -> str:
    try:
        return json.dumps(value, allow_nan=False, default=plain, check_circular=False)
    except RecursionError:
        raise ValueError(f"{place or 'the scene'} holds itself, or is nested too deep") from None
    except (TypeError, ValueError) as error:
        raise next(faults(place, value), ValueError(f"{place or 'the scene'}: {error}")) from None


def overrides(name: str, value: object) -> list[str]:
    if not isinstance(value, Mapping):
        raise refusal(name, 'a dict such as {"scanner.detector.subsamples": 1}', value)
    return [f"{place}={json_text(place, part)}" for place, part in value.items()]


def center(name: str, value: Any) -> list[float]:
    places = list(value) if np.iterable(value) and not isinstance(value, str) else []
    if len(places) != 3:
        raise refusal(name, "(X, Y, Z)", value)
    return [finite(name, place) for place in places]


def has_masked_cells(value: Any, depth: int = 2) -> bool:
    """NumPy drops the masks of the views and rows in a list, as it does that of a whole array."""
    if isinstance(value, list | tuple) and depth > 0:
        return any(has_masked_cells(part, depth - 1) for part in value)
    return isinstance(value, np.ma.MaskedArray) and bool(np.any(value.mask))


def stack(name: str, value: object) -> object:
    if isinstance(value, str | os.PathLike):
        return path(name, value)
    if card_of(value) is not None:
        return capsule_of(value)
    if has_masked_cells(value):
        raise ValueError(f"{name} is a masked array, and every cell needs a value; give it its .filled(...) values")
    cells = np.asarray(value)
    if cells.ndim not in (2, 3):
        raise ValueError(
            f"{name}: its shape is {cells.shape}; give (views, rows, columns), (rows, columns) for one view, "
            "or (views, columns) for one row"
        )
    return cells if cells.ndim == 3 else cells[np.newaxis]


def field(name: str, value: object) -> object:
    return finite(name, value) if isinstance(value, numbers.Real) else stack(name, value)


def geometry(name: str, value: Any) -> object:
    """A path, or a row of numbers for each view."""
    if isinstance(value, str | os.PathLike):
        return path(name, value)
    wanted = "a path, or an array of angles or of ASTRA's vectors"
    try:
        rows = np.asarray(value)
    except ValueError:
        raise refusal(name, f"{wanted} with rows of one length", value) from None
    if rows.dtype.kind not in "fiu" or rows.ndim == 0:
        raise refusal(name, wanted, value)
    if rows.size == 0 or rows.shape[1:] not in ((), (1,), (12,), (13,)):
        raise ValueError(f"{name}: its shape is {rows.shape}; give (views,) for angles, or (views, 12) for vectors")
    rows = rows.reshape(len(rows), -1).astype(float)
    if has_masked_cells(value):
        raise ValueError(f"{name} is a masked array, and every view needs its values")
    if (faulty := np.flatnonzero(~np.isfinite(rows).all(axis=1))).size:
        raise ValueError(f"{name}: view {faulty[0]} holds NaN or an infinity")
    return rows.tolist()


def words(name: str, value: Any) -> list[str]:
    listed = value.split(",") if isinstance(value, str) else list(value) if np.iterable(value) else [value]
    if not all(isinstance(word, str) for word in listed):
        raise refusal(name, 'a list such as ["voxels", "noise"]', value)
    return listed


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise refusal(name, "text", value)
    return value.encode(errors="replace").decode()


def names(name: str, value: object) -> list[str]:
    if not isinstance(value, Sequence):
        raise refusal(name, 'a list such as ["water", "bone"]', value)
    return [text(f"each of {name}", one) for one in ([value] if isinstance(value, str) else value)]


# A keyword that is not here is a choice, and `_core` knows its spellings.
CONVERTERS: dict[str, Callable[[str, Any], object]] = {
    "accept": words,
    "add": names,
    "all": flag,
    "allow_incomplete": flag,
    "angle": finite,
    "big_endian": flag,
    "center": center,
    "dark": field,
    "device": partial(whole, least=0, most=65536),
    "energy": finite,
    "fit_scanner": flag,
    "flat": field,
    "force": flag,
    "geometry": geometry,
    "header_bytes": partial(whole, least=0, most=2**40),
    "iterations": whole,
    "model": whole,
    "names": names,
    "on_device": flag,
    "output": path,
    "samples": whole,
    "scale": finite,
    "search": text,
    "set": overrides,
    "size": size,
    "slice": finite,
    "spectrum": path,
    "threads": partial(whole, least=1, most=65536),
    "tv_weight": finite,
    "views": views,
    "voxel": finite,
}


def with_spectrum_table(shared: Mapping[str, Any]) -> Mapping[str, object]:
    """A spectrum that is an array becomes an override, which comes before the caller's own."""
    table = shared.get("spectrum")
    if table is None or isinstance(table, str | os.PathLike):
        return shared
    given = {} if shared.get("set") is None else shared["set"]
    if not isinstance(given, Mapping):
        return {**shared, "spectrum": None}
    beam = {"exposure.spectrum.table": table, "exposure.spectrum.type": "table"}
    return {**shared, "spectrum": None, "set": {**beam, **given}}


def request(
    scene: object, shared: Mapping[str, object], allowed: frozenset[str], given: object = None, **own: object
) -> dict[str, object]:
    """`shared` are the keywords that the function does not name, and `given` its stack. None leaves one out."""
    if unknown := sorted(shared.keys() - allowed):
        raise TypeError(f"unexpected keyword {unknown[0]!r}; this function takes {', '.join(sorted({*own, *allowed}))}")
    keywords = {
        name: CONVERTERS[name](name, value) if name in CONVERTERS else value
        for name, value in {**with_spectrum_table(shared), **own}.items()
        if value is not None
    }
    if "progress" in allowed:
        progress: Any = keywords.pop("progress", None)
        if told := listener(progress if progress is None or callable(progress) else flag("progress", progress)):
            keywords["progress"] = told
    if isinstance(scene, Mapping):
        keywords["scene_text"] = json_text("", scene)
    elif isinstance(scene, str | os.PathLike):
        keywords["scene"] = path("scene", scene)
    else:
        raise refusal("scene", 'a dict, a path or "preset:NAME"', scene)
    if given is not None:
        keywords["stack"] = stack("the stack" if isinstance(given, str | os.PathLike) else "the array", given)
    if (card := card_of(given)) is not None:
        if keywords.setdefault("device", card) != card:
            raise ValueError(f"the array lies on card {card}, and device is {keywords['device']}")
        if "on_device" in own:
            keywords.setdefault("on_device", str(keywords.get("backend")).lower() != "cpu")
    return keywords


def voxel_request(
    scene: object, name: str, given: object, shared: Mapping[str, object], **own: object
) -> tuple[dict[str, object], object]:
    """The request of `forward` or `adjoint`, and its array: a capsule, or float32 in order."""
    if card_of(given) is not None:
        keywords = request(scene, shared, JobKeywords.__optional_keys__, given, **own, needs_card=True)
        return keywords, keywords.pop("stack")
    if has_masked_cells(given) or (cells := np.asarray(given)).dtype.kind not in "fiub" or cells.ndim not in (2, 3):
        raise refusal(name, "an array of real numbers with two or three axes, and no mask", given)
    keywords = request(scene, shared, JobKeywords.__optional_keys__, None, **own)
    return keywords, np.require(cells if cells.ndim == 3 else cells[np.newaxis], np.float32, ["C", "A"])


def stack_request(scene: object, given: object, shared: Mapping[str, object], **own: object) -> dict[str, object]:
    """The request of a function that needs a stack."""
    if given is None:
        raise refusal("stack", "an array or a path", given)
    return request(scene, shared, StackKeywords.__optional_keys__, given, **own)
