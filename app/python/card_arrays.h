// Arrays on a card, which cross to and from other libraries as DLPack capsules.
#pragma once

#include <pybind11/pybind11.h>

#include <memory>

#include "app/io/images/array_reader.h"
#include "gpu/images.h"

namespace phantomscope::app::python {

namespace py = pybind11;

/// Waits until another library's array is ready. It is valid as long as its capsule. Throws InputError.
StridedArray borrow(const py::capsule& capsule);

/// A result of ours, as the arguments of a DeviceArray: a function that makes a capsule, the shape, the type, the card.
py::tuple cardArrayOf(const std::shared_ptr<gpu::Images>& images, int device);

}  // namespace phantomscope::app::python
