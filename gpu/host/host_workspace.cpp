// Runs steps on the CPU. The compiler makes the vectors, for each instruction set that Highway names.
#include <oneapi/tbb/parallel_for.h>

#include "gpu/host/simd_targets.h"
#include "gpu/views/workspace.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/host/host_workspace.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace phantomscope::gpu::host::HWY_NAMESPACE {

/// The step is a copy, which the stores cannot be taken to change.
template <class Step, class... Result>
HWY_INLINE void runRowsOf(const Step step, Size size, int firstRow, int endRow, Result&... tally) {
    for (int row = firstRow; row < endRow; ++row) {
        for (int column = 0; column < size.columns; ++column)
            step({column, row, row * size.columns + column, size.columns, size.rows}, tally...);
    }
}

template <class Step>
HWY_NOINLINE HWY_FLATTEN void runOne(const Step& step, Size size, int firstRow, int endRow, void* result) {
    if constexpr (Tallying<Step>) {
        typename Step::Result tally;
        runRowsOf(step, size, firstRow, endRow, tally);
        *static_cast<typename Step::Result*>(result) = tally;
    } else {
        runRowsOf(step, size, firstRow, endRow);
    }
}

void runRows(const AnyStep& step, Size size, int firstRow, int endRow, void* result) {
    std::visit([&](const auto& own) { runOne(own, size, firstRow, endRow, result); }, step);
}

}  // namespace phantomscope::gpu::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace phantomscope::gpu {
namespace host {
namespace {

HWY_EXPORT(runRows);

/// Callers mostly give each thread a whole view. A step that gets them one after another asks for threads itself.
template <class Step>
constexpr bool isWorthThreads = requires {
    Step::isWorthThreads;
};

class HostWorkspace final : public Workspace {
public:
    HostWorkspace() : Workspace(std::nullopt) {}

    void copy(void* to, const void* from, std::size_t bytes) override {
        if (bytes > 0) std::memcpy(to, from, bytes);
    }

private:
    void execute(Size size, const AnyStep& step, void* result) override {
        if (!std::visit([]<class Step>(const Step&) { return isWorthThreads<Step>; }, step))
            return HWY_DYNAMIC_DISPATCH(runRows)(step, size, 0, size.rows, result);
        tbb::parallel_for(tbb::blocked_range<int>(0, size.rows, 1 + 20'000 / size.columns),
                          [&](const tbb::blocked_range<int>& rows) {
                              HWY_DYNAMIC_DISPATCH(runRows)(step, size, rows.begin(), rows.end(), nullptr);
                          });
    }

    void clear(void* memory, std::size_t bytes) override { std::memset(memory, 0, bytes); }
    std::shared_ptr<void> claim(std::size_t bytes) override {
        return std::unique_ptr<std::byte[]>(new std::byte[bytes]);
    }
};

}  // namespace
}  // namespace host

std::shared_ptr<Workspace> makeHostWorkspace() {
    return std::make_shared<host::HostWorkspace>();
}

}  // namespace phantomscope::gpu
#endif
