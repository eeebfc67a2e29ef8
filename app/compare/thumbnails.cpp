#include "app/compare/thumbnails.h"

namespace phantomscope::app::diagnosis {
namespace {

View binnedTo(gpu::Size size, const View& view) {
    if (size.cells() == view.cells()) return view;
    gpu::Workspace& workspace = view.workspace();
    const int columns = view.size().columns;
    const auto bands = workspace.allocate<float>({columns, size.rows});
    const gpu::Strips strips = workspace.stripsOf(columns);
    workspace.run({strips.count, size.rows}, gpu::BinRows{view.data(), view.size(), strips, bands.data()});
    return workspace.make(size, gpu::BinColumns{bands.data(), columns});
}

}  // namespace

void appendBinned(const View& view, const gpu::Detector& to, std::vector<float>& bins) {
    const std::vector<float> own = onHost(binnedTo({to.columns, to.rows}, view));
    bins.insert(bins.end(), own.begin(), own.end());
}

std::vector<float> bendsOf(std::span<const float> views, const gpu::Detector& grid, Along along) {
    const std::size_t stride = along == Along::Rows ? 1 : grid.columns;
    const std::size_t line = along == Along::Rows ? grid.columns : grid.cells();
    std::vector<float> bends(views.size());
    for (std::size_t first = 0; first < views.size(); first += line) {
        for (std::size_t cell = first + stride; cell + stride < first + line; ++cell)
            bends[cell] = views[cell - stride] - 2 * views[cell] + views[cell + stride];
    }
    return bends;
}

void blur(std::span<float> views, const gpu::Detector& grid) {
    for (const Along along : {Along::Rows, Along::Columns}) {
        const std::vector<float> bends = bendsOf(views, grid, along);
        for (std::size_t cell = 0; cell < views.size(); ++cell) views[cell] += bends[cell] / 4;
    }
}

}  // namespace phantomscope::app::diagnosis
