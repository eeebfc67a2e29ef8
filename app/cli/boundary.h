// What the two programs share at the command line: reading flags, and turning errors into exit codes.
#pragma once

#include <CLI/CLI.hpp>
#include <algorithm>
#include <functional>
#include <optional>

#include "app/base/errors.h"
#include "app/base/spelling.h"
#include "app/cli/exit_code.h"
#include "app/scan/backend.h"

namespace phantomscope::app::cli {

/// `names` are in the order of the enumeration, and the first is the default.
template <class Enum>
void addChoice(CLI::App& command, const std::string& flag, Enum& target, const std::vector<std::string>& names,
               const std::string& help) {
    const auto store = [&target, names](const std::string& name) {
        target = static_cast<Enum>(std::ranges::find(names, lowerCase(name)) - names.begin());
    };
    command.add_option_function<std::string>(flag, store, help)
        ->check(CLI::IsMember(names, CLI::ignore_case))
        ->default_str(names.front());
}

/// CLI11 alone reads "nan" as a number, nothing as 0, and in its newer versions "1,5" as 15.
CLI::Validator finiteNumber();
/// The same for integers, as a transform. CLI11 alone also reads "010" as 8.
CLI::Validator wholeNumber();
CLI::Option* addNumber(CLI::App& command, const std::string& flag, std::optional<double>& target,
                       const std::string& help);
void addBackendFlag(CLI::App& command, Backend& target);

/// False if the flags asked only for help or the version, which is then printed. Throws InputError.
bool parseFlags(CLI::App& program, int argc, char** argv);

/// Prints any error of `program`, and returns the exit code.
ExitCode runProgram(const std::function<ExitCode()>& program) noexcept;

}  // namespace phantomscope::app::cli
