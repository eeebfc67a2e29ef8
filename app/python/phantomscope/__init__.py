"""Exact cone-beam projections of analytic CT phantoms.

A scene is a dict in the form of a scene file, the path of a scene or of another tool's phantom, or "preset:NAME".
Keywords mirror the flags of phantomscope-cli. Bad input raises ValueError, and notes arrive as NoteWarning.

Results are NumPy arrays. With `on_device`, which an input on the card implies, they stay on the card as a DeviceArray.
"""

import json
from collections.abc import Sequence
from typing import Any, Literal, SupportsIndex, Unpack, cast

from numpy.typing import ArrayLike

from . import _core, _keywords
from ._core import MachineError, NoteWarning, __version__
from ._device import DeviceArray, wrapped
from ._notebook import ReportDict, SceneDict, spelt_out
from ._teaching import LessonCheck, Marks, check_lesson, grade
from ._types import (
    Calibration,
    Cause,
    Comparison,
    FittedValue,
    JobKeywords,
    Material,
    Materials,
    OnCard,
    Path,
    Preset,
    Readings,
    Scene,
    Source,
    SourceKeywords,
    Spectrum,
    StackKeywords,
    Unit,
    Views,
)

__all__ = [
    "Calibration",
    "Cause",
    "Comparison",
    "DeviceArray",
    "FittedValue",
    "LessonCheck",
    "MachineError",
    "Marks",
    "Material",
    "Materials",
    "NoteWarning",
    "Preset",
    "Readings",
    "Scene",
    "Spectrum",
    "__version__",
    "adjoint",
    "calibrate",
    "check_lesson",
    "compare",
    "forward",
    "grade",
    "load",
    "materials",
    "measure",
    "presets",
    "project",
    "random_scene",
    "reconstruct",
    "save",
    "spectrum",
    "voxelize",
]

_TISSUES = ("soft-tissue", "adipose", "muscle", "blood", "lung", "air", "cortical-bone")


def presets() -> list[Preset]:
    """The built-in scenes. "preset:NAME" names one."""
    return cast(list[Preset], json.loads(_core.presets())["presets"])


@spelt_out
def load(scene: Source, **keywords: Unpack[SourceKeywords]) -> Scene:
    """The scene as a new dict, checked and with its defaults filled in."""
    return SceneDict(json.loads(_core.load(_keywords.request(scene, keywords, SourceKeywords.__optional_keys__))))


@spelt_out
def save(
    scene: Source,
    output: Path,
    *,
    to: Literal["scene", "table", "latex", "forbild", "rtk-geometry", "astra-vectors", "scad", "stl"] | None = None,
    force: bool = False,
    **keywords: Unpack[SourceKeywords],
) -> None:
    """Writes the scene as `convert` does. Without `to`, the name's ending picks the format."""
    if output is None:
        raise _keywords.refusal("output", "a path", output)
    _core.save(_keywords.request(scene, keywords, SourceKeywords.__optional_keys__, output=output, to=to, force=force))


@spelt_out
def project(
    scene: Source,
    *,
    views: Views | None = None,
    angle: float | None = None,
    quantity: Literal["line-integral", "transmission"] = "line-integral",
    on_device: bool = False,
    **keywords: Unpack[JobKeywords],
) -> Any:
    """Projections of shape (views, rows, columns), with row 0 at the top: all views, `views`, or one at `angle`."""
    if views is not None and angle is not None:
        raise ValueError("views excludes angle; give one of them")
    allowed = JobKeywords.__optional_keys__
    own = {"views": views, "angle": angle, "quantity": quantity, "on_device": on_device}
    return wrapped(_core.project(_keywords.request(scene, keywords, allowed, None, **own)))


@spelt_out
def voxelize(
    scene: Source,
    *,
    size: int | Sequence[int] = 256,
    voxel: float | None = None,
    slice: float | None = None,
    center: ArrayLike = (0, 0, 0),
    samples: int = 1,
    unit: Unit = "density",
    views: SupportsIndex | None = None,
    on_device: bool = False,
    output: Path | None = None,
    force: bool = False,
    **keywords: Unpack[JobKeywords],
) -> Any:
    """The density, of shape (z, y, x). `size` is N or (NX, NY, NZ). `voxel` and `center` are in millimetres.

    With `slice`, that is the spacing along z, and a voxel is the mean over it. Moving shapes are at rest,
    or as in the one view that `views` names. With `output` it writes those files, and returns their names.
    """
    own: dict[str, object] = {"samples": samples, "unit": unit, "views": views, "on_device": on_device}
    own |= {"size": size, "voxel": voxel, "slice": slice, "center": center, "output": output, "force": force}
    return wrapped(_core.voxelize(_keywords.request(scene, keywords, JobKeywords.__optional_keys__, None, **own)))


@spelt_out
def reconstruct(
    scene: Source,
    *,
    projections: ArrayLike | OnCard | Path | None = None,
    input: Literal["line-integral", "transmission", "counts"] | None = None,
    flat: ArrayLike | OnCard | Path | None = None,
    dark: ArrayLike | OnCard | Path | None = None,
    views: Views | None = None,
    size: int | Sequence[int] = 256,
    voxel: float | None = None,
    slice: float | None = None,
    center: ArrayLike = (0, 0, 0),
    unit: Unit = "density",
    method: Literal["auto", "fbp", "sart", "tv"] = "auto",
    iterations: int | None = None,
    tv_weight: float | None = None,
    filter: Literal["ramp", "shepp-logan", "hann", "none"] = "ramp",
    allow_incomplete: bool = False,
    on_device: bool | None = None,
    output: Path | None = None,
    force: bool = False,
    **keywords: Unpack[StackKeywords],
) -> Any:
    """The voxels of `voxelize`, from the scene's own line integrals or from `projections` of its `views`.

    `method` "auto" is filtered backprojection where that is right, and otherwise says why it is SART. "tv" suits few
    views and short arcs.

    `input` says what the projections hold, and `flat` and `dark` are each a number or a stack. Data that cannot
    determine the volume raises ValueError, unless `allow_incomplete` asks for the artefact. With `output` it writes
    those files, and returns their names.
    """
    values = {"input": input, "flat": flat, "dark": dark, "output": output, "force": force}
    grid = {"size": size, "voxel": voxel, "slice": slice, "center": center, "unit": unit, "on_device": on_device}
    how = {"method": method, "iterations": iterations, "tv_weight": tv_weight, "filter": filter}
    own = {"views": views, "allow_incomplete": allow_incomplete, **values, **grid, **how}
    request = _keywords.request(scene, keywords, StackKeywords.__optional_keys__, projections, **own)
    return wrapped(_core.reconstruct(request))


@spelt_out
def measure(
    scene: Source,
    *,
    inserts: bool = False,
    mtf: bool = False,
    edge: str | None = None,
    unit: Literal["density", "hu"] = "density",
    angle: float | None = None,
    projections: ArrayLike | OnCard | Path | None = None,
    input: Literal["line-integral", "transmission", "counts"] | None = None,
    flat: ArrayLike | OnCard | Path | None = None,
    dark: ArrayLike | OnCard | Path | None = None,
    views: Views | None = None,
    method: Literal["auto", "fbp", "sart", "tv"] = "auto",
    iterations: int | None = None,
    tv_weight: float | None = None,
    filter: Literal["ramp", "shepp-logan", "hann"] = "ramp",
    **keywords: Unpack[StackKeywords],
) -> Readings:
    """Takes the scene's measurements. `inserts` adds a region in each insert, and `mtf` or a shape's `edge` the MTF.

    `angle` is the detector's view. The keywords after it say how to reconstruct, as for `reconstruct`.
    """
    if str(unit).lower() not in ("density", "hu"):
        raise _keywords.refusal("unit", '"density" or "hu"', unit)
    own: dict[str, object] = {"unit": unit, "angle": angle, "input": input, "flat": flat, "dark": dark, "views": views}
    own |= {"method": method, "iterations": iterations, "tv_weight": tv_weight, "filter": filter}
    request = _keywords.request(scene, keywords, StackKeywords.__optional_keys__, projections, **own)
    asked = _keywords.flag("inserts", inserts), _keywords.flag("mtf", mtf)
    name = None if edge is None else _keywords.text("edge", edge)
    return cast(Readings, json.loads(_core.measure(request, *asked, name)))


@spelt_out
def forward(
    scene: Source,
    volume: ArrayLike | OnCard,
    *,
    views: Views | None = None,
    voxel: float | None = None,
    slice: float | None = None,
    center: ArrayLike = (0, 0, 0),
    on_device: bool | None = None,
    **keywords: Unpack[JobKeywords],
) -> Any:
    """The line integrals of a volume of shape (z, y, x), on the grid of `voxelize` and the scene's scanner.

    It is linear: the scene's phantom, spectrum, focal spot and noise play no part.
    """
    own = {"views": views, "voxel": voxel, "slice": slice, "center": center, "on_device": on_device}
    return wrapped(
        _core.apply_voxel_projector(*_keywords.voxel_request(scene, "volume", volume, keywords, **own), False)
    )


@spelt_out
def adjoint(
    scene: Source,
    stack: ArrayLike | OnCard,
    *,
    views: Views | None = None,
    size: int | Sequence[int] = 256,
    voxel: float | None = None,
    slice: float | None = None,
    center: ArrayLike = (0, 0, 0),
    on_device: bool | None = None,
    **keywords: Unpack[JobKeywords],
) -> Any:
    """The exact transpose of `forward`: a volume of this `size`, from a stack of shape (views, rows, columns)."""
    own = {"views": views, "size": size, "voxel": voxel, "slice": slice, "center": center, "on_device": on_device}
    return wrapped(_core.apply_voxel_projector(*_keywords.voxel_request(scene, "stack", stack, keywords, **own), True))


@spelt_out
def compare(
    scene: Source,
    stack: ArrayLike | OnCard | Path,
    *,
    views: Views | None = None,
    tolerance: float = 1e-3,
    accept: str | Sequence[Literal["voxels", "noise"]] | None = None,
    input: Literal["line-integral", "transmission", "counts"] | None = None,
    flat: ArrayLike | OnCard | Path | None = None,
    dark: ArrayLike | OnCard | Path | None = None,
    output: Path | None = None,
    force: bool = False,
    **keywords: Unpack[StackKeywords],
) -> Comparison:
    """Checks a stack that holds the scene's `views`, and names its mistakes. `output` gets the stack minus ours.

    `accept` passes a stack that differs only by voxels or noise. `input`, `flat` and `dark` are as for `reconstruct`.
    """
    own = {"views": views, "accept": accept, "input": input, "flat": flat, "dark": dark}
    request = _keywords.stack_request(scene, stack, keywords, output=output, force=force, **own)
    return cast(Comparison, ReportDict(json.loads(_core.compare(request, _keywords.finite("tolerance", tolerance)))))


@spelt_out
def calibrate(
    scene: Source,
    stack: ArrayLike | OnCard | Path,
    *,
    views: Views | None = None,
    per_view: bool = False,
    input: Literal["line-integral", "transmission", "counts"] | None = None,
    flat: ArrayLike | OnCard | Path | None = None,
    dark: ArrayLike | OnCard | Path | None = None,
    output: Path | None = None,
    force: bool = False,
    **keywords: Unpack[StackKeywords],
) -> Calibration:
    """Fits the scanner to a stack of the scene's `views`. The report's "scene" is the result, which `output` gets too.

    A circle stays a circle, unless `per_view` asks for a pose for each view.
    """
    own = {"views": views, "input": input, "flat": flat, "dark": dark}
    request = _keywords.stack_request(scene, stack, keywords, output=output, force=force, **own)
    return cast(Calibration, ReportDict(json.loads(_core.calibrate(request, _keywords.flag("per_view", per_view)))))


def materials(
    names: str | Sequence[str] | None = None,
    *,
    energy: float | None = None,
    search: str | None = None,
    all: bool = False,
    scene: Source | None = None,
) -> Materials:
    """Describes these materials, or lists the short names, with μ and HU at `energy` in keV.

    `search` and `all` list the NIST compounds and the elements too. A `scene` adds its own materials, and its reference
    energy replaces the default of 70 keV.
    """
    empty = {"format": "phantomscope-scene", "version": 1, "phantom": {"shapes": []}}
    own = {"names": names, "energy": energy, "search": search, "all": all}
    request = _keywords.request(empty if scene is None else scene, {}, frozenset(), None, **own)
    return cast(Materials, json.loads(_core.materials(request)))


@spelt_out
def spectrum(
    scene: Source, *, output: Path | None = None, force: bool = False, **keywords: Unpack[SourceKeywords]
) -> Spectrum:
    """The mean energy, the half-value layers and the table of the scene's beam. `output` gets the table as CSV."""
    request = _keywords.request(scene, keywords, SourceKeywords.__optional_keys__, output=output, force=force)
    return cast(Spectrum, json.loads(_core.spectrum(request)))


def random_scene(
    seed: SupportsIndex,
    shapes: int = 10,
    *,
    types: Sequence[Literal["ellipsoid", "box", "cylinder", "cone"]] = ("ellipsoid", "box", "cylinder", "cone"),
    materials: bool | Sequence[str] = False,
) -> Scene:
    """An ellipsoidal body with `shapes` - 1 features of these types in it. The same arguments give the same scene.

    With `materials`, the body is of the first and the features of the others, under a tube's beam. True draws tissues.
    """
    drawn = _keywords.names("materials", (_TISSUES if materials else ()) if isinstance(materials, bool) else materials)
    if isinstance(types, str) or not isinstance(types, Sequence):
        raise _keywords.refusal("types", 'a list such as ["ellipsoid"]', types)
    number = _keywords.whole("seed", seed, -(2**63), 2**63 - 1)
    return SceneDict(json.loads(_core.random_scene(number, _keywords.whole("shapes", shapes), list(types), drawn)))
