// The rules for calling the HDF5 library. Only this folder includes its header.
#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <utility>

namespace phantomscope::app::hdf5 {

/// While it lives, this thread alone may call HDF5 and matio, and HDF5 prints no errors. Neither library is
/// thread-safe. A thread may hold several.
class LibraryLock {
public:
    LibraryLock();
    ~LibraryLock();
    LibraryLock(const LibraryLock&) = delete;
    LibraryLock& operator=(const LibraryLock&) = delete;

private:
    std::scoped_lock<std::recursive_mutex> lock_;
    /// The process may share the library with h5py, so its handler of errors is put back.
    int (*handler_)(std::int64_t, void*) = nullptr;
    void* handlerData_ = nullptr;
};

/// Owns an identifier of any kind, or the negative number of a call that failed. It must not outlive the lock.
class Handle {
public:
    explicit Handle(std::int64_t id) : id_(id) {}
    Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, -1)) {}
    Handle& operator=(Handle&& other) noexcept {
        std::swap(id_, other.id_);
        return *this;
    }
    ~Handle();

    std::int64_t id() const { return id_; }
    bool isOpen() const { return id_ >= 0; }

private:
    std::int64_t id_;
};

/// The library's own words for why its last call failed.
std::string lastFailure();

/// Returns what a call of the library returned, or throws an InputError that calls the file damaged.
std::int64_t checked(std::int64_t returned);

}  // namespace phantomscope::app::hdf5
