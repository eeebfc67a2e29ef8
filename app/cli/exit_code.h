#pragma once

namespace phantomscope::app::cli {

enum ExitCode : int { Done = 0, CheckFailed = 1, BadInput = 2, MachineFailed = 3, Interrupted = 130 };

}  // namespace phantomscope::app::cli
