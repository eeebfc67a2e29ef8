// Other people's projections, one view at a time.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/io/hdf5/stored_angles.h"
#include "app/scene/scene.h"
#include "gpu/views/view.h"

namespace phantomscope::app {

/// Row by row, with row 0 at the top.
struct Image {
    int columns = 0;
    int rows = 0;
    std::vector<float> cells;
};

/// Reverses the order of the rows, of the columns, or of both, in a picture that is `width` cells wide.
inline void flip(std::span<float> cells, std::ptrdiff_t width, bool rows, bool columns) {
    // Reversing all the cells flips both ways.
    if (rows) std::ranges::reverse(cells);
    if (rows == columns) return;
    for (auto row = cells.begin(); row != cells.end(); row += width) std::reverse(row, row + width);
}

/// What a MetaImage's header says of the detector.
struct StatedCells {
    Pair cellMm{};
    Pair centerMm{};  ///< The picture's centre, to the right of and above the detector's own origin.

    bool operator==(const StatedCells&) const = default;
};

enum class FrameKind : std::uint8_t { Projections, Flats, Darks };

/// What a file of NXtomo or Data Exchange holds besides its projections.
struct StoredScan {
    bool hasFlats = false;
    bool hasDarks = false;
    bool keysPages = false;  ///< NXtomo's image_key has said that the first axis counts the frames.
    std::optional<StoredAngles> angles;
};

struct StackShape {
    std::string name;  ///< What messages call the stack.
    int views = 0;
    int rows = 0;
    int columns = 0;
    bool headerless = false;           ///< Then the rows and columns are the scene's, and only assumed.
    bool float32 = true;               ///< The type that the cells are stored in.
    bool isSinogramOfColumns = false;  ///< It is one picture, in which each view is a column.
    std::optional<StatedCells> stated;
    std::vector<int> numbers;  ///< The numbers in the names of a series' files.
    /// What the description in one of our TIFFs says the cells hold, such as "line-integral", "transmission",
    /// "difference", "density" or "reconstruction".
    std::optional<std::string> content;
    StoredScan scan;
    std::optional<int> card;  ///< The one that it lies on.

    std::size_t cells() const { return static_cast<std::size_t>(columns) * rows; }
    gpu::Size viewSize() const { return {columns, rows}; }
};

/// Views may be read in any order, by one thread at a time. Reading throws InputError for a damaged file.
class ViewSource {
public:
    virtual ~ViewSource() = default;

    const StackShape& shape() const { return shape_; }
    /// `view` is the place in the stack, from 0. The cells come row by row, with row 0 at the top.
    virtual std::vector<float> read(int view) = 0;
    /// The same into `cells`, whose memory it may keep.
    virtual void readInto(int view, std::vector<float>& cells) { cells = read(view); }
    /// Whether several threads may call `readInto` or `lend` at once.
    virtual bool readsInParallel() const { return false; }
    /// A view where the stack lies, so that one on a card stays there. It may lie in `buffer`, or in the stack itself.
    virtual gpu::View lend(int view, std::vector<float>& buffer);
    /// On the hardware where the stack lies.
    gpu::Workspace& workspace() const { return *workspace_; }
    /// The same as `read` without rounding to float32.
    virtual std::vector<double> readExact(int view) {
        const std::vector<float> cells = read(view);
        return {cells.begin(), cells.end()};
    }
    /// The line of JSON with which one of our TIFFs describes that view. It is empty for any other stack.
    virtual std::string descriptionOf(int /*view*/) { return {}; }

protected:
    explicit ViewSource(StackShape shape) : shape_(std::move(shape)), workspace_(gpu::makeWorkspace(shape_.card)) {}

private:
    StackShape shape_;
    std::shared_ptr<gpu::Workspace> workspace_;
};

/// A stack whose views are made in its workspace, and copied out only for those who `read` them.
class WorkspaceViews : public ViewSource {
public:
    std::vector<float> read(int view) final;
    gpu::View lend(int view, std::vector<float>& buffer) override = 0;

protected:
    using ViewSource::ViewSource;
};

}  // namespace phantomscope::app
