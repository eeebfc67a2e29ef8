#include "app/commands/scene_input.h"

#include "app/base/errors.h"
#include "app/commands/add_module.h"
#include "app/io/geometry_file.h"
#include "app/io/hdf5/array_name.h"
#include "app/io/scene/scene_file.h"
#include "app/io/scene/scene_overrides.h"
#include "app/io/spectrum_file.h"
#include "app/scene/scanner_presets.h"
#include "app/shapes/matter.h"
#include "app/shapes/scanner_fit.h"

namespace phantomscope::app {
namespace {

void refuseIdleFlags(const Request& request, const ImportedScene& source, const PhantomRules& written) {
    const auto refuseIf = [&](bool idle, Option option) {
        if (idle) throw InputError("{} has no effect on {}; leave it out", option, titleOf(source.kind));
    };
    const auto isIdle = [&](auto rule) {
        return request.import.rules.*rule && !(source.rules.*rule) && !(written.*rule);
    };
    refuseIf(isIdle(&PhantomRules::scaleMm), Option::Scale);
    refuseIf(isIdle(&PhantomRules::axes), Option::PhantomAxes);
    refuseIf(isIdle(&PhantomRules::centers), Option::Centers);
    refuseIf(isIdle(&PhantomRules::overlap), Option::ForbildOverlap);
    refuseIf(request.import.model && !source.model, Option::Model);
    if (request.angleUnit && !request.geometry && !request.geometryArray) {
        throw InputError("{} has no effect without a list of angles after {}; leave it out", Option::AngleUnit,
                         Option::Geometry);
    }
}

ImportedScene sourceOf(const Request& request) {
    if (request.sceneInMemory) return {*request.sceneInMemory};
    if (request.sceneText) return {sceneFromText(*request.sceneText)};
    return importScene(request.scene, request.import);
}

ImportedScene readUnfitted(const Request& request, const PhantomRules& written, bool ordersStack) {
    ImportedScene source = sourceOf(request);
    Notes& notes = source.notes;
    if (source.kind != FileKind::Scene) {
        notes.insert(notes.begin(),
                     fmt::format("read {:?} as {}: {}{}", request.scene, titleOf(source.kind),
                                 source.model ? fmt::format("model {}, ", *source.model) : "", describe(source.rules)));
    }
    refuseIdleFlags(request, source, written);
    std::ranges::copy(source.files, std::back_inserter(request.filesRead));
    if (request.scanner) applyScannerPreset(source.scene, scannerPresets()[*request.scanner]);
    const Scanner ofScene = source.scene.scanner;
    if (request.geometry) request.filesRead.push_back(ArrayName(*request.geometry).file);
    if (request.geometry || request.geometryArray) {
        const GeometryOptions options{request.angleUnit, beamSetBy(request.overrides), ordersStack};
        Scanner& scanner = source.scene.scanner;
        std::ranges::move(request.geometry ? applyGeometry(scanner, *request.geometry, options)
                                           : applyGeometry(scanner, *request.geometryArray, options),
                          std::back_inserter(notes));
    }
    if (request.spectrum) {
        request.filesRead.emplace_back(*request.spectrum);
        std::ranges::move(applySpectrumFile(source.scene.exposure, *request.spectrum), std::back_inserter(notes));
    }
    for (const std::string& note : notes) request.note(note);
    if (request.overrides.empty()) {
        beamOf(source.scene);  // The file's photons may lie outside the scene's window.
        return source;
    }
    const Scene before{.scanner = source.scene.scanner, .exposure = source.scene.exposure};
    source.scene = withOverrides(std::move(source.scene), request.overrides);
    refuseLossOfGeometry(ofScene, before, source.scene, request.overrides);
    refuseIdleOverrides(before, source.scene, request.overrides);
    if (request.spectrum && source.scene.exposure.spectrum.type != SpectrumType::Table)
        throw InputError("{} would undo the spectrum that {} gives; leave one out", Option::Set, Option::Spectrum);
    return source;
}

ImportedScene readScene(const Request& request, const PhantomRules& written, bool ordersStack) {
    ImportedScene source = readUnfitted(request, written, ordersStack);
    for (const std::size_t module : request.modules)
        addModuleTo(source.scene, static_cast<Module>(module), 0, request.note);
    if (request.fitsScanner) source.scene.scanner = fittedScanner(source.scene);
    return source;
}

Scene fitToScan(Scene scene) {
    refuseNegativeMatter(scene);
    return scene;
}

}  // namespace

ImportedScene openScene(const Request& request, const PhantomRules& written) {
    return readScene(request, written, false);
}

Scene sceneOf(const Request& request) {
    return fitToScan(openScene(request).scene);
}

Scene sceneBehindStack(const Request& request) {
    return fitToScan(readScene(request, {}, true).scene);
}

}  // namespace phantomscope::app
