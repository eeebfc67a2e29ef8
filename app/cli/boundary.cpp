#include "app/cli/boundary.h"

#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "app/base/platform.h"
#include "app/commands/request.h"

namespace phantomscope::app::cli {
namespace {

ExitCode report(ExitCode code, const char* message) {
    std::fprintf(stderr, "error: %s\n", message);
    return code;
}

}  // namespace

CLI::Validator finiteNumber() {
    return {[](const std::string& text) -> std::string {
                char* end = nullptr;
                const double number = std::strtod(text.c_str(), &end);
                if (!text.empty() && *end == 0 && std::isfinite(number)) return {};
                return fmt::format("{:?} is not a finite number", text);
            },
            ""};
}

CLI::Validator wholeNumber() {
    return {[](std::string& text) -> std::string {
                char* end = nullptr;
                const long long number = std::strtoll(text.c_str(), &end, text.starts_with("0x") ? 16 : 10);
                if (text.empty() || *end != 0) return fmt::format("{:?} is not a whole number", text);
                text = std::to_string(number);
                return {};
            },
            ""};
}

CLI::Option* addNumber(CLI::App& command, const std::string& flag, std::optional<double>& target,
                       const std::string& help) {
    const auto store = [&target](double number) { target = number; };
    return command.add_option_function<double>(flag, store, help)->check(finiteNumber());
}

void addBackendFlag(CLI::App& command, Backend& target) {
    addChoice(command, "--backend", target, {backendNames.begin(), backendNames.end()},
              "auto falls back to the CPU and says why; cuda fails instead");
}

bool parseFlags(CLI::App& program, int argc, char** argv) {
    program.set_version_flag("--version", "Phantomscope " PHANTOMSCOPE_VERSION);
    try {
        program.parse(argc, argv);
        return true;
    } catch (const CLI::Success& request) {
        program.exit(request);
        return false;
    } catch (const CLI::ExtrasError&) {
        throw InputError("this version does not accept {:?} here; --help lists what it does",
                         program.remaining(true).at(0));
    } catch (const CLI::ParseError& error) {
        throw InputError("{}; --help lists what this version accepts", error.what());
    }
}

ExitCode runProgram(const std::function<ExitCode()>& program) noexcept {
    surviveFileSizeLimit();
    try {
        const ExitCode code = program();
        return std::fflush(stdout) == 0 ? code : report(MachineFailed, "cannot write to standard output");
    } catch (const InputError& error) {
        return report(BadInput, error.what());
    } catch (const gpu::Cancelled&) {
        return report(Interrupted, "interrupted; no unfinished file was kept");
    } catch (const gpu::GpuError& error) {
        return report(MachineFailed, diagnosticOf(error).text(asFlags).c_str());
    } catch (const std::bad_alloc&) {
        return report(MachineFailed, "out of memory; use a smaller detector or fewer shapes");
    } catch (const std::exception& error) {
        return report(MachineFailed, error.what());
    }
}

}  // namespace phantomscope::app::cli
