#pragma once

#include "app/scene/field_place.h"
#include "ui/window/window_state.h"

namespace phantomscope::ui {

/// What an animation changes from frame to frame.
struct SweepPlan {
    enum class Kind : std::uint8_t { Angle, Views, Iterations, Field };

    Kind kind = Kind::Angle;
    app::FieldPlace field;
    double from = 0, to = 0;  ///< Degrees, or for a list of views their numbers; passes; or the field's values.
    int frames = 2;

    /// An angle stops a step short of its end, so that a whole turn loops evenly.
    double valueAt(int frame) const;
};

/// The ends that a sweep has until the user changes them.
std::pair<double, double> usualEndsOf(const SweepPlan& plan, const WindowState& state);

/// Moves the window through a sweep, outside the undo history, and puts everything back when it is destroyed.
class Sweep {
public:
    Sweep(WindowState& state, const SweepPlan& plan);
    Sweep(const Sweep&) = delete;
    Sweep& operator=(const Sweep&) = delete;
    ~Sweep();

    /// Throws InputError.
    void goTo(int frame);

private:
    WindowState& state_;
    SweepPlan plan_;
    app::ScanPosition position_;
    SliceChoices choices_;
    gpu::Vec3 crosshairMm_;
    std::optional<app::FieldValue> value_;
};

}  // namespace phantomscope::ui
