#include "app/cli/flags.h"
#include "app/scene/scanner_presets.h"
#include "app/shapes/modules.h"

namespace phantomscope::app::cli {

void addMachineFlags(CLI::App& command, Options& options) {
    addBackendFlag(command, options.backend.backend);
    command.add_option("--threads", options.backend.threads, "CPU threads (default: all)")
        ->transform(wholeNumber())
        ->check(CLI::Range(1, 65536));
    command.add_option("--device", options.backend.device, "Which GPU, from 0")
        ->transform(wholeNumber())
        ->check(CLI::Range(0, 65536));
}

void addSourceFlags(CLI::App& command, Options& options) {
    command
        .add_option("SCENE", options.scene, "A scene, a FORBILD, TomoPhantom, XCIST or phantom3d file, or preset:NAME")
        ->required();
    PhantomRules& rules = options.import.rules;
    addNumber(command, "--scale", rules.scaleMm, "One unit of a phantom file (default: FORBILD 10, XCIST 1, others 80)")
        ->type_name("MM");
    addOptionalChoice(command, "--phantom-axes", rules.axes, axesNames, "The axes of a phantom file (default: native)");
    addOptionalChoice(command, "--centers", rules.centers, centersNames,
                      "A table's centres (default: turned, as in phantom3d)");
    addOptionalChoice(command, "--forbild-overlap", rules.overlap, overlapNames,
                      "A FORBILD file's overlap rule (default: last)");
    const auto storeModel = [&options](int model) { options.import.model = model; };
    command.add_option_function<int>("--model", storeModel, "Which model of a TomoPhantom library")
        ->transform(wholeNumber())
        ->type_name("N");
    addOptionalChoice(command, "--scanner", options.scanner, scannerPresetNames(),
                      "A typical scanner and tube, in place of the scene's");
    const std::vector<std::string> modules(moduleNames.begin(), moduleNames.end());
    const auto storeModules = [&options, modules](const std::vector<std::string>& names) {
        for (const std::string& name : names)
            options.modules.push_back(std::ranges::find(modules, lowerCase(name)) - modules.begin());
    };
    command
        .add_option_function<std::vector<std::string>>("--add", storeModules, "Add a module to the phantom; repeatable")
        ->check(CLI::IsMember(modules, CLI::ignore_case))
        ->delimiter(',')
        ->allow_extra_args(false);
    command.add_flag("--fit-scanner", options.fitsScanner,
                     "Resize the scanner to see the whole phantom, after all other changes");
    const auto storeGeometry = [&options](const std::string& path) { options.geometry = path; };
    command
        .add_option_function<std::string>("--geometry", storeGeometry,
                                          "RTK XML, ASTRA vectors, a Nikon or NeXus file, or a list of angles")
        ->type_name("FILE");
    addOptionalChoice(command, "--angle-unit", options.angleUnit, angleUnitNames,
                      "The unit of a list of angles that does not state it");
    const auto storeSpectrum = [&options](const std::string& path) { options.spectrum = path; };
    command
        .add_option_function<std::string>("--spectrum", storeSpectrum,
                                          "Photons by energy, from SpekPy, SpekCalc, XCIST or gVirtualXray")
        ->type_name("FILE");
    command.add_option("--set", options.overrides, "Override one field with a JSON value or a bare word; repeatable")
        ->type_name("PATH=VALUE")
        ->allow_extra_args(false);
}

void addSceneFlags(CLI::App& command, Options& options) {
    addSourceFlags(command, options);
    addChoice(command, "--precision", options.backend.precision, {precisionNames.begin(), precisionNames.end()},
              "double is the plain reference loop");
    addMachineFlags(command, options);
}

void addScanFlags(CLI::App& command, Options& options) {
    addSceneFlags(command, options);
    CLI::Option* views = command
                             .add_option("--views", options.views,
                                         "One view, a range as in Python, or several with commas (default: all)")
                             ->type_name("A:B[:STEP]");
    addNumber(command, "--angle", options.angleDeg, "The one fractional view at this angle")
        ->type_name("DEG")
        ->excludes(views);
    addChoice(command, "--quantity", options.quantity, {quantityNames.begin(), quantityNames.end()},
              "What a cell holds");
}

void addOutputFlags(CLI::App& command, Options& options, const std::string& help) {
    command.add_option("-o,--output", options.output, help)->required();
    command.add_flag("--force", options.force, "Replace existing files");
}

void addVolumeFlags(CLI::App& command, Options& options) {
    VolumeOptions& grid = options.grid;
    const auto storeSize = [&grid](const std::vector<int>& sides) {
        if (sides.size() != 1 && sides.size() != 3) throw CLI::ValidationError("--size", "write N, or NX,NY,NZ");
        grid.size = {sides.front(), sides[sides.size() / 2], sides.back()};
    };
    command.add_option_function<std::vector<int>>("--size", storeSize, "Voxels a side (default: 256)")
        ->type_name("N|NX,NY,NZ")
        ->transform(wholeNumber())
        ->delimiter(',')
        ->allow_extra_args(false);
    addNumber(command, "--voxel", grid.voxelMm, "A voxel's side (default: the volume spans the field of view)")
        ->type_name("MM");
    addNumber(command, "--slice", grid.sliceMm, "The spacing along z, over which a voxel is then the mean")
        ->type_name("MM");
    const auto storeCenter = [&grid](const std::vector<double>& places) {
        if (places.size() != 3) throw CLI::ValidationError("--center", "write X,Y,Z");
        std::ranges::copy(places, grid.centerMm.begin());
    };
    command
        .add_option_function<std::vector<double>>("--center", storeCenter, "The volume's centre in mm (default: 0,0,0)")
        ->type_name("X,Y,Z")
        ->delimiter(',')
        ->check(finiteNumber())
        ->allow_extra_args(false);
    addChoice(command, "--unit", grid.unit, {unitNames.begin(), unitNames.end()}, "What a voxel holds");
    addOutputFlags(command, options, ".dcm, .mha, .mhd, .tif, .npy, .raw, .proj or .png; #### is the slice's number");
}

CLI::App& addCommand(CLI::App& program, Options& options, Action& chosen, const char* name, const char* help,
                     Action action) {
    CLI::App& command = *program.add_subcommand(name, help);
    command.add_flag("--json", options.json, "Report as one JSON object");
    return *command.callback([&chosen, action = std::move(action)] { chosen = action; });
}

}  // namespace phantomscope::app::cli
