#include "app/commands/convert.h"

#include <fmt/ranges.h>

#include "app/base/atomic_file.h"
#include "app/base/errors.h"
#include "app/base/text_file.h"
#include "app/commands/command_inputs.h"
#include "app/io/scene/scene_file.h"

namespace phantomscope::app {
namespace {

ConvertTarget requestedTarget(const std::filesystem::path& output, std::optional<ConvertFormat> format) {
    if (format) return convertTargets()[static_cast<std::size_t>(*format)];
    if (const ConvertTarget* target = findConvertTarget(output)) return *target;
    std::vector<std::string_view> endings;
    std::vector<std::string_view> names;
    for (const ConvertTarget& target : convertTargets()) {
        if (findConvertTarget("any" + std::string(target.extension)) == &target) endings.push_back(target.extension);
        names.push_back(target.name);
    }
    throw InputError("cannot write {:?}: its ending names no format; use one of {}, or choose with {}: {}",
                     output.string(), fmt::join(endings, ", "), Option::To, fmt::join(names, ", "));
}

/// A scene may be converted onto itself, if that loses nothing. No other input may be replaced.
void checkMayReplace(const Request& request, const ImportedScene& source, const ConvertTarget& target) {
    if (!isNameTaken(request.output)) return;
    const bool ontoItself = source.kind == FileKind::Scene && target.format == ConvertFormat::Scene &&
                            !source.files.empty() && identityOf(source.files.front()) == identityOf(request.output);
    if (!ontoItself) {
        checkSparesInputs({request.output}, request.filesRead);
    } else if (hasComments(readText(request.output))) {
        throw InputError("{:?} has comments, which converting it onto itself would drop; give the output another name",
                         request.output);
    }
    requireForce(request, request.output);
}

}  // namespace

Conversion writeConverted(const Request& request, std::optional<ConvertFormat> format) {
    checkOutputPath(request.output);
    const ConvertTarget target = requestedTarget(request.output, format);
    ImportedScene source = openScene(request, target.defaults);
    checkMayReplace(request, source, target);
    Converted result =
        located([&] { return fmt::format("cannot write {:?}", request.output); },
                [&] { return convertScene(source.scene, target, request.import.rules, request.output); });
    AtomicFile file(request.output);
    file.write(result.text);
    gpu::throwIfStopped(request.interrupted);
    file.commit(request.force ? Replaceable{file.name()} : Replaceable());
    std::ranges::for_each(result.notes, request.note);
    return {std::move(source), target, std::move(result)};
}

}  // namespace phantomscope::app
