// Memory for views, and the hardware that runs steps on them. Only what a step sums up or lists has to leave it.
#pragma once

#include "gpu/images.h"
#include "gpu/views/fault_steps.h"
#include "gpu/views/hole_steps.h"
#include "gpu/views/intensity_steps.h"
#include "gpu/views/residual_steps.h"
#include "gpu/views/survey_steps.h"
#include "gpu/views/transform_steps.h"
#include "gpu/views/view.h"

#include <map>
#include <mutex>
#include <variant>

namespace phantomscope::gpu {

/// Both kinds of hardware compile each of these.
using AnyStep = std::variant<Gather, Convert<double, float>, Convert<float, double>, SetCells, Subtract, Sift, Mask,
                             UndoValues, BinRows, BinColumns, SumErrors, FindError, ExamineCell, ListOutliers,
                             MatchNoise, SumCells, CountHighest, SumSquares, SampleSigns, SampleNeighbours, SumSteps,
                             SumColumns, SampleSideBends, FindSidePeak, SumMoments, AddFrame, SurveyLight,
                             FindLeastSignal, ToLineIntegrals, FillCells, FindPeakInGaps, SquareBends, SampleScatter,
                             SumResidual, SpreadAlongRows, SumNodes, SumBlocks, CountZeros, MarkRuns, SumHidden,
                             SeedHoles, JoinHoles, NumberHoles, SumHoles, JudgeHoles, LeaveOutHoles, AddToHistories,
                             AddSpikes, MarkBadCells, MarkStuckLines, ListBadCells, FitCellGains, SumPattern>;

/// The beam's law, with its curve in a workspace.
struct LoadedLaw {
    LawView view;
    Array<const WaterCurve> curve;
};

/// Several threads may use it at once, and each call has ended when it returns. On a card any may throw GpuError.
/// A step may read the arrays of any workspace on the same hardware.
class Workspace : public std::enable_shared_from_this<Workspace> {
public:
    virtual ~Workspace() = default;
    Workspace(const Workspace&) = delete;
    Workspace& operator=(const Workspace&) = delete;

    std::optional<int> card() const { return card_; }

    /// Calls the step for each cell of that size, and returns its tally if it has one.
    template <class Step>
    auto run(Size size, const Step& step) {
        if constexpr (Tallying<Step>) {
            typename Step::Result result;
            if (size.cells() > 0) execute(size, step, &result);
            return result;
        } else if (size.cells() > 0) {
            execute(size, step, nullptr);
        }
    }

    /// Runs a step that writes each cell of a new view to its `to`.
    template <class Step>
    View make(Size size, Step step) {
        const Array<float> view = allocate<float>(size);
        step.to = view.data();
        run(size, step);
        return view;
    }

    /// The CPU is quickest on whole rows, and a card on single columns.
    Strips stripsOf(int columns) const { return card_ ? Strips{columns, 1} : Strips{1, columns}; }

    template <class T>
    Array<T> allocate(Size size) {
        return {shared_from_this(), std::static_pointer_cast<T>(lease(size.cells() * sizeof(T))), size};
    }

    template <class T>
    Array<T> zeros(Size size) {
        Array<T> array = allocate<T>(size);
        clear(array.data(), size.cells() * sizeof(T));
        return array;
    }

    /// Of values in host memory, or on this hardware.
    template <class T>
    Array<T> copyOf(const T* values, Size size) {
        Array<T> array = allocate<T>(size);
        copy(array.data(), values, size.cells() * sizeof(T));
        return array;
    }

    template <class T>
    Array<T> copyOf(const std::vector<T>& values) {
        return copyOf(values.data(), {static_cast<int>(values.size())});
    }

    /// Of a view that lies anywhere.
    Array<float> copyOf(const View& view);
    /// That very view if it lies on this hardware, and otherwise a copy.
    View take(const View& view);
    /// Cells on this hardware, which must outlive the view.
    View borrow(const float* cells, Size size);
    /// The first view of images, which for a card must lie on it. It is valid until they change.
    View borrow(Images& images);
    LoadedLaw load(const BeamLaw& law);

    /// Either array may lie in host memory or on this hardware.
    virtual void copy(void* to, const void* from, std::size_t bytes) = 0;

protected:
    explicit Workspace(std::optional<int> card) : card_(card) {}

private:
    /// `result` is the step's own, or null.
    virtual void execute(Size size, const AnyStep& step, void* result) = 0;
    virtual void clear(void* memory, std::size_t bytes) = 0;
    virtual std::shared_ptr<void> claim(std::size_t bytes) = 0;
    std::shared_ptr<void> lease(std::size_t bytes);

    std::optional<int> card_;
    std::mutex spareInUse_;
    /// By its size. Memory is kept, since claiming it takes longer than filling it.
    std::map<std::size_t, std::vector<std::shared_ptr<void>>> spare_;
};

template <class T>
std::vector<std::remove_const_t<T>> onHost(const Array<T>& array) {
    std::vector<std::remove_const_t<T>> values(array.cells());
    array.workspace().copy(values.data(), array.data(), values.size() * sizeof(T));
    return values;
}

/// Receives what a step lists.
template <class Entry>
class List {
public:
    List(Workspace& workspace, int capacity)
        : entries_(workspace.allocate<Entry>({capacity})), count_(workspace.zeros<int>({1})) {}

    Listing<Entry> listing() const { return {entries_.data(), entries_.cells(), count_.data()}; }
    /// It may be more than the capacity.
    int found() const { return onHost(count_).front(); }
    std::vector<Entry> entries() const { return onHost(entries_.part({std::min(found(), entries_.cells())})); }

private:
    Array<Entry> entries_;
    Array<int> count_;
};

std::shared_ptr<Workspace> makeHostWorkspace();
std::shared_ptr<Workspace> makeCudaWorkspace(int card);

}  // namespace phantomscope::gpu
