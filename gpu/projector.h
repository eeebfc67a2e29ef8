// The one interface of the projectors. Single precision is the tuned path, and double the plain reference.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "gpu/errors.h"
#include "gpu/geometry.h"
#include "gpu/images.h"
#include "gpu/spectrum.h"

namespace phantomscope::gpu {

struct Slab;

/// One thread at a time may use a projector. Any call on a CUDA one may throw GpuError.
class Projector {
public:
    virtual ~Projector() = default;

    /// The hardware, for people: the card's name, or the instruction set and threads.
    virtual std::string description() const = 0;
    /// The number of its card, if it runs on one.
    virtual std::optional<int> card() const = 0;
    bool onDevice() const { return card().has_value(); }
    virtual Precision precision() const = 0;
    virtual std::unique_ptr<Images> allocate(const Detector& detector, int views) = 0;

    /// Makes `images`, which are null or from this projector, hold so many views. It keeps their memory if that fits.
    void fit(std::unique_ptr<Images>& images, const Detector& detector, int views);
    enum class Spare : std::uint8_t { SpotPoint, Variances };
    /// Images of the same size as these, which the projector keeps until another size is asked for.
    Images& spareFor(const Images& images, Spare use);

    /// Copies the model, for all later work.
    void setModel(const Model& model);
    /// Does the same, unless the projector already holds this very object. If it holds the one that this was `revised`
    /// from, it copies only the solids that changed.
    void useModel(const std::shared_ptr<const Model>& model);

    /// Fills images from this projector's `allocate` with line integrals, one view for each pose from `firstView` on,
    /// and returns when they are whole. With a spectrum, a cell's line integral is what its law makes of the mean
    /// intensity. Throws Cancelled when `stop` says so.
    void project(std::span<const Pose> poses, Images& images, const StopCheck& stop, std::size_t firstView = 0,
                 Moment moment = Moment::Signal);
    /// Fills such images with slices of the density instead: each cell is the mean of a voxel's samples.
    virtual void voxelize(const Slab& slab, Images& slices, const StopCheck& stop) = 0;

private:
    virtual void fillViews(std::span<const Pose> poses, Images& images, std::size_t firstView, Moment moment,
                           const StopCheck& stop) = 0;
    virtual void loadModel(const Model& model) = 0;
    /// The model differs from the last one only in this range of its solids.
    virtual void reviseModel(const Model& model, std::size_t /*firstSolid*/, std::size_t /*endSolid*/) {
        loadModel(model);
    }

    std::weak_ptr<const Model> sharedModel_;
    std::array<std::unique_ptr<Images>, 2> spares_;
};

/// Shares `model` as the successor of `before`, which may be null. Returns `before` itself if the two are equal.
std::shared_ptr<const Model> revised(const std::shared_ptr<const Model>& before, Model model);

/// `threads` of 0 uses every core.
std::unique_ptr<Projector> makeCpuProjector(Precision precision, int threads = 0);

/// Proves with a real launch that the card runs this build, and throws GpuError or NoGpu otherwise.
std::unique_ptr<Projector> makeCudaProjector(Precision precision, int device = 0);

}  // namespace phantomscope::gpu
