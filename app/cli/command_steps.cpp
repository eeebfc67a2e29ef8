#include "app/cli/command_steps.h"

#include <fmt/format.h>

namespace phantomscope::app::cli {

void print(const Options& options, const Report& report, std::string_view text) {
    fmt::print("{}", options.json ? jsonOf(report) + "\n" : text);
}

void printNote(const Diagnostic& note) {
    fmt::print(stderr, "note: {}\n", note.text(asFlags));
}

NoteHandler notesBeside(ProgressBar& bar) {
    return [&bar](const Diagnostic& note) {
        bar.clear();
        printNote(note);
    };
}

JobControl controlOf(const Options& options, ProgressBar& bar) {
    return {[&bar](std::size_t done, std::size_t total) { bar.show(done, total); }, options.interrupted,
            [&bar](int done, int total, double residual) { bar.showIteration(done, total, residual); }};
}

}  // namespace phantomscope::app::cli
