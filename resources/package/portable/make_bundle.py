"""Packs a build and everything that it loads as one archive, which runs from wherever it is unpacked.

`./run bundle` calls it as: make_bundle.py BUILD_FOLDER OUTPUT_FOLDER
"""

import os
import shutil
import sys
from pathlib import Path

from libraries import PREFIX, libraries_of, output_of, write_licences

HERE = Path(__file__).resolve().parent
PLUGINS = [
    "platforms/libqxcb.so",
    "platforms/libqwayland.so",
    "platforminputcontexts/libcomposeplatforminputcontextplugin.so",
    "platforminputcontexts/libibusplatforminputcontextplugin.so",
    "platformthemes/libqxdgdesktopportal.so",
    "wayland-decoration-client/libbradient.so",
    "wayland-graphics-integration-client/libqt-plugin-wayland-egl.so",
    "wayland-shell-integration/libxdg-shell.so",
    "xcbglintegrations/libqxcb-egl-integration.so",
    "xcbglintegrations/libqxcb-glx-integration.so",
]
FONT = PREFIX / "fonts/DejaVuSans.ttf"
MOST_BYTES = 100_000_000


def copied(source: Path, target: Path) -> Path:
    target.parent.mkdir(parents=True, exist_ok=True)
    return Path(shutil.copy(source, target))


def add_library(library: Path, folder: Path) -> Path:
    """Keeps the full version in the file's name, where the launcher reads it."""
    target = copied(library, folder / library.resolve().name)
    if target.name != library.name:
        (folder / library.name).symlink_to(target.name)
    return target


def lay_out(build: Path, bundle: Path) -> None:
    output_of("cmake", "--install", build, "--prefix", bundle, "--strip", "--component", "Unspecified")
    programs = sorted((bundle / "bin").iterdir())
    plugins = {name: PREFIX / "lib/qt6/plugins" / name for name in PLUGINS}
    libraries = libraries_of([*programs, *plugins.values()])

    copies = [add_library(library, bundle / "lib") for library in libraries]
    copies += [copied(plugin, bundle / "plugins" / name) for name, plugin in plugins.items()]
    output_of(os.environ["STRIP"], "--strip-unneeded", *copies)
    # An RPATH comes before LD_LIBRARY_PATH, which on a cluster often holds another Qt.
    for binary in [*programs, *copies]:
        way = os.path.relpath(bundle / "lib", binary.parent)
        output_of("patchelf", "--force-rpath", "--set-rpath", f"$ORIGIN/{way}", binary)

    (bundle / "bin/qt.conf").write_text("[Paths]\nPrefix = ..\nPlugins = plugins\n")
    copied(FONT, bundle / "share/fonts" / FONT.name)
    copied(HERE / "fonts.conf", bundle / "share/fonts.conf")
    copied(HERE / "launcher", bundle / "phantomscope")
    copied(HERE / "README.txt", bundle / "README.txt")
    (bundle / "phantomscope-cli").symlink_to("bin/phantomscope-cli")
    for notice in (bundle / "share/doc/phantomscope").glob("copyright.*"):
        notice.unlink()  # These are of the building machine's Debian packages.
    # FreeType's licence is in another package than its library.
    write_licences([*libraries, *plugins.values(), FONT], {"freetype"}, bundle / "licences")


def main(build: Path, output: Path) -> None:
    version = output_of(build / "bin/phantomscope-cli", "--version").split()[-1]
    bundle = build / f"phantomscope-{version}"
    shutil.rmtree(bundle, ignore_errors=True)
    lay_out(build, bundle)
    output.mkdir(exist_ok=True)
    archive = output / f"{bundle.name}-linux-x86_64.tar.xz"
    output_of("tar", "-cf", archive, "-I", "xz -T0", "--owner=root:0", "--group=root:0", "-C", build, bundle.name)
    size = archive.stat().st_size
    print(f"{archive} ({size / 1e6:.0f} MB)")
    if size > MOST_BYTES:
        raise SystemExit("The bundle has grown past 100 MB.")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
