// Compares someone's projections with ours, and names the mistakes that explain the difference.
// Every function here sets the projector's model, and throws gpu::Cancelled when it is stopped.
#pragma once

#include "app/base/diagnostic.h"
#include "app/compare/mistakes.h"
#include "app/io/images/array_order.h"
#include "app/io/images/view_source.h"
#include "app/scan/export.h"
#include "app/scene/view_selection.h"

namespace phantomscope::app {

struct CompareOptions {
    double tolerance = 1e-3;  ///< The largest error allowed, as a share of our peak.
    /// A stack then also passes if it differs only as a voxel projector's does, or only by noise.
    bool acceptsVoxels = false;
    bool acceptsNoise = false;
    ArrayOrder order = ArrayOrder::ViewRowColumn;  ///< The order in which the source reads their array.
    bool isOrderWrong = false;                     ///< It is not the one that the user gave, so it is a cause.
};

struct Cause {
    CauseId id;
    std::vector<double> value;  ///< None, one, or several as docs/check.md lists them.
    Diagnostic message;
    std::vector<double> uncertainty;  ///< One standard deviation of each value that was fitted.
};

/// What the mistakes amount to together. Any part may be empty.
struct Convention {
    std::string tool;    ///< Such as "ASTRA's cone".
    std::string advice;  ///< How to call that tool, so that its stack is ours.
    std::string numpy;   ///< An expression in their array `a` that is ours.
};

/// In our units, over the cells that are finite and, after undoing, written.
struct Errors {
    double max = 0;
    double rms = 0;
    std::size_t worstCell = 0;  ///< The cell of a single view that has `max`, counted row by row.
};

struct ViewErrors {
    Errors found;
    Errors left;  ///< The errors that remain once the mistakes are undone.
};

struct Comparison {
    bool passed = false;
    double peak = 0;    ///< The largest size of any of our cells.
    double bound = 0;   ///< The tolerance times the peak.
    double spread = 0;  ///< The rms of our cells.
    Errors found;
    Errors left;
    std::uint64_t excusedCells = 0;  ///< In a stack that passes, those outside the bound that rounding explains.
    std::vector<Cause> causes;       ///< In the order of CauseId. Empty when every cell is right.
    std::vector<ViewErrors> views;   ///< One for each view of the stack.
    std::vector<int> showingViews;   ///< The places of their views that show something.
    Mistakes mistakes;               ///< Those of the causes that can be undone.
    bool ownNoise = false;           ///< The stack has the very noise that the scene's seed gives, so ours has it too.
    ArrayOrder order = ArrayOrder::ViewRowColumn;  ///< The order that the mistakes are undone in.
    Convention convention;

    bool names(CauseId id) const;
    /// Whether there are causes, and they are only those of voxels and noise.
    bool differsByMethodAlone() const;
    /// The share of the rms error that undoing the mistakes removes.
    double shareRemoved() const;
};

/// A stack passes if every cell is finite, and within the bound of a value that rounding allows it (grazing.h).
/// `views` are the scene's views that the source holds. For a MetaImage, pass the scene through `withDetectorOf`
/// first. Throws InputError if the sizes do not fit. Progress counts each view twice: once as found, once undone.
Comparison compare(const Scene& scene, const ViewSelection& views, ViewSource& source, const CompareOptions& options,
                   gpu::Projector& projector, const JobControl& control);

/// Our view and theirs, of the same size. Cells of theirs that are left out are NaN.
struct ImagePair {
    Image ours;
    Image theirs;
};

enum class Showing : std::uint8_t { AsFound, Undone };

/// `index` is the place in `views`. Undoing turns their values and layout into ours, and projects ours with their
/// geometry. As found, a stack with exchanged sides is transposed to fit, and a default Comparison will do.
ImagePair pairOf(const Scene& scene, const ViewSelection& views, ViewSource& source, std::size_t index,
                 const Comparison& comparison, Showing showing, gpu::Projector& projector,
                 const gpu::StopCheck& stop = {});

/// Writes theirs minus ours, as found. The plan is one for `Projections(scene, views)` in single precision.
ExportResult writeDifference(const Scene& scene, const ViewSelection& views, ViewSource& source,
                             const Comparison& comparison, const ExportPlan& plan, gpu::Projector& projector,
                             const JobControl& control);

}  // namespace phantomscope::app
