#include "app/io/import.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "app/base/foreign_format.h"
#include "app/base/text_file.h"
#include "app/base/text_parsing.h"
#include "app/io/geometry/geometry_formats.h"
#include "app/io/phantoms/phantom_formats.h"
#include "app/io/scene/presets.h"
#include "app/io/scene/scene_file.h"

namespace phantomscope::app {
namespace {

/// The rules that are asked for, or else recorded in the file. The reader settles the rest.
PhantomRules rulesFor(std::string_view text, PhantomRules asked, const PhantomRules& defaults, Notes& notes) {
    const PhantomRules recorded = recordedIn(text);
    const PhantomRules ofFile = settled(recorded, defaults);
    if (recorded != PhantomRules{} && settled(asked, ofFile) != ofFile) {
        notes.push_back(fmt::format("the file's own comment ({}) is overruled", describe(ofFile)));
    }
    const auto fill = [&](auto rule) { asked.*rule = asked.*rule ? asked.*rule : recorded.*rule; };
    fill(&PhantomRules::scaleMm);
    fill(&PhantomRules::axes);
    fill(&PhantomRules::centers);
    fill(&PhantomRules::overlap);
    return asked;
}

int chosenModel(std::string_view text, const std::vector<LibraryModel>& listed, std::optional<int> asked) {
    if (!asked && listed.size() == 1) return listed.front().number;
    if (asked && std::ranges::count(listed, *asked, &LibraryModel::number) > 0) return *asked;

    const std::vector<LibraryModel> models = tryTomoPhantomModels(text);
    std::vector<int> usable;
    for (const LibraryModel& model : models) {
        if (model.refusal.empty()) usable.push_back(model.number);
    }
    if (usable.empty()) throw InputError("none of its models can be opened; {}", models.at(0).refusal);
    throw InputError("this TomoPhantom library has {}; choose one of {} with {}",
                     asked ? fmt::format("no model {}", *asked) : fmt::format("{} models", models.size()),
                     fmt::join(usable, ", "), Option::Model);
}

/// A file's name need not be UTF-8, and a phantom's must be.
std::string nameFrom(const std::filesystem::path& path) {
    return isUtf8(path.stem().string()) ? path.stem().string() : Phantom{}.name;
}

ImportedScene importFile(const std::filesystem::path& path, const ImportOptions& options) {
    if (const auto foreign = foreignFormatOf(path)) {
        throw InputError(
            "this is {}, and not a scene, a FORBILD phantom, a TomoPhantom library or a table in plain text", *foreign);
    }
    const std::string bytes = readText(path);
    if (trimmed(withoutByteOrderMark(bytes)).empty()) throw InputError("the file is empty");
    ImportedScene result;
    result.kind = kindOfText(bytes);
    if (result.kind == FileKind::Scene) return {sceneFromText(bytes)};

    if (const std::string_view start = withoutByteOrderMark(bytes); isNikonScan(start) || isNikonAngles(start)) {
        throw InputError("this is not a scene or a phantom, but Nikon's geometry, which goes after {}",
                         Option::Geometry);
    }

    const std::string_view text = checkedText(bytes);
    Phantom& phantom = result.scene.phantom;
    if (result.kind == FileKind::Forbild) {
        result.rules = rulesFor(text, options.rules, forbildDefaults, result.notes);
        phantom = readForbild(text, path, result.rules, result.files, result.notes);
    } else if (result.kind == FileKind::TomoPhantom) {
        result.rules = settled(options.rules, tomoPhantomDefaults);
        result.models = listTomoPhantom(text);
        result.model = chosenModel(text, result.models, options.model);
        phantom = readTomoPhantom(text, *result.model, result.rules, result.notes);
    } else if (result.kind == FileKind::Xcist) {
        result.rules = settled(options.rules, xcistDefaults);
        phantom = readXcist(text, path, result.rules, result.files, result.notes);
    } else if (result.kind == FileKind::Unknown) {
        throw InputError(
            "this is not a scene, a FORBILD phantom, a TomoPhantom library or a table of 10 numbers a row");
    } else if (trimmed(text).starts_with('<')) {
        throw InputError("this is not a scene or a phantom, but XML; RTK's geometry goes after {}", Option::Geometry);
    } else {
        // Other rows of numbers may be a table with a fault, and its reader can say which.
        result.rules = rulesFor(text, options.rules, tableDefaults, result.notes);
        phantom = readTable(text, result.rules, result.notes);
        result.kind = FileKind::Table;
    }
    if (phantom.name.empty()) phantom.name = nameFrom(path);
    return result;
}

}  // namespace

ImportedScene importScene(std::string_view source, const ImportOptions& options) {
    return inFile(source, [&] {
        if (source.starts_with(presetPrefix))
            return ImportedScene{findPreset(source.substr(presetPrefix.size())).scene()};
        ImportedScene result = importFile(source, options);
        result.files.emplace(result.files.begin(), source);
        return result;
    });
}

Scene loadScene(std::string_view source) {
    return importScene(source).scene;
}

ImportedScene importTable(std::string_view text, const PhantomRules& rules) {
    text = checkedText(text);
    ImportedScene result;
    result.kind = FileKind::Table;
    result.rules = rulesFor(text, rules, tableDefaults, result.notes);
    result.scene.phantom = readTable(text, result.rules, result.notes);
    if (result.scene.phantom.name.empty()) result.scene.phantom.name = "Pasted table";
    return result;
}

std::vector<LibraryModel> modelsIn(std::string_view source) {
    return inFile(source, [&] { return tryTomoPhantomModels(checkedText(readText(source))); });
}

}  // namespace phantomscope::app
