// What each type of shape is called, and which symmetries it has. The compiler asks for a new type in each switch.
#pragma once

#include <array>
#include <string_view>

#include "app/scene/scene.h"

namespace phantomscope::app {

inline constexpr std::array shapeTypes{ShapeType::Ellipsoid, ShapeType::Box, ShapeType::Cylinder, ShapeType::Cone};

struct ShapeTraits {
    std::string_view key;    ///< The value of `type` in a scene file.
    std::string_view title;  ///< For menus and default names.
    /// Whether its own z axis plays another part than x and y, so that relabelling its axes would change it.
    bool hasSpecialAxis = false;
    /// Whether `top_scale` applies, so that its two ends differ.
    bool tapers = false;
};

constexpr ShapeTraits traitsOf(ShapeType type) {
    switch (type) {
        case ShapeType::Ellipsoid:
            return {"ellipsoid", "Ellipsoid"};
        case ShapeType::Box:
            return {"box", "Box"};
        case ShapeType::Cylinder:
            return {.key = "cylinder", .title = "Cylinder", .hasSpecialAxis = true};
        case ShapeType::Cone:
            break;
    }
    return {.key = "cone", .title = "Cone", .hasSpecialAxis = true, .tapers = true};
}

}  // namespace phantomscope::app
