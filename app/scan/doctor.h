// Proves on this machine that each back end gives the reference's numbers.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "app/scan/backend.h"
#include "gpu/hardware.h"

namespace phantomscope::app {

enum class Verdict : std::uint8_t { Passed, Failed, Skipped };

std::string_view nameOf(Verdict verdict);
std::string_view nameOf(gpu::Precision precision);

struct BackendCheck {
    std::string_view backend;
    gpu::Precision precision = gpu::Precision::Single;
    Verdict verdict = Verdict::Skipped;
    std::string detail;   ///< The hardware, or what went wrong.
    double maxError = 0;  ///< The largest of any cell, as a share of its view's peak.
    double bound = 0;
    std::uint64_t notFinite = 0;  ///< Such as the cells that were never written.
};

struct DoctorReport {
    std::string build;
    gpu::CudaInventory cuda;
    std::string simdTarget;
    std::vector<BackendCheck> checks;

    bool passed() const;
    std::string text() const;
};

/// Fills the projector's images with NaN, projects small scenes that take every path, and compares each cell.
BackendCheck checkProjector(gpu::Projector& projector);

/// Checks both precisions of the back ends that `options` allows. Under Backend::Auto, a machine with no GPU skips
/// CUDA, and one whose GPU does not work fails.
DoctorReport runDoctor(const BackendOptions& options);

}  // namespace phantomscope::app
