#include "gpu/device/devices.h"

#include <fmt/format.h>

#include "gpu/device/kernels.h"
#include "gpu/errors.h"
#include "gpu/hardware.h"

namespace phantomscope::gpu {
namespace device {
namespace {

std::string versionText(int version) {
    return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

/// 0 without a driver.
int driverVersion() {
    int version = 0;
    check(cudaDriverGetVersion(&version), "ask for the driver's version");
    return version;
}

int countDevices() {
    const int driver = driverVersion();
    if (driver == 0) throw NoGpu("no NVIDIA driver is installed");
    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    discard(status);
    if (status == cudaErrorNoDevice) throw NoGpu("no NVIDIA card was found");
    if (status == cudaErrorInsufficientDriver) {
        throw GpuError(fmt::format("the NVIDIA driver runs CUDA {} at most, and this build needs {}; update the driver",
                                   versionText(driver), versionText(CUDART_VERSION)));
    }
    check(status, "list the GPUs");
    return count;
}

cudaDeviceProp propertiesOf(int device) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, device), "describe the GPU");
    return properties;
}

}  // namespace

std::string proveUsable(int device) {
    const int count = countDevices();
    if (device >= count) {
        throw GpuError(fmt::format("there is no GPU number {}; this machine has {}, numbered from 0", device, count));
    }
    const cudaDeviceProp card = propertiesOf(device);
    const Stream stream(device);
    DeviceArray<int> answer;
    const int question = 0x5CA1AB1E;
    const cudaError_t status = launchProbe(question, answer.reserve(1), stream);
    if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorUnsupportedPtxVersion) {
        throw GpuError(fmt::format(
            "this build has no code that the {0} (compute capability {1}.{2}) can run: it was built for CUDA "
            "architectures {3} (error {4}); {5}",
            card.name, card.major, card.minor, PHANTOMSCOPE_ARCHITECTURES, static_cast<int>(status),
            adviceForCard(10 * card.major + card.minor, CUDART_VERSION / 1000)));
    }
    check(status, "launch a test kernel");
    int received = 0;
    download(answer.get(), std::span(&received, 1), stream);
    if (received != ~question) throw GpuError(fmt::format("a test kernel gave a wrong result on the {}", card.name));
    return card.name;
}

}  // namespace device

CudaInventory cudaInventory() {
    using namespace device;
    CudaInventory inventory{versionText(CUDART_VERSION), PHANTOMSCOPE_ARCHITECTURES};
    try {
        if (const int driver = driverVersion(); driver != 0) inventory.driverVersion = versionText(driver);
        const int count = countDevices();
        for (int index = 0; index < count; ++index) {
            const cudaDeviceProp card = propertiesOf(index);
            inventory.devices.push_back(fmt::format("{}, compute capability {}.{}, {} GiB", card.name, card.major,
                                                    card.minor, (card.totalGlobalMem + (1U << 29U)) >> 30U));
        }
    } catch (const GpuError&) {
        // The list stays short. Making a projector reports the cause.
    }
    return inventory;
}

}  // namespace phantomscope::gpu
