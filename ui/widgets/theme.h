// The light and dark looks, and icons that follow them.
#pragma once

#include <QColor>
#include <QIcon>
#include <cstdint>

namespace phantomscope::ui {

enum class Theme : std::uint8_t { System, Light, Dark };

void applyTheme(Theme theme);
/// Makes all text this many times its usual size.
void scaleText(double factor);

/// resources/icons/NAME.svg, whose currentColor is the palette's text colour.
QIcon themedIcon(const QString& name);

/// Marks the selected shape. It stands out on every colour map.
inline const QColor selectionColour(255, 176, 46);
inline const QColor sourceColour(0xE8C21A);
inline const QColor rayColour(0xFF5C8A);
inline const QColor clipColour(0xD46BE0);
/// The detector's own axes, u and v.
inline const QColor detectorColour(0x1FB5B0);

}  // namespace phantomscope::ui
