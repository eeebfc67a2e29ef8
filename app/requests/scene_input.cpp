#include "app/requests/scene_input.h"

#include "app/errors.h"
#include "app/exchange/geometry_file.h"
#include "app/formats/scene_file.h"
#include "app/formats/scene_overrides.h"

namespace phantomscope::app {

ImportedScene openScene(const Request& request, const PhantomRules& written) {
    ImportedScene source = request.sceneText ? ImportedScene{sceneFromText(*request.sceneText)}
                                             : importScene(request.scene, request.import);
    Notes& notes = source.notes;
    if (source.kind != FileKind::Scene) {
        notes.insert(notes.begin(),
                     fmt::format("read {:?} as {}: {}{}", request.scene, titleOf(source.kind),
                                 source.model ? fmt::format("model {}, ", *source.model) : "", describe(source.rules)));
    }
    const auto noteIfIdle = [&](std::string_view flag, bool idle) {
        if (idle) notes.push_back(fmt::format("{} has no effect on {}", flag, titleOf(source.kind)));
    };
    const auto isIdle = [&](auto rule) {
        return request.import.rules.*rule && !(source.rules.*rule) && !(written.*rule);
    };
    noteIfIdle("--scale", isIdle(&PhantomRules::scaleMm));
    noteIfIdle("--phantom-axes", isIdle(&PhantomRules::axes));
    noteIfIdle("--centers", isIdle(&PhantomRules::centers));
    noteIfIdle("--forbild-overlap", isIdle(&PhantomRules::overlap));
    noteIfIdle("--model", request.import.model && !source.model);
    std::ranges::copy(source.files, std::back_inserter(request.filesRead));
    if (request.geometry) {
        request.filesRead.emplace_back(*request.geometry);
        std::ranges::move(applyGeometry(source.scene.scanner, *request.geometry), std::back_inserter(notes));
    }
    for (const std::string& note : notes) request.note(note);
    source.scene = withOverrides(std::move(source.scene), request.overrides);
    return source;
}

Scene sceneOf(const Request& request) {
    return openScene(request).scene;
}

}  // namespace phantomscope::app
