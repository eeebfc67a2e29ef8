// How the commands speak: reports, notes and progress.
#pragma once

#include "app/cli/commands.h"
#include "app/cli/progress_bar.h"
#include "app/commands/command_inputs.h"

namespace phantomscope::app::cli {

/// The report under --json, and otherwise the text.
void print(const Options& options, const Report& report, std::string_view text);
void printNote(const Diagnostic& note);
/// Prints each note after clearing the bar, which would otherwise share its line.
NoteHandler notesBeside(ProgressBar& bar);
JobControl controlOf(const Options& options, ProgressBar& bar);

}  // namespace phantomscope::app::cli
