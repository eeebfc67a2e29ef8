// The last pass over a stack, which undoes the mistakes in every view and judges what is left.
#pragma once

#include "app/compare/probes.h"
#include "app/compare/residual.h"
#include "app/compare/survey.h"

namespace phantomscope::app::diagnosis {

class Confirmation {
public:
    /// `found` is the survey's comparison. The probes show whether the cells are worth a pass of their own.
    Confirmation(MistakenScan& scan, const ViewSelection& views, ViewSource& source, const Comparison& found,
                 Mistakes mistakes, const Probes& probes, const ViewProgress& progress);

    /// Those that it was given, with any faults of the cells, and with any wobble fitted in every view.
    const Mistakes& mistakes() const { return mistakes_; }
    const Gaps& unwritten() const { return unwritten_; }
    Errors errors() const { return errors_; }
    const std::vector<Errors>& viewErrors() const { return viewErrors_; }
    Verdict verdict() const { return verdict_; }
    Place place() const { return place_; }
    /// Whether the verdict holds for all but a few cells or views.
    bool hasLocalFault() const { return hasLocalFault_; }

private:
    struct Stack {
        MistakenScan& scan;
        const ViewSelection& views;
        ViewSource& source;
        const Comparison& found;
    };

    void fitWobble(const Stack& stack);
    bool findCellFaults(const Stack& stack);
    void judge(const Stack& stack, const ViewProgress& progress);

    Mistakes mistakes_;
    Gaps unwritten_;
    Errors errors_;
    std::vector<Errors> viewErrors_;
    Verdict verdict_ = Verdict::Unexplained;
    Place place_ = Place::Everywhere;
    bool hasLocalFault_ = false;
};

}  // namespace phantomscope::app::diagnosis
