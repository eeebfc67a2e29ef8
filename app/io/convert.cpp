#include "app/io/convert.h"

#include <algorithm>

#include "app/base/errors.h"
#include "app/base/spelling.h"
#include "app/base/text_file.h"
#include "app/io/geometry/geometry_formats.h"
#include "app/io/geometry/rtk_views.h"
#include "app/io/phantoms/phantom_formats.h"
#include "app/io/scene/scene_file.h"
#include "app/scene/scan_geometry.h"
#include "app/scene/scene_model.h"

namespace phantomscope::app {
namespace {

Phantom shownPhantom(Phantom phantom, Notes& notes, bool dropsMaterials = true) {
    notes.emplace_back("the file holds only the phantom; the scanner and the exposure are left out");
    if (const auto off = std::erase_if(phantom.shapes, [](const Shape& shape) { return !shape.enabled; }); off > 0) {
        notes.push_back(off == 1 ? "one shape is switched off, and left out"
                                 : fmt::format("{} shapes are switched off, and left out", off));
    }
    if (dropsMaterials &&
        std::ranges::any_of(phantom.shapes, [](const Shape& shape) { return shape.material != Shape().material; }))
        notes.emplace_back("the file cannot hold materials, so each shape keeps only its density in g/cm³");
    if (hasMotion(phantom.shapes)) notes.emplace_back("the file cannot hold motion, so the shapes are written at rest");
    if (phantom.shapes.empty()) throw InputError("no shape is switched on, so there is nothing to write");
    return phantom;
}

std::vector<gpu::Pose> posesOf(const Scanner& scanner) {
    std::vector<gpu::Pose> poses(scanner.trajectory.viewCount());
    for (std::size_t view = 0; view < poses.size(); ++view) {
        poses[view] = poseOf(scanner, positionOfView(scanner.trajectory, static_cast<double>(view)));
    }
    return poses;
}

std::string rtkText(const Scanner& scanner, Notes& notes) {
    const gpu::Detector detector = detectorOf(scanner);
    const std::vector<RtkView> views = rtkViewsOf(detector, posesOf(scanner));
    notes.push_back(
        fmt::format("the file holds only the views, in RTK's axes; give RTK a centred image of {} × {} "
                    "cells of {} × {} mm",
                    detector.columns, detector.rows, detector.cellWidthMm, detector.cellHeightMm));
    if (std::ranges::any_of(views, &RtkView::mirrored)) {
        notes.emplace_back("where the source sees the detector from behind, RTK's rows run in our order, not reversed");
    }
    return rtkGeometryText(views);
}

std::string listOfMeshes(const Shapes& shapes) {
    std::string text;
    for (std::size_t index = 0; index < shapes.size(); ++index) {
        if (shapes[index].enabled)
            text += fmt::format("{:4}  {:?}, of {:?}\n", index, shapes[index].name, shapes[index].material);
    }
    return text;
}

std::string textOf(const Scene& scene, ConvertFormat format, const PhantomRules& rules, bool commas, Notes& notes) {
    switch (format) {
        case ConvertFormat::Scene:
            return checkedSceneText(scene);
        case ConvertFormat::Table:
            return tableText(shownPhantom(scene.phantom, notes), rules, commas, notes);
        case ConvertFormat::Latex:
            return latexText(shownPhantom(scene.phantom, notes), rules, notes);
        case ConvertFormat::Forbild:
            return forbildText(shownPhantom(scene.phantom, notes), rules, notes);
        case ConvertFormat::Scad:
            return scadText(shownPhantom(scene.phantom, notes, false));
        case ConvertFormat::Stl:
            shownPhantom(scene.phantom, notes, false);
            notes.emplace_back("each mesh is its whole shape, with no insert cut out of it");
            return listOfMeshes(scene.phantom.shapes);
        case ConvertFormat::RtkGeometry:
            return rtkText(scene.scanner, notes);
        case ConvertFormat::AstraVectors:
            notes.push_back(
                fmt::format("the file holds only the views and the cell size; give ASTRA {} rows and {} columns",
                            scene.scanner.detector.rows, scene.scanner.detector.columns));
            return astraText(detectorOf(scene.scanner), posesOf(scene.scanner));
    }
    return {};
}

}  // namespace

std::span<const ConvertTarget> convertTargets() {
    static constexpr std::array targets{
        ConvertTarget{ConvertFormat::Scene, "scene", "Phantomscope scene", ".json", {}},
        ConvertTarget{ConvertFormat::Table, "table", "phantom3d table", ".csv", tableDefaults},
        ConvertTarget{ConvertFormat::Latex, "latex", "LaTeX table", ".tex", {1, PhantomAxes::Native, {}, {}}},
        ConvertTarget{ConvertFormat::Forbild, "forbild", "FORBILD phantom", ".pha", forbildDefaults},
        ConvertTarget{ConvertFormat::RtkGeometry, "rtk-geometry", "RTK geometry", ".xml", {}},
        ConvertTarget{ConvertFormat::AstraVectors, "astra-vectors", "ASTRA vectors", ".txt", {}},
        ConvertTarget{ConvertFormat::Scad, "scad", "OpenSCAD solids", ".scad", {}},
        ConvertTarget{ConvertFormat::Stl, "stl", "STL meshes, a file a shape", ".stl", {}},
    };
    return targets;
}

const ConvertTarget* findConvertTarget(const std::filesystem::path& path) {
    const std::string extension = lowerCase(path.extension().string());
    const auto targets = convertTargets();
    const auto found = std::ranges::find(targets, extension, &ConvertTarget::extension);
    return found == targets.end() || extension == ".txt" ? nullptr : &*found;
}

Converted convertScene(const Scene& scene, const ConvertTarget& target, const PhantomRules& rules,
                       const std::filesystem::path& name) {
    Converted result{.rules = settled(rules, target.defaults)};
    const bool commas = lowerCase(name.extension().string()) == ".csv";
    result.text = textOf(scene, target.format, result.rules, commas, result.notes);
    if (result.text.size() > maxTextBytes) {
        throw InputError("the file would be larger than the limit of {} MB", maxTextBytes >> 20U);
    }
    return result;
}

}  // namespace phantomscope::app
