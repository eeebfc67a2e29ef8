"""The types in the package's signatures."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NotRequired, Protocol, SupportsIndex, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._progress import Progress

Scene: TypeAlias = dict[str, Any]
Path: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = Mapping[str, Any] | Path
Views: TypeAlias = SupportsIndex | Sequence[SupportsIndex] | NDArray[np.integer[Any]] | slice | str
Unit: TypeAlias = Literal["density", "hu", "per-mm"]
Cells: TypeAlias = NDArray[np.floating[Any]]


class SourceKeywords(TypedDict, total=False):
    """How to read a scene."""

    scale: float | None
    phantom_axes: Literal["native", "rtk"] | None
    centers: Literal["turned", "as-written"] | None
    forbild_overlap: Literal["last", "rtk"] | None
    model: int | None
    geometry: Path | ArrayLike | None
    angle_unit: Literal["deg", "rad"] | None
    spectrum: Path | ArrayLike | None
    set: Mapping[str, object] | None
    scanner: Literal["clinical", "dental", "micro-ct", "c-arm"] | None
    add: Sequence[Literal["materials", "line-pairs", "contrast-detail", "slice-ramps", "bead-helix"]] | None
    fit_scanner: bool


class JobKeywords(SourceKeywords, total=False):
    """Those, and where to compute."""

    backend: Literal["auto", "cuda", "cpu"]
    precision: Literal["single", "double"]
    threads: int | None
    device: int
    progress: Progress | bool | None


class StackKeywords(JobKeywords, total=False):
    """Those, and how to read a stack."""

    dtype: Literal["float32", "float64", "uint16"]
    big_endian: bool
    header_bytes: int
    order: Literal[
        "view-row-column", "row-view-column", "view-column-row", "row-column-view", "column-view-row", "column-row-view"
    ]


class OnCard(Protocol):
    """An array that DLPack can lend, such as PyTorch's or CuPy's."""

    def __dlpack_device__(self) -> tuple[int, int]: ...


class Preset(TypedDict):
    """A built-in scene."""

    name: str
    description: str


class Material(TypedDict):
    """One material at one energy. A formula has no usual density, and so no μ or HU."""

    name: str
    description: str
    density: float | None
    mass_attenuation_cm2_per_g: float
    per_mm: float | None
    hu: float | None
    mass_fractions: dict[str, float]


class Materials(TypedDict):
    """The report of `materials`."""

    energy_kev: float
    materials: list[Material]


class Spectrum(TypedDict):
    """The report of `spectrum`. A row of the table is an energy, and its shares of the photons and of the signal."""

    type: Literal["monochromatic", "tube", "table"]
    mean_kev: float
    hvl1_mm_al: float
    hvl2_mm_al: float
    detected_mean_kev: float
    reference_kev: float
    water_per_mm: float
    mean_water_per_mm: float
    table: list[list[float]]
    files: NotRequired[list[str]]


class Reading(TypedDict):
    """One measurement, as the scene has it, with its figures. Those that it lacks are None."""

    name: str
    type: Literal["ruler", "angle", "profile", "circle", "rectangle"]
    on: Literal["detector", "slice", "reconstruction"]
    across: NotRequired[Literal["x", "y", "z"]]
    place_mm: NotRequired[float]
    points_mm: list[list[float]]
    background: NotRequired[bool]
    unit: str
    mean: float | None
    true_mean: float | None
    error: float | None
    sigma: float | None
    cnr: float | None
    area_mm2: float | None
    length_mm: float | None
    angle_deg: float | None
    profile: NotRequired[list[list[float]]]


class Mtf(TypedDict):
    """A point is a frequency in line pairs per millimetre, and the share of the modulation that is kept."""

    source: Literal["edge", "bars"]
    shape: str | None
    lp_per_mm_at_50: float | None
    lp_per_mm_at_10: float | None
    points: list[list[float]]


class Readings(TypedDict):
    """The report of `measure`."""

    measurements: list[Reading]
    mtf: list[Mtf]


class Cause(TypedDict):
    """One mistake that `compare` found."""

    id: str
    value: float | list[float] | None
    uncertainty: float | list[float] | None
    message: str


class Comparison(TypedDict):
    """The report of `compare`."""

    passed: bool
    max_error: float
    rms_error: float
    max_error_left: float
    rms_error_left: float
    error_removed: float
    peak: float
    causes: list[Cause]
    tool: str | None
    numpy: str | None
    tolerance: float
    excused_cells: int
    views: int
    rows: int
    columns: int
    backend: Literal["cuda", "cpu"]
    precision: Literal["single", "double"]
    files: NotRequired[list[str]]
    grey_window: NotRequired[list[float]]


class FittedValue(TypedDict):
    """One field of the scanner. Without an uncertainty, the views cannot determine it."""

    field: str
    given: float
    value: float
    uncertainty: float | None


class Calibration(TypedDict):
    """The report of `calibrate`."""

    scene: Scene
    values: list[FittedValue]
    undetermined: list[str]
    phantom_shift_mm: list[float]
    value_scale: float
    value_offset: float
    max_error: float
    rms_error: float
    max_error_left: float
    rms_error_left: float
    causes: list[Cause]
    backend: Literal["cuda", "cpu"]
    precision: Literal["single", "double"]
    files: NotRequired[list[str]]
