#pragma once

#include "app/commands/command_inputs.h"
#include "app/commands/stack_values.h"
#include "app/compare/calibration.h"

namespace phantomscope::app {

struct CalibrationOptions {
    GivenStack stack;
    GivenValues values;
    bool perView = false;
};

/// `calibrate`. It writes the fitted scene if the request has an output. Throws InputError.
Calibration runCalibration(const Request& request, const CalibrationOptions& options, FallbackProjector& projector,
                           const JobControl& control);

/// Each fitted value on a line, for a font of fixed width.
std::string tableOf(const Calibration& calibration);

/// The options in its messages get this wording.
Report reportOn(const Calibration& calibration, const Request& request, const gpu::Projector& projector,
                const Wording& wording = asFlags);

}  // namespace phantomscope::app
