"""What the tests of other tools' files share. tests/data/exchange-* were made by those tools themselves."""
import gzip
import json
from pathlib import Path

import numpy as np

RTK = Path(__file__).resolve().parents[2] / "data/exchange-rtk"
OTHER = RTK.parent / "exchange-other"


def read_metaimage(path):
    """The cells, and the header's fields as lists of numbers."""
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    header, cells = data.split(b"ElementDataFile = LOCAL\n")
    text = dict(line.split(" = ") for line in header.decode().splitlines())
    fields = {key: [float(word) for word in text[key].split()] for key in ["DimSize", "ElementSpacing", "Offset"]}
    return np.frombuffer(cells, "<f4").reshape([int(size) for size in fields["DimSize"][::-1]]), fields


def setting(path, value):
    return ["--set", f"{path}={json.dumps(value)}"]


def write(cli, name, text):
    (cli.folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return name


def scene_of(cli, *source):
    cli("convert", *source, "-o", "scene.json", "--force")
    return json.loads((cli.folder / "scene.json").read_text())


def shapes_of(cli, *source):
    """Without their names."""
    return [{**shape, "name": ""} for shape in scene_of(cli, *source)["phantom"]["shapes"]]


def refusal(cli, *source):
    before = cli.files()
    result = cli("convert", *source, "-o", "refused.json", code=2, timeout=60)
    assert cli.files() == before
    return result.stderr


def projections(cli, *source):
    cli("project", *source, "--precision", "double", "--backend", "cpu", "-o", "stack.npy", "--force")
    return np.load(cli.folder / "stack.npy")


def turn(axis, degrees):
    matrix = np.eye(3)
    i, j = (axis + 1) % 3, (axis + 2) % 3
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    matrix[[i, i, j, j], [i, j, i, j]] = cos, -sin, sin, cos
    return matrix
