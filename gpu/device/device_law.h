#pragma once

#include "gpu/beer_lambert.h"
#include "gpu/device/runtime.h"

namespace phantomscope::gpu::device {

/// Keeps the curve of the last law on the card. Every call must name the same stream.
class DeviceLaw {
public:
    LawView sent(const BeamLaw& law, const Stream& stream) {
        if (law.water == nullptr) return {law.attenuationPerMm, nullptr};
        if (law.owner != held_) {
            held_.reset();
            curve_.upload({law.water, 1}, stream);
            held_ = law.owner;
        }
        return {law.attenuationPerMm, curve_.get()};
    }

private:
    std::shared_ptr<const WaterCurve> held_;
    DeviceArray<WaterCurve> curve_;
};

}  // namespace phantomscope::gpu::device
