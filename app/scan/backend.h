#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "app/base/diagnostic.h"
#include "gpu/projector.h"

namespace phantomscope::app {

enum class Backend : std::uint8_t { Auto, Cuda, Cpu };

struct BackendOptions {
    Backend backend = Backend::Auto;
    gpu::Precision precision = gpu::Precision::Single;
    int threads = 0;  ///< 0 is every core.
    int device = 0;
};

struct ChosenProjector {
    std::unique_ptr<gpu::Projector> projector;
    std::string whyNotCuda;  ///< Empty unless Backend::Auto fell back to the CPU.
};

/// Throws GpuError only for Backend::Cuda.
ChosenProjector chooseProjector(const BackendOptions& options);

/// The projector that the options ask for, which is made on first use. One thread at a time may use it.
class FallbackProjector {
public:
    /// `note` is told whenever the CPU takes the card's place. A test may supply the first projector.
    explicit FallbackProjector(const BackendOptions& options, NoteHandler note = {},
                               std::unique_ptr<gpu::Projector> first = nullptr)
        : options_(options), note_(std::move(note)), projector_(std::move(first)) {}

    gpu::Projector& current();

    /// Calls `work` with the projector. If the card fails or runs out of memory under Backend::Auto, the work is done
    /// again from its start on the CPU, and so is all later work.
    template <class Work>
    auto run(Work work) {
        gpu::Projector& first = current();
        try {
            return work(first);
        } catch (const gpu::GpuError& error) {
            if (options_.backend != Backend::Auto) throw;
            switchToCpu(error);
        }
        return work(*projector_);
    }

private:
    void switchToCpu(const gpu::GpuError& cause);

    BackendOptions options_;
    NoteHandler note_;
    std::unique_ptr<gpu::Projector> projector_;
};

/// The error for the user, when the card has failed and the options allow no other projector.
Diagnostic diagnosticOf(const gpu::GpuError& error);

}  // namespace phantomscope::app
