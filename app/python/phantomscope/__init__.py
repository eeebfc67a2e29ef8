"""Exact cone-beam projections of analytic CT phantoms.

A scene is a dict in the form of a scene file, the path of a scene or of another tool's phantom, or "preset:NAME".
Keywords mirror the flags of phantomscope-cli. Bad input raises ValueError, and notes arrive as NoteWarning.
"""

import json
from collections.abc import Sequence
from typing import Literal, SupportsIndex, Unpack, cast

from numpy.typing import ArrayLike

from . import _core, _keywords
from ._core import MachineError, NoteWarning, __version__
from ._types import (
    Calibration,
    Cause,
    Cells,
    Comparison,
    FittedValue,
    JobKeywords,
    Material,
    Materials,
    Path,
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
    "FittedValue",
    "MachineError",
    "Material",
    "Materials",
    "NoteWarning",
    "Scene",
    "Spectrum",
    "__version__",
    "calibrate",
    "compare",
    "load",
    "materials",
    "project",
    "random_scene",
    "reconstruct",
    "save",
    "spectrum",
    "voxelize",
]

_TISSUES = ("soft-tissue", "adipose", "muscle", "blood", "lung", "air", "cortical-bone")


def load(scene: Source, **keywords: Unpack[SourceKeywords]) -> Scene:
    """The scene as a new dict, checked and with its defaults filled in."""
    return cast(Scene, json.loads(_core.load(_keywords.request(scene, keywords, SourceKeywords.__optional_keys__))))


def save(
    scene: Source,
    output: Path,
    *,
    to: Literal["scene", "table", "latex", "forbild", "rtk-geometry", "astra-vectors"] | None = None,
    force: bool = False,
    **keywords: Unpack[SourceKeywords],
) -> None:
    """Writes the scene as `convert` does. Without `to`, the name's ending picks the format."""
    if output is None:
        raise _keywords.refusal("output", "a path", output)
    _core.save(_keywords.request(scene, keywords, SourceKeywords.__optional_keys__, output=output, to=to, force=force))


def project(
    scene: Source,
    *,
    views: Views | None = None,
    angle: float | None = None,
    quantity: Literal["line-integral", "transmission"] = "line-integral",
    **keywords: Unpack[JobKeywords],
) -> Cells:
    """Projections of shape (views, rows, columns), with row 0 at the top: all views, `views`, or one at `angle`."""
    if views is not None and angle is not None:
        raise ValueError("views excludes angle; give one of them")
    allowed = JobKeywords.__optional_keys__
    return _core.project(_keywords.request(scene, keywords, allowed, views=views, angle=angle, quantity=quantity))


def voxelize(
    scene: Source,
    *,
    size: int | Sequence[int] = 256,
    voxel: float | None = None,
    center: ArrayLike = (0, 0, 0),
    samples: int = 1,
    unit: Unit = "density",
    views: SupportsIndex | None = None,
    **keywords: Unpack[JobKeywords],
) -> Cells:
    """The density, of shape (z, y, x). `size` is N or (NX, NY, NZ). `voxel` and `center` are in millimetres.

    Moving shapes are at rest, or as in the one view that `views` names.
    """
    own = {"size": size, "voxel": voxel, "center": center, "samples": samples, "unit": unit, "views": views}
    return _core.voxelize(_keywords.request(scene, keywords, JobKeywords.__optional_keys__, None, **own))


def reconstruct(
    scene: Source,
    *,
    projections: ArrayLike | Path | None = None,
    input: Literal["line-integral", "transmission", "counts"] | None = None,
    flat: ArrayLike | Path | None = None,
    dark: ArrayLike | Path | None = None,
    views: Views | None = None,
    size: int | Sequence[int] = 256,
    voxel: float | None = None,
    center: ArrayLike = (0, 0, 0),
    unit: Unit = "density",
    filter: Literal["ramp", "shepp-logan", "hann", "none"] = "ramp",
    allow_incomplete: bool = False,
    **keywords: Unpack[StackKeywords],
) -> Cells:
    """FDK on the voxels of `voxelize`, from the scene's own line integrals or from `projections` of its `views`.

    `input` says what the projections hold, and `flat` and `dark` are each a number or a stack. Data that cannot
    determine the volume raises ValueError, unless `allow_incomplete` asks for the artefact.
    """
    values = {"input": input, "flat": flat, "dark": dark}
    grid = {"size": size, "voxel": voxel, "center": center, "unit": unit}
    own = {"views": views, "filter": filter, "allow_incomplete": allow_incomplete, **values, **grid}
    return _core.reconstruct(_keywords.request(scene, keywords, StackKeywords.__optional_keys__, projections, **own))


def compare(
    scene: Source,
    stack: ArrayLike | Path,
    *,
    views: Views | None = None,
    tolerance: float = 1e-3,
    accept: str | Sequence[Literal["voxels", "noise"]] | None = None,
    input: Literal["line-integral", "transmission", "counts"] | None = None,
    flat: ArrayLike | Path | None = None,
    dark: ArrayLike | Path | None = None,
    output: Path | None = None,
    force: bool = False,
    **keywords: Unpack[StackKeywords],
) -> Comparison:
    """Checks a stack that holds the scene's `views`, and names its mistakes. `output` gets the stack minus ours.

    `accept` passes a stack that differs only by voxels or noise. `input`, `flat` and `dark` are as for `reconstruct`.
    """
    own = {"views": views, "accept": accept, "input": input, "flat": flat, "dark": dark}
    request = _keywords.stack_request(scene, stack, keywords, output=output, force=force, **own)
    return cast(Comparison, json.loads(_core.compare(request, _keywords.finite("tolerance", tolerance))))


def calibrate(
    scene: Source,
    stack: ArrayLike | Path,
    *,
    views: Views | None = None,
    per_view: bool = False,
    input: Literal["line-integral", "transmission", "counts"] | None = None,
    flat: ArrayLike | Path | None = None,
    dark: ArrayLike | Path | None = None,
    output: Path | None = None,
    force: bool = False,
    **keywords: Unpack[StackKeywords],
) -> Calibration:
    """Fits the scanner to a stack of the scene's `views`. The report's "scene" is the result, which `output` gets too.

    A circle stays a circle, unless `per_view` asks for a pose for each view.
    """
    own = {"views": views, "input": input, "flat": flat, "dark": dark}
    request = _keywords.stack_request(scene, stack, keywords, output=output, force=force, **own)
    return cast(Calibration, json.loads(_core.calibrate(request, _keywords.flag("per_view", per_view))))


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
    return cast(Scene, json.loads(_core.random_scene(number, _keywords.whole("shapes", shapes), list(types), drawn)))
