#include "app/io/hdf5/tomography_layout.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "app/base/errors.h"
#include "app/io/hdf5/stored_cells.h"
#include "app/scene/scene.h"

namespace phantomscope::app::hdf5 {
namespace {

// The values of NXtomo's image_key. ESRF's image_key_control also tells the frames that were taken for alignment.
constexpr double projectionKey = 0;
constexpr double flatKey = 1;
constexpr double darkKey = 2;
constexpr double invalidKey = 3;
constexpr double alignmentKey = -1;

std::vector<double> listIn(const File& file, const Array& array) {
    const Sides& sides = array.sides();
    const std::uint64_t count = sides.empty() ? 1 : std::ranges::max(sides);
    if (std::ranges::count_if(sides, [](std::uint64_t side) { return side != 1; }) > 1 || count == 0 ||
        count > maxViews) {
        throw InputError("{:?} has the shape ({}), and must be a list of 1 to {} numbers", array.path(),
                         fmt::join(sides, ", "), maxViews);
    }
    requireCells(file, array);
    std::vector<double> numbers(count);
    array.read(Sides(sides.size()), sides, numbers);
    return numbers;
}

/// With `projections`, the list may have an angle for each of the `frames`, flat and dark ones too.
StoredAngles anglesIn(const File& file, const std::string& path, const Sides& projections = {},
                      std::size_t frames = 0) {
    StoredAngles angles{.path = path};
    try {
        const Array array = file.array(path);
        angles.numbers = listIn(file, array);
        if (angles.numbers.size() == frames) {
            std::vector<double> taken(projections.size());
            std::ranges::transform(projections, taken.begin(), [&](std::uint64_t at) { return angles.numbers[at]; });
            angles.numbers = std::move(taken);
        } else if (frames > 0 && angles.numbers.size() != projections.size()) {
            throw InputError("{:?} has {} angles for {} frames", path, angles.numbers.size(), frames);
        }
        if (!std::ranges::all_of(angles.numbers, [](double number) { return std::isfinite(number); }))
            throw InputError("{:?} holds NaN or infinity", path);
        std::string units = array.attribute("units");
        if (units.empty()) units = array.attribute("unit");  // As ESRF's older files have it.
        angles.unit = unitNamed(units);
        if (!units.empty() && (!angles.unit || angles.unit->dimension != Dimension::Angle))
            throw InputError("the units of {:?} are {:?}, and neither degrees nor radians", path, units);
    } catch (const InputError& error) {
        angles.flaw = error.what();
    }
    return angles;
}

/// NXtomo keeps each field in one group, and links it into the group "data". The path is empty if it is in neither.
std::string fieldOf(const File& file, const std::string& entry, std::string_view group, std::string_view field) {
    for (const std::string_view place : {group, std::string_view("data")}) {
        if (std::string path = fmt::format("{}/{}/{}", entry, place, field); file.has(path)) return path;
    }
    return {};
}

std::string detectorFieldOf(const File& file, const std::string& entry, std::string_view field) {
    return fieldOf(file, entry, "instrument/detector", field);
}

bool isNxTomo(const File& file, const std::string& group) {
    return !detectorFieldOf(file, group, "image_key").empty();
}

bool isDataExchange(const File& file, const std::string& group) {
    const std::string name = group.substr(group.rfind('/') + 1);
    return (name == "exchange" || name.starts_with("exchange_")) && file.has(group + "/data");
}

Scan nxTomoIn(const File& file, const std::string& entry) {
    const std::string data = detectorFieldOf(file, entry, "data");
    if (data.empty()) throw InputError("it has an image_key, and no {:?}", entry + "/instrument/detector/data");
    const Sides sides = file.array(data).sides();
    const auto keysIn = [&](const std::string& path) {
        std::vector<double> keys = listIn(file, file.array(path));
        if (sides.size() == 3 && sides[0] == keys.size()) return keys;
        throw InputError("{:?} has {} keys, and {:?} has the shape ({}); NXtomo has one key for each frame", path,
                         keys.size(), data, fmt::join(sides, ", "));
    };
    const std::vector<double> keys = keysIn(detectorFieldOf(file, entry, "image_key"));
    const std::string control = detectorFieldOf(file, entry, "image_key_control");
    const std::vector<double> controls = control.empty() ? keys : keysIn(control);

    Frames projections{data}, flats{data}, darks{data};
    for (std::size_t frame = 0; frame < keys.size(); ++frame) {
        if (keys[frame] == invalidKey || controls[frame] == alignmentKey) continue;
        if (keys[frame] != projectionKey && keys[frame] != flatKey && keys[frame] != darkKey) {
            throw InputError("frame {} has the image_key {}, and NXtomo knows 0 to 3", frame, keys[frame]);
        }
        (keys[frame] == projectionKey ? projections : keys[frame] == flatKey ? flats : darks).places.push_back(frame);
    }
    if (projections.places.empty()) {
        throw InputError("its image_key marks no frame as a projection; to read every frame, name {:?}",
                         fmt::format("{}:{}", file.path().string(), data));
    }
    Scan scan{.projections = projections};
    if (!flats.places.empty()) scan.flats = std::move(flats);
    if (!darks.places.empty()) scan.darks = std::move(darks);
    if (const std::string angles = fieldOf(file, entry, "sample", "rotation_angle"); !angles.empty())
        scan.angles = anglesIn(file, angles, projections.places, keys.size());
    return scan;
}

Scan dataExchangeIn(const File& file, const std::string& group) {
    const auto framesOf = [&](std::string_view name) -> std::optional<Frames> {
        const std::string path = fmt::format("{}/{}", group, name);
        if (!file.has(path)) return std::nullopt;
        // A link that leads nowhere is refused when its frames are needed.
        const std::optional<Array> array = file.find(path);
        if (array && name != "data" && std::ranges::count(array->sides(), 0) > 0) return std::nullopt;
        return Frames{.path = path, .axes = array ? array->attribute("axes") : ""};
    };
    Scan scan{*framesOf("data"), framesOf("data_white"), framesOf("data_dark")};
    if (file.has(group + "/theta")) scan.angles = anglesIn(file, group + "/theta");
    return scan;
}

}  // namespace

std::optional<Scan> findScan(const File& file, const ArrayName& name) {
    if (!name.member.empty() && !file.isGroup(name.member)) return std::nullopt;
    const std::string within = name.member == "/" ? "" : name.member;
    const auto isScan = [&](const std::string& group) { return isNxTomo(file, group) || isDataExchange(file, group); };
    std::vector<std::string> scans;
    if (isScan(within)) {
        scans.push_back(within);
    } else {
        // A scan is an entry at the top, or one level down, as a NeXus subentry is.
        for (const std::string& path : file.paths()) {
            if (path.starts_with(within + '/') && std::ranges::count(path, '/') <= 2 && isScan(path))
                scans.push_back(path);
        }
    }
    if (scans.empty()) return std::nullopt;
    if (scans.size() > 1) {
        throw InputError("it has {} scans, from {:?} to {:?}; choose one, as in {:?}", scans.size(), scans.front(),
                         scans.back(), fmt::format("{}:{}", name.file.string(), scans.front()));
    }
    return isNxTomo(file, scans[0]) ? nxTomoIn(file, scans[0]) : dataExchangeIn(file, scans[0]);
}

StoredAngles anglesOfScan(const ArrayName& name) {
    const File file(name.file);
    std::optional<StoredAngles> angles;
    if (std::optional<Scan> scan = findScan(file, name)) {
        angles = std::move(scan->angles);
    } else if (!name.member.empty()) {
        angles = anglesIn(file, name.member);
    }
    if (!angles) {
        throw InputError(
            "it has neither NXtomo's rotation_angle nor Data Exchange's theta; name its angles, as in {:?}",
            name.file.string() + ":/angles");
    }
    if (!angles->flaw.empty()) throw InputError("{}", angles->flaw);
    return std::move(*angles);
}

}  // namespace phantomscope::app::hdf5
