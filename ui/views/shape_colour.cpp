#include "ui/views/shape_colour.h"

#include "app/base/spelling.h"
#include "app/scene/groups.h"

#include <map>

namespace phantomscope::ui {

QColor colourOfShape(const app::Shape& shape, bool onDark) {
    if (const auto colour = app::colourOf(shape)) return QColor(*colour);
    static const std::map<std::string, QRgb> usual{
        {"air", 0x8A909A},       {"lung", 0xE9A6B8},        {"adipose", 0xE8CF7A}, {"muscle", 0xCF6A5C},
        {"blood", 0xD8403A},     {"soft-tissue", 0xE39C88}, {"brain", 0xD9A9B4},   {"cortical-bone", 0xE6DCC3},
        {"aluminium", 0xB4C0CC}, {"titanium", 0x9FB4C8},    {"steel", 0x93A1B0},   {"pmp", 0x59C9A5},
        {"ldpe", 0x9CCB55},      {"pmma", 0x4FB6E0},        {"delrin", 0xB58AE6},  {"ptfe", 0xEE7FA8}};
    const std::string material = app::lowerCase(shape.material);
    QColor colour(shape.density < 0 ? 0x9C8CF5 : shape.density == 0 ? 0x8A909A : 0x9CC4EC);
    if (const auto found = usual.find(material); found != usual.end()) {
        colour = found->second;
    } else if (material != app::Shape().material) {
        std::uint32_t hue = 0;
        for (const unsigned char letter : material) hue = (hue * 131 + letter * 47) % 360;
        colour = QColor::fromHsv(static_cast<int>(hue), 130, 225);
    }
    return onDark ? colour
                  : QColor::fromHsv(colour.hsvHue(), std::min(colour.hsvSaturation() * 3 / 2, 255),
                                    colour.value() * 4 / 5);
}

}  // namespace phantomscope::ui
