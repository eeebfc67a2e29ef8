#pragma once

#include <list>
#include <set>
#include "app/commands/command_inputs.h"
#include "app/commands/reconstruct.h"
#include "app/measure/mtf.h"
#include "app/measure/reading.h"

namespace phantomscope::app {

/// Takes the measurements of one scene. It keeps the reconstructions, so that a region that is moved is read at once.
/// One thread at a time may use it.
class Measurer {
public:
    /// `scene` need not have the measurements. Reconstructions are as `options` say, and may be incomplete.
    Measurer(std::shared_ptr<const Scene> scene, MethodOptions how, NoteHandler note = {});

    /// Where the pictures come from.
    struct Sources {
        FallbackProjector& projector;
        ScanPosition position;  ///< The detector's view, and the pose of any moving shapes on a true slice.
        Request request;        ///< For its views, its back end and its stop.
        GivenStack stack;       ///< To reconstruct, in place of the scene's own projections.
        GivenValues values;
    };

    /// Throws InputError or Cancelled. `afterSlice` is told after each new reconstruction, with the readings so far.
    std::vector<Reading> read(const Measurements& measurements, const Sources& sources,
                              const std::function<void(std::vector<Reading>)>& afterSlice = {});
    /// From that shape's edge, or else the best one's, and from any bars. Throws InputError if there is neither.
    std::vector<MtfCurve> mtf(std::optional<std::size_t> edge, const Sources& sources);

private:
    std::vector<float> reconstruct(const SliceGrid& grid, const Sources& sources);
    /// Its pixels are as wide as the cells at the axis, and it covers the phantom or else the measurement.
    const Picture& reconstructionFor(const Measurement& measurement, const Sources& sources);
    Picture detectorAt(const Sources& sources) const;

    std::shared_ptr<const Scene> scene_;
    std::shared_ptr<const gpu::Model> model_;
    MethodOptions how_;
    NoteHandler note_;
    std::size_t slicesMade_ = 0;
    std::set<std::string> noted_;
    std::list<std::pair<SliceGrid, Picture>> reconstructions_;
};

/// A column for each figure that some measurement has, under a row of headings. With `inHu`, densities are CT numbers.
std::vector<std::vector<std::string>> tableOf(const Measurements& measurements, std::span<const Reading> readings,
                                              bool inHu);

struct MeasureOptions {
    ReconstructionOptions reconstruction;
    bool inserts = false;
    bool mtf = false;
    std::optional<std::string> edge;  ///< A shape's name.
};

struct MeasureResult {
    Measurements measurements;
    std::vector<Reading> readings;
    std::vector<MtfCurve> mtf;
};

/// `measure`: the scene's own measurements, and those that the options add.
MeasureResult runMeasure(const Request& request, const MeasureOptions& options, FallbackProjector& projector);
Report reportOn(const MeasureResult& result, bool inHu);

}  // namespace phantomscope::app
