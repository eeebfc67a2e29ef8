#include "app/compare/thumbnails.h"

namespace phantomscope::app::diagnosis {

void appendBinned(const View& view, const gpu::Detector& to, std::vector<float>& bins) {
    gpu::Workspace& workspace = view.workspace();
    const gpu::Size size = view.size();
    const auto bands = workspace.allocate<float>({size.columns, to.rows});
    const auto own = workspace.allocate<float>({to.columns, to.rows});
    const gpu::Strips strips = workspace.stripsOf(size.columns);
    workspace.run({strips.count, to.rows}, gpu::BinRows{view.data(), size, strips, bands.data()});
    workspace.run(own.size(), gpu::BinColumns{bands.data(), size.columns, own.data()});
    const std::vector<float> made = onHost(own);
    bins.insert(bins.end(), made.begin(), made.end());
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
