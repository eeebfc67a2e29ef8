// What a projector is given. Angles and files end in app/: here a shape is a frame and a view is four vectors.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/vec3.hpp>
#include <memory>
#include <vector>

// These mark a function that is compiled both for the CPU and for CUDA.
#ifdef __CUDACC__
#define PS_HOST_DEVICE __host__ __device__
#else
#define PS_HOST_DEVICE
#endif
#define PS_HOST_DEVICE_INLINE PS_HOST_DEVICE inline
// An array stays in a card's registers only if its loops are unrolled.
#ifdef __CUDA_ARCH__
#define PS_UNROLL_ON_CARD _Pragma("unroll")
#else
#define PS_UNROLL_ON_CARD
#endif

namespace phantomscope::gpu {

using Vec3 = glm::dvec3;
using Mat3 = glm::dmat3;

enum class SolidKind : std::uint8_t { Ellipsoid, Box, Cylinder, Cone };
enum class Overlap : std::uint8_t { Add, Replace };
enum class Beam : std::uint8_t { Cone, Parallel };

/// Keeps the points whose local coordinates l, in millimetres, have dot(normal, l) <= offsetMm.
struct Plane {
    Vec3 normal;
    double offsetMm;

    bool operator==(const Plane&) const = default;
};

/// In view k, with s = sin(k * radiansPerView + phaseRad), a solid's centre moves by s * shiftMm, and its half axes are
/// multiplied by 1 + s * swell.
struct Motion {
    Vec3 shiftMm, swell;
    double radiansPerView, phaseRad;

    double swingIn(double view) const { return std::sin(view * radiansPerView + phaseRad); }
    bool operator==(const Motion&) const = default;
};

inline constexpr int maxMaterials = 32;

struct Spectrum;

/// A convex body of one material. With a spectrum, its density is that of the water which would attenuate as much at
/// the reference energy.
struct Solid {
    Vec3 centerMm;
    Mat3 axes;  ///< The columns are the solid's own unit axes, in the world.
    Vec3 halfAxesMm;
    double density;
    double topScale = 0;  ///< A cone's radius at its top, as a share of that at its base.
    int firstPlane = 0;   ///< Its clip planes, in the model's list.
    int endPlane = 0;
    SolidKind kind = SolidKind::Ellipsoid;
    std::uint8_t material = 0;  ///< Its place in the model's spectrum, if there is one.
    int motion = -1;            ///< Its place in the model's list, if it moves.

    bool operator==(const Solid&) const = default;
};

/// A model in host or device memory.
struct ModelView {
    const Solid* solids;
    int solidCount;
    const Plane* planes;
    Overlap overlap;
};

struct Model {
    std::vector<Solid> solids;
    std::vector<Plane> planes;
    Overlap overlap = Overlap::Add;
    std::shared_ptr<const Spectrum> spectrum;  ///< Without one, a cell is the mean of its sub-rays' line integrals.
    std::vector<Motion> motions;               ///< A projector ignores them. See `inView`.

    ModelView view() const { return {solids.data(), static_cast<int>(solids.size()), planes.data(), overlap}; }
    bool operator==(const Model&) const = default;
};

/// The model as it stands in that view, with no motions left.
inline Model inView(Model model, double view) {
    for (Solid& solid : model.solids) {
        if (solid.motion < 0) continue;
        const Motion& motion = model.motions[solid.motion];
        const double swing = motion.swingIn(view);
        solid.centerMm += swing * motion.shiftMm;
        solid.halfAxesMm *= 1.0 + swing * motion.swell;
        solid.motion = -1;
    }
    model.motions.clear();
    return model;
}

/// One view. `right` and `up` are perpendicular unit vectors in the detector's plane.
struct Pose {
    Vec3 sourceMm;  ///< Only a cone beam uses it.
    Vec3 detectorCenterMm;
    Vec3 right;
    Vec3 up;
    Vec3 direction{};  ///< The direction of a parallel beam's rays.

    bool operator==(const Pose&) const = default;
};

inline constexpr int maxSubsamples = 32;

/// Column 0 is at the left and row 0 at the top.
struct Detector {
    int columns = 0;
    int rows = 0;
    double cellWidthMm = 0;
    double cellHeightMm = 0;
    int subsamples = 1;        ///< Sub-rays along each side of a cell.
    double curveRadiusMm = 0;  ///< 0 is flat.
    Beam beam = Beam::Cone;

    constexpr std::size_t cells() const { return static_cast<std::size_t>(columns) * rows; }
    constexpr double widthMm() const { return columns * cellWidthMm; }
    constexpr double heightMm() const { return rows * cellHeightMm; }
    bool operator==(const Detector&) const = default;
};

/// A rectangle of cells. The ends are not included.
struct CellBox {
    int firstColumn = 0;
    int endColumn = 0;
    int firstRow = 0;
    int endRow = 0;

    constexpr int columns() const { return endColumn - firstColumn; }
    constexpr int rows() const { return endRow - firstRow; }
    constexpr bool empty() const { return columns() <= 0 || rows() <= 0; }
    constexpr bool meets(const CellBox& other) const {
        return firstColumn < other.endColumn && endColumn > other.firstColumn && firstRow < other.endRow &&
               endRow > other.firstRow;
    }
    bool operator==(const CellBox&) const = default;
};

}  // namespace phantomscope::gpu
