// The few views that a fit works on.
#pragma once

#include "app/io/images/view_source.h"
#include "app/scene/view_selection.h"

namespace phantomscope::app::diagnosis {

struct Probes {
    ViewSelection views;
    std::vector<std::vector<float>> cells;  ///< In their layout.
};

/// The probes as a stack of their own. They must outlive it.
class ProbeViews final : public ViewSource {
public:
    ProbeViews(const Probes& probes, StackShape shape) : ViewSource(std::move(shape)), probes_(probes) {}

    std::vector<float> read(int view) override { return probes_.cells[view]; }
    void readInto(int view, std::vector<float>& cells) override { cells = probes_.cells[view]; }
    bool readsInParallel() const override { return true; }

private:
    const Probes& probes_;
};

/// Reads up to `wanted` of the stack's views at these places. The first few are already spread over the scan, at uneven
/// steps, so that no symmetry of the phantom or the scan makes them alike.
Probes spreadProbes(std::vector<int> places, std::size_t wanted, const ViewSelection& views, ViewSource& source);

}  // namespace phantomscope::app::diagnosis
