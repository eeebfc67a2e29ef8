#pragma once

namespace phantomscope::test {

/// Runs a kernel that traps, after which every CUDA call of this process fails. Returns whether it did.
bool poisonCuda();

}  // namespace phantomscope::test
