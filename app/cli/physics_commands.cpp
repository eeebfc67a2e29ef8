#include <fmt/ranges.h>

#include "app/cli/command_steps.h"
#include "app/cli/flags.h"
#include "app/commands/physics.h"

namespace phantomscope::app::cli {
namespace {

/// Control characters in a user's name must not reach the terminal.
std::string shownName(const Report& text) {
    const std::string quoted = fmt::format("{:?}", text.get<std::string>());
    return quoted.substr(1, quoted.size() - 2);
}

ExitCode showMaterials(const Options& options, const MaterialsQuery& query) {
    const Report report = describeMaterials(options, query);
    std::size_t width = 8;
    for (const Report& material : report["materials"]) width = std::max(width, shownName(material["name"]).size());
    std::string text = fmt::format("At {:.4g} keV\n{:<{}}{:>10}{:>10}{:>11}{:>9}\n", report["energy_kev"].get<double>(),
                                   "Material", width, "g/cm³", "cm²/g", "μ per mm", "HU");
    for (const Report& material : report["materials"]) {
        const auto figure = [&](const char* key) {
            return material[key].is_null() ? "-" : fmt::format("{:.4g}", material[key].get<double>());
        };
        text += fmt::format("{:<{}}{:>10}{:>10}{:>11}{:>9}  {}\n", shownName(material["name"]), width,
                            figure("density"), figure("mass_attenuation_cm2_per_g"), figure("per_mm"),
                            material["hu"].is_null() ? "-" : fmt::format("{:.0f}", material["hu"].get<double>()),
                            material["description"].get<std::string>());
        if (query.names.empty()) continue;
        std::vector<std::string> parts;
        for (const auto& part : material["mass_fractions"].items())
            parts.push_back(fmt::format("{} {:.4g}%", part.key(), 100 * part.value().get<double>()));
        text += fmt::format("    By mass: {}\n", fmt::join(parts, ", "));
    }
    print(options, report, report["materials"].empty() ? "No material matches.\n" : text);
    return Done;
}

ExitCode showSpectrum(const Options& options) {
    const Report report = describeSpectrum(options);
    const auto number = [&](const char* key) { return report[key].get<double>(); };
    std::string text = fmt::format(
        "Mean energy          {:.2f} keV\nHalf-value layers    {:.3f} mm of aluminium, and then {:.3f} mm\n"
        "Mean of the signal   {:.2f} keV\nReference energy     {:.2f} keV, at which water has {:.5g} per mm\n",
        number("mean_kev"), number("hvl1_mm_al"), number("hvl2_mm_al"), number("detected_mean_kev"),
        number("reference_kev"), number("water_per_mm"));
    if (!options.output.empty())
        text += fmt::format("Wrote {} energies to {:?}\n", report["table"].size(), options.output);
    print(options, report, text);
    return Done;
}

}  // namespace

void addMaterials(CLI::App& program, Options& options, Action& chosen) {
    const auto query = std::make_shared<MaterialsQuery>();
    CLI::App& command =
        addCommand(program, options, chosen, "materials", "List materials, with their μ and HU at an energy",
                   [query](const Options& given) { return showMaterials(given, *query); });
    command.add_option("NAME", query->names, "Materials, elements or formulas to describe (default: the short names)");
    addNumber(command, "--energy", query->energyKev, "In keV (default: the scene's reference energy, or 70)")
        ->type_name("KEV");
    command
        .add_option_function<std::string>(
            "--search", [query](const std::string& words) { query->search = words; }, "Only those with these words")
        ->type_name("WORDS");
    command.add_flag("--all", query->all, "The NIST compounds and the elements too");
    command.add_option("--scene", options.scene, "A scene, for its own materials and its beam")->type_name("SCENE");
}

void addSpectrum(CLI::App& program, Options& options, Action& chosen) {
    CLI::App& command = addCommand(program, options, chosen, "spectrum",
                                   "Describe the scene's beam, and write its table", showSpectrum);
    addSourceFlags(command, options);
    command.add_option("-o,--output", options.output, "A .csv file for each energy's photons and weight");
    command.add_flag("--force", options.force, "Replace an existing file");
}

}  // namespace phantomscope::app::cli
