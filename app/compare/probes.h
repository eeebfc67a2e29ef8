// The few views that a fit works on.
#pragma once

#include "app/compare/mistaken_scan.h"
#include "app/io/images/view_source.h"
#include "app/scene/view_selection.h"

namespace phantomscope::app::diagnosis {

struct Probes {
    ViewSelection views;
    std::vector<View> cells;  ///< In their layout.
};

/// The probes as a stack of their own. They must outlive it.
class ProbeViews final : public WorkspaceViews {
public:
    ProbeViews(const Probes& probes, const MistakenScan& scan) : WorkspaceViews(shapeIn(scan)), probes_(probes) {}

    View lend(int view, std::vector<float>& /*buffer*/) override { return probes_.cells[view]; }
    bool readsInParallel() const override { return true; }

private:
    static StackShape shapeIn(const MistakenScan& scan) {
        StackShape shape = scan.stack();
        shape.card = scan.workspace().card();
        return shape;
    }

    const Probes& probes_;
};

/// Reads up to `wanted` of the stack's views at these places. The first few are already spread over the scan, at uneven
/// steps, so that no symmetry of the phantom or the scan makes them alike.
Probes spreadProbes(const MistakenScan& scan, std::vector<int> places, std::size_t wanted, const ViewSelection& views,
                    ViewSource& source);

}  // namespace phantomscope::app::diagnosis
