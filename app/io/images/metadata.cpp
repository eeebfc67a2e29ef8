#include "app/io/images/metadata.h"

#include <fmt/format.h>

#include "app/io/scene/scene_json.h"

namespace phantomscope::app {
namespace {

std::string vectorJson(const gpu::Vec3& vector) {
    return fmt::format("[{},{},{}]", vector.x, vector.y, vector.z);
}

}  // namespace

Metadata::Metadata(const Scene& scene, std::string_view content, std::string_view unit) : beam_(scene.scanner.beam) {
    // Each picture has its own pose, so a list of them all would only be repeated in every one.
    Scene bare{{"", scene.phantom.overlap}, scene.scanner, scene.exposure};
    bare.scanner.trajectory.anglesDeg.clear();
    bare.scanner.trajectory.poses.clear();
    bare.exposure.spectrum.table.clear();
    auto json = nlohmann::ordered_json::parse(sceneToText(bare));
    json["format"] = "phantomscope-picture";
    json["phantom"]["name"] = scene.phantom.name.substr(0, 200);
    json["phantom"]["shapes"] = scene.phantom.shapes.size();
    if (scene.scanner.trajectory.isList())
        json["scanner"]["trajectory"] = {{"views", scene.scanner.trajectory.viewCount()}};
    if (scene.exposure.spectrum.type == SpectrumType::Table)
        json["exposure"]["spectrum"]["energies"] = scene.exposure.spectrum.table.size();
    if (!unit.empty()) json["unit"] = unit;
    json["program"] = "Phantomscope " PHANTOMSCOPE_VERSION;
    json["content"] = content;
    common_ = json.dump(-1, ' ', /*ensure_ascii=*/true, nlohmann::ordered_json::error_handler_t::ignore);
    common_.pop_back();
}

std::string Metadata::ofView(const SelectedView& view, const gpu::Pose& pose) const {
    const bool parallel = beam_ == Beam::Parallel;
    return fmt::format(
        R"({},"view":{{"number":{},"angle_deg":{},{:?}:{},"detector_center_mm":{},"right":{},"up":{}}}}})", common_,
        view.position.view, view.position.angleDeg, parallel ? "direction" : "source_mm",
        vectorJson(parallel ? pose.direction : pose.sourceMm), vectorJson(pose.detectorCenterMm),
        vectorJson(pose.right), vectorJson(pose.up));
}

std::string Metadata::ofSlice(char axis, double placeMm, double pixelMm) const {
    return fmt::format(R"({},"slice":{{"axis":"{}","place_mm":{},"pixel_mm":{}}}}})", common_, axis, placeMm, pixelMm);
}

std::string Metadata::ofVolumeSlice(int axis, const gpu::Vec3& middleMm, double voxelMm) const {
    return fmt::format(R"({},"slice":{{"axis":"{}","place_mm":{},"pixel_mm":{},"center_mm":{}}}}})", common_,
                       "xyz"[axis], middleMm[axis], voxelMm, vectorJson(middleMm));
}

std::string Metadata::ofRow(int row) const {
    return fmt::format(R"({},"row":{}}})", common_, row);
}

std::string Metadata::ofSections(const gpu::Vec3& pointMm) const {
    return fmt::format(R"({},"crosshair_mm":{}}})", common_, vectorJson(pointMm));
}

}  // namespace phantomscope::app
