#include "app/python/card_arrays.h"

#include <dlpack/dlpack.h>

#include <limits>

#include "app/base/errors.h"
#include "gpu/hardware.h"

namespace phantomscope::app::python {
namespace {

/// A consumer renames the capsule, and then owns the tensor.
constexpr const char* unusedCapsule = "dltensor";

struct LentTensor {
    std::shared_ptr<gpu::Images> images;
    std::array<std::int64_t, 3> shape, strides;
    DLManagedTensor tensor;

    LentTensor(std::shared_ptr<gpu::Images> lent, int device)
        : images(std::move(lent)),
          shape{images->views(), images->detector().rows, images->detector().columns},
          strides{shape[1] * shape[2], shape[2], 1},
          tensor{{images->data(),
                  {kDLCUDA, device},
                  3,
                  {kDLFloat, static_cast<std::uint8_t>(8 * gpu::bytesPerCell(images->precision())), 1},
                  shape.data(),
                  strides.data(),
                  0},
                 this,
                 [](DLManagedTensor* self) { delete static_cast<LentTensor*>(self->manager_ctx); }} {}
};

void dropUnused(PyObject* capsule) {
    if (PyCapsule_IsValid(capsule, unusedCapsule) == 0) return;
    auto* tensor = static_cast<DLManagedTensor*>(PyCapsule_GetPointer(capsule, unusedCapsule));
    tensor->deleter(tensor);
}

py::capsule lend(const std::shared_ptr<gpu::Images>& images, int device) {
    auto* lent = new LentTensor(images, device);
    return py::capsule(&lent->tensor, unusedCapsule, dropUnused);
}

}  // namespace

StridedArray borrow(const py::capsule& capsule) {
    const DLTensor& tensor = capsule.get_pointer<DLManagedTensor>()->dl_tensor;
    if (tensor.dtype.code != kDLFloat || tensor.dtype.bits != 32 || tensor.dtype.lanes != 1)
        throw InputError("an array on the card must be float32");
    if (tensor.ndim != 2 && tensor.ndim != 3)
        throw InputError("an array on the card must have 2 or 3 axes, not {}", tensor.ndim);
    StridedArray array{.first = static_cast<const std::byte*>(tensor.data) + tensor.byte_offset,
                       .type = {'f', sizeof(float)},
                       .extents = {1, 1, 1},
                       .card = tensor.device.device_id};
    std::int64_t packed = 1;
    for (int axis = tensor.ndim - 1; axis >= 0; packed *= tensor.shape[axis--]) {
        if (tensor.shape[axis] < 1 || tensor.shape[axis] > std::numeric_limits<int>::max())
            throw InputError("an array on the card has an axis of length {}", tensor.shape[axis]);
        const std::int64_t stride = tensor.strides != nullptr && tensor.shape[axis] > 1 ? tensor.strides[axis] : packed;
        array.extents.at(axis + 3 - tensor.ndim) = tensor.shape[axis];
        array.strideBytes.at(axis + 3 - tensor.ndim) = stride * std::ptrdiff_t{sizeof(float)};
    }
    const py::gil_scoped_release waiting;
    gpu::finishDefaultStream(*array.card);
    return array;
}

py::tuple cardArrayOf(const std::shared_ptr<gpu::Images>& images, int device) {
    return py::make_tuple(py::cpp_function([images, device] { return lend(images, device); }),
                          py::make_tuple(images->views(), images->detector().rows, images->detector().columns),
                          images->precision() == gpu::Precision::Single ? "float32" : "float64", device);
}

}  // namespace phantomscope::app::python
