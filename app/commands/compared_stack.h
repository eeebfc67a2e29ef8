// Someone's stack as `compare` and `calibrate` read it: as line integrals, in the order that they gave or in another.
#pragma once

#include "app/commands/stack_values.h"

namespace phantomscope::app {

/// Opens the stack as `openStackFor` does, and turns any intensities into line integrals. Throws InputError.
std::shared_ptr<ViewSource> openLineIntegrals(Scene& scene, const ViewSelection& views, const GivenStack& stack,
                                              const GivenValues& values, const Request& request);

/// The same stack, to be read in that order.
GivenStack inOrder(GivenStack stack, ArrayOrder order);

/// The orders other than the given one in which the stack has the scene's views, rows and columns. Those in which a
/// view looks most like a picture come first. With `than`, which is the stack in the given order, those that look
/// clearly less like one are left out, and so is that which only transposes each view.
std::vector<ArrayOrder> otherOrders(const Scene& scene, const ViewSelection& views, const GivenStack& stack,
                                    ViewSource* than = nullptr);

}  // namespace phantomscope::app
