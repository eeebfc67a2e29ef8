#include "app/io/hdf5/hdf5_library.h"

#include <hdf5.h>

#include <cstdlib>

#include "app/base/errors.h"

namespace phantomscope::app::hdf5 {
namespace {

std::recursive_mutex libraryMutex;

void silenceErrors() {
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

}  // namespace

LibraryLock::LibraryLock() : lock_(libraryMutex) {
    // After a damaged file, the library complains at exit of what it cannot close. This handler runs before its own.
    [[maybe_unused]] static const bool quietAtExit = H5open() >= 0 && std::atexit(silenceErrors) == 0;
    H5Eget_auto2(H5E_DEFAULT, &handler_, &handlerData_);
    silenceErrors();
}

LibraryLock::~LibraryLock() {
    H5Eset_auto2(H5E_DEFAULT, handler_, handlerData_);
}

Handle::~Handle() {
    if (isOpen()) H5Idec_ref(id_);
}

std::string lastFailure() {
    std::string cause = "no reason given";
    const auto takeInnermost = [](unsigned depth, const H5E_error2_t* error, void* text) -> herr_t {
        if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
        return 0;
    };
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, takeInnermost, &cause);
    return cause;
}

std::int64_t checked(std::int64_t returned) {
    if (returned >= 0) return returned;
    throw InputError("the file is damaged, and HDF5 says {:?}; copy or write it again", lastFailure());
}

}  // namespace phantomscope::app::hdf5
