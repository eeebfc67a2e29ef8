#include "app/base/options.h"

#include <fmt/ranges.h>

namespace phantomscope::app {
namespace {

std::string flagWith(const Setting& setting, const std::string& value) {
    const auto [name, kind] = traitsOf(setting.option);
    if (kind == ValueKind::Switch) return fmt::format("--{}", name);
    if (kind == ValueKind::Path) return fmt::format("--{} {:?}", name, value);
    if (kind != ValueKind::Field) return fmt::format("--{} {}", name, value);
    // The quotes keep a shell from taking a list for a pattern of files.
    return fmt::format("--{0} {1}={2}{3}{2}", name, setting.field, value.starts_with('[') ? "'" : "", value);
}

}  // namespace

OptionTraits traitsOf(Option option) {
    using enum ValueKind;
    switch (option) {
        case Option::Accept:
            return {"accept", Word};
        case Option::AllowIncomplete:
            return {"allow-incomplete", Switch};
        case Option::AngleUnit:
            return {"angle-unit", Word};
        case Option::Backend:
            return {"backend", Word};
        case Option::BigEndian:
            return {"big-endian", Switch};
        case Option::Center:
            return {"center", List};
        case Option::Centers:
            return {"centers", Word};
        case Option::Dark:
            return {"dark", Number};
        case Option::Dtype:
            return {"dtype", Word};
        case Option::Flat:
            return {"flat", Number};
        case Option::ForbildOverlap:
            return {"forbild-overlap", Word};
        case Option::Force:
            return {"force", Switch};
        case Option::Geometry:
            return {"geometry", Path};
        case Option::HeaderBytes:
            return {"header-bytes", Number};
        case Option::Input:
            return {"input", Word};
        case Option::Model:
            return {"model", Number};
        case Option::Inserts:
            return {"inserts", Switch};
        case Option::Mtf:
            return {"mtf", Switch};
        case Option::Order:
            return {"order", Word};
        case Option::PerView:
            return {"per-view", Switch};
        case Option::PhantomAxes:
            return {"phantom-axes", Word};
        case Option::Projections:
            return {"projections", Path};
        case Option::Samples:
            return {"samples", Number};
        case Option::Scale:
            return {"scale", Number};
        case Option::Set:
            return {"set", Field};
        case Option::Size:
            return {"size", List};
        case Option::Filter:
            return {"filter", Word};
        case Option::Iterations:
            return {"iterations", Number};
        case Option::Method:
            return {"method", Word};
        case Option::Slice:
            return {"slice", Number};
        case Option::TvWeight:
            return {"tv-weight", Number};
        case Option::Spectrum:
            return {"spectrum", Path};
        case Option::To:
            return {"to", Word};
        case Option::Tolerance:
            return {"tolerance", Number};
        case Option::Views:
            return {"views", Word};
        case Option::Voxel:
            break;
    }
    return {"voxel", Number};
}

std::string asFlags(const Settings& settings) {
    std::vector<std::string> flags;
    for (const Setting& setting : settings) {
        std::vector<std::string> choices;
        choices.reserve(setting.values.size());
        for (const std::string& value : setting.values) choices.push_back(flagWith(setting, value));
        if (choices.empty()) choices.push_back(fmt::format("--{}", traitsOf(setting.option).name));
        flags.push_back(fmt::to_string(fmt::join(choices, " or ")));
    }
    return fmt::to_string(fmt::join(flags, " "));
}

}  // namespace phantomscope::app
