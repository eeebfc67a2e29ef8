// Arrays on a card, which cross to and from other libraries as DLPack capsules.
#pragma once

#include <pybind11/pybind11.h>

#include <array>
#include <memory>

#include "app/io/images/view_source.h"
#include "gpu/images.h"

namespace phantomscope::app::python {

namespace py = pybind11;

/// Another library's float32 array, whose cells are in order. It is valid as long as its capsule.
struct BorrowedArray {
    const float* cells;
    std::array<int, 3> extents;
    int device;
};

/// Waits until the array is ready. Throws InputError.
BorrowedArray borrow(const py::capsule& capsule);

/// Its views stay on the card unless they are read.
std::shared_ptr<ViewSource> openOnCard(const BorrowedArray& array);

/// A result of ours, as the arguments of a DeviceArray: a function that makes a capsule, the shape, the type, the card.
py::tuple cardArrayOf(const std::shared_ptr<gpu::Images>& images, int device);

}  // namespace phantomscope::app::python
