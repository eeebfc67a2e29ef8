#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/scene/view_selection.h"

namespace phantomscope::app {

/// Which of the detector's sides a phantom should keep within. With an offset detector, a full turn makes up for the
/// side that is nearer to the axis.
enum class Sides : std::uint8_t { Both, Far };

/// What is allowed, but may not be meant: the source is inside a shape, the detector cuts one, or the phantom is
/// cut off sideways. There is at most one note of each kind. Of very many shapes and views, only some views are
/// examined.
std::vector<std::string> notesOn(const Scene& scene, std::span<const SelectedView> views);
/// The same without the note on the detector's sides.
std::vector<std::string> clearanceNotesOn(const Scene& scene, std::span<const SelectedView> views);

/// The first of these solids that reaches past the detector's side in one view.
std::optional<std::size_t> firstCutOffSideways(const gpu::Model& model, std::span<const std::size_t> solids,
                                               const gpu::Pose& pose, const gpu::Detector& detector, Sides sides);

/// One for each solid of `modelOf(phantom)`.
std::vector<std::string_view> namesOfSolids(const Phantom& phantom);

}  // namespace phantomscope::app
