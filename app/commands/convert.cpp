#include "app/commands/convert.h"

#include <fmt/ranges.h>

#include "app/base/atomic_file.h"
#include "app/base/errors.h"
#include "app/base/text_file.h"
#include "app/commands/command_inputs.h"
#include "app/io/images/series.h"
#include "app/io/phantoms/phantom_formats.h"
#include "app/io/scene/scene_file.h"
#include "app/scan/export.h"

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

/// All the files appear at once, or none.
Paths writeMeshes(const Request& request, const Shapes& shapes) {
    const bool isNumbered = std::filesystem::path(request.output).filename().string().find('#') != std::string::npos;
    if (!isNumbered && std::ranges::count_if(shapes, &Shape::enabled) > 1)
        throw InputError("an STL file holds one shape; put a run of # in the name, as in \"shape-##.stl\"");
    Paths files;
    for (std::size_t index = 0; index < shapes.size(); ++index) {
        if (shapes[index].enabled) files.push_back(numberedName(request.output, static_cast<int>(index)));
    }
    const Replaceable planned(files.begin(), files.end());
    Paths existing = files;
    std::erase_if(existing, std::not_fn(isNameTaken));
    checkSparesInputs(existing, request.filesRead);
    if (!existing.empty()) requireForce(request, existing.front());

    NewFolder folder(isNumbered ? request.output : "");
    for (const auto& [number, file] :
         isNumbered ? filesOfSeries(request.output) : std::map<int, std::filesystem::path>()) {
        if (!planned.contains(file))
            throw InputError(
                "{:?} would be left from other meshes, among the new ones; delete those first, or give the output "
                "another name",
                file.string());
    }
    std::optional<AtomicFile> first;
    auto name = files.begin();
    for (const Shape& shape : shapes) {
        gpu::throwIfStopped(request.interrupted);
        if (!shape.enabled) continue;
        const std::string bytes = stlBytes(shape);
        if (bytes.empty())
            throw InputError("the clip planes of {:?} leave nothing of it; switch it off", shape.name.substr(0, 60));
        checkOutputPath(*name);
        AtomicFile& file = first ? first->addCompanion(*name) : first.emplace(*name);
        ++name;
        file.write(bytes);
        file.finish();
    }
    first->commit(Replaceable(existing.begin(), existing.end()));
    return files;
}

}  // namespace

Conversion writeConverted(const Request& request, std::optional<ConvertFormat> format) {
    const ConvertTarget* named =
        format ? &convertTargets()[static_cast<std::size_t>(*format)] : findConvertTarget(request.output);
    if (named == nullptr || named->format != ConvertFormat::Stl) checkOutputPath(request.output);
    const ConvertTarget target = requestedTarget(request.output, format);
    ImportedScene source = openScene(request, target.defaults);
    checkMayReplace(request, source, target);
    Converted result =
        located([&] { return fmt::format("cannot write {:?}", request.output); },
                [&] { return convertScene(source.scene, target, request.import.rules, request.output); });
    Paths files{request.output};
    if (target.format == ConvertFormat::Stl) {
        files = writeMeshes(request, source.scene.phantom.shapes);
    } else {
        AtomicFile file(request.output);
        file.write(result.text);
        gpu::throwIfStopped(request.interrupted);
        file.commit(request.force ? Replaceable{file.name()} : Replaceable());
    }
    std::ranges::for_each(result.notes, request.note);
    return {std::move(source), target, std::move(result), std::move(files)};
}

}  // namespace phantomscope::app
