"""What a notebook shows: whole signatures, and a short summary with a picture for a scene or a report."""

import base64
import html
import inspect
import math
import struct
import warnings
import zlib
from collections.abc import Callable, Iterable
from typing import Any, TypeVar, get_args, get_type_hints

import numpy as np

from . import _core, _keywords
from ._types import Cells

Function = TypeVar("Function", bound=Callable[..., Any])

# The default and the meaning of each keyword that several functions share.
SHARED: dict[str, tuple[object, str]] = {
    "scale": (None, "Millimetres in one unit of another tool's phantom."),
    "phantom_axes": (None, "The axes of a phantom file."),
    "centers": (None, "Whether a table's centres turn with their ellipsoids."),
    "forbild_overlap": (None, "A FORBILD file's overlap rule."),
    "model": (None, "Which model of a TomoPhantom library."),
    "geometry": (None, "The views: a file, an array of angles, or ASTRA's vectors."),
    "angle_unit": (None, "The unit of the angles in `geometry`."),
    "spectrum": (None, "The beam: a file, or rows of keV and photons."),
    "set": (None, 'Fields to override, such as {"scanner.detector.rows": 1}.'),
    "scanner": (None, "A typical scanner and tube, in place of the scene's."),
    "add": (None, "Modules to add to the phantom."),
    "fit_scanner": (False, "Resizes the scanner to see the whole phantom, after all other changes."),
    "backend": ("auto", "Where to compute. auto falls back to the CPU."),
    "precision": ("single", "double is the plain reference loop, and far slower."),
    "threads": (None, "CPU threads; by default all."),
    "device": (0, "Which card. An array on a card brings its own."),
    "progress": (None, "Whether to show a bar, or a function of the steps done, all steps and the residual."),
    "dtype": ("float32", "The numbers in a headerless file."),
    "big_endian": (False, "They have their most significant byte first."),
    "header_bytes": (0, "Bytes to skip at the start of such a file."),
    "order": ("view-row-column", "The stack's axes, slowest first."),
}


def spelt_out(function: Function) -> Function:
    """Replaces `**keywords` with the keywords themselves, in the signature and in the docstring."""
    signature = inspect.signature(function)
    *own, rest = signature.parameters.values()
    hints = get_type_hints(get_args(rest.annotation)[0])
    shared = [
        inspect.Parameter(name, rest.KEYWORD_ONLY, default=SHARED[name][0], annotation=hints[name]) for name in hints
    ]
    vars(function)["__signature__"] = signature.replace(parameters=[*own, *shared])
    function.__doc__ = "\n".join(
        [inspect.getdoc(function) or "", "", *(f"{name}: {SHARED[name][1]}" for name in hints)]
    )
    return function


def _picture(cells: Cells, title: str) -> str:
    """A grey PNG, as HTML."""
    least, most = min(cells.min(), 0), cells.max()
    grey = np.round(255 * (cells - least) / ((most - least) or 1)).astype(np.uint8)
    header = struct.pack(">IIBBBBB", grey.shape[1], grey.shape[0], 8, 0, 0, 0, 0)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(np.pad(grey, ((0, 0), (1, 0))).tobytes()), b"IEND"]
    png = b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )
    source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
    return f'<img title="{title}" alt="{title}" height="160" src="{source}">'


def _summary(title: str, lines: Iterable[str], picture: str) -> str:
    return f"<div><b>{html.escape(title)}</b><br>{'<br>'.join(map(html.escape, lines))}<br>{picture}</div>"


class SceneDict(dict[str, Any]):
    """A scene."""

    def _repr_html_(self) -> str | None:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", _core.NoteWarning)
                return self._summary()
        except (ValueError, KeyError):
            return None  # An edit has spoilt it, so the notebook shows the dict.

    def _summary(self) -> str:
        phantom, scanner = self["phantom"], self["scanner"]
        detector, trajectory = scanner["detector"], scanner["trajectory"]
        views = len(trajectory.get("poses") or trajectory.get("angles_deg") or ()) or trajectory["views"]
        steps = [max(detector[side] // 160, 1) for side in ("columns", "rows")]
        coarse = {**detector, "columns": detector["columns"] // steps[0], "rows": detector["rows"] // steps[1]}
        coarse.update(subsamples=1, cell_mm=np.multiply(detector["cell_mm"], steps))
        small = {**self, "scanner": {**scanner, "detector": coarse}}
        view = _core.project(_keywords.request(small, {}, frozenset(), None, views=views // 2, backend="cpu"))
        lines = [
            f"{len(phantom['shapes'])} shapes, which {phantom['overlap']}",
            f"{views} views of a {scanner['beam']} beam, on {detector['columns']} × {detector['rows']} cells",
        ]
        return _summary(phantom["name"], lines, _picture(view[0], f"View {views // 2}"))


class ReportDict(dict[str, Any]):
    """The report of `compare` or `calibrate`."""

    def _repr_html_(self) -> str:
        title = {True: "Passed", False: "Failed", None: "The scanner was fitted"}[self.get("passed")]
        lines = [f"{cause['id']}: {cause['message']}" for cause in self["causes"]]
        lines += [f"{one['field']}: {one['given']:.6g} → {one['value']:.6g}" for one in self.get("values", ())]
        errors = {"Largest error": self["max_error"], "Left once undone": self["max_error_left"]}
        if "tolerance" in self:
            errors["Tolerance"] = self["tolerance"] * self["peak"]
        errors = {name: error for name, error in errors.items() if error is not None and math.isfinite(error)}
        most = max(errors.values(), default=0) or 1
        bars = "".join(
            f'<rect x="190" y="{20 * row + 3}" width="{1 + 200 * error / most:.0f}" height="14" fill="#3a7bd5"/>'
            f'<text y="{20 * row + 15}" font-size="13" fill="currentColor">{name}: {error:.3g}</text>'
            for row, (name, error) in enumerate(errors.items())
        )
        return _summary(title, lines, f'<svg width="400" height="{20 * len(errors)}">{bars}</svg>')
