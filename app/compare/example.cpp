#include "app/compare/example.h"

#include <cmath>

#include "app/compare/mistaken_scan.h"
#include "gpu/beer_lambert.h"

namespace phantomscope::app {
namespace {

StackShape shapeOf(const Detector& detector, const ViewSelection& views, const Mistakes& mistakes) {
    StackShape shape{"the example", static_cast<int>(views.size()), detector.rows, detector.columns};
    if (mistakes.has(CauseId::Transposed)) std::swap(shape.rows, shape.columns);
    return shape;
}

class ExampleStack final : public ViewSource {
public:
    ExampleStack(Scene scene, ViewSelection views, const Mistakes& mistakes, Backend backend, gpu::StopCheck stop)
        : ViewSource(shapeOf(scene.scanner.detector, views, mistakes)),
          scene_(std::move(scene)),
          views_(std::move(views)),
          mistakes_(mistakes),
          projector_(chooseProjector({backend}).projector),
          scan_(scene_, shape(), *projector_, std::move(stop)) {}

    std::vector<float> read(int view) override {
        std::vector<float> cells = onHost(diagnosis::asStored(mistakes_, scan_.image(mistakes_, views_.at(view))));
        const double gain = scan_.gainOf(mistakes_);
        for (float& cell : cells) {
            cell = static_cast<float>(mistakes_.has(CauseId::Transmission)
                                          ? mistakes_.brightness() * gpu::LawView{gain}.transmissionOf(cell)
                                          : gain * cell + mistakes_[Parameter::AddedValue]);
        }
        return cells;
    }

private:
    Scene scene_;
    ViewSelection views_;
    Mistakes mistakes_;
    std::unique_ptr<gpu::Projector> projector_;
    diagnosis::MistakenScan scan_;
};

}  // namespace

Mistakes exampleMistakes() {
    Mistakes mistakes = Mistakes().with(CauseId::FlipRows).with(CauseId::StartAngle);
    mistakes[Parameter::StartDeg] = 30;
    return mistakes;
}

std::unique_ptr<ViewSource> exampleStack(const Scene& scene, const ViewSelection& views, const Mistakes& mistakes,
                                         Backend backend, gpu::StopCheck stop) {
    return std::make_unique<ExampleStack>(scene, views, mistakes, backend, std::move(stop));
}

}  // namespace phantomscope::app
