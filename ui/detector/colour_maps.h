#pragma once

#include <QImage>
#include <QString>
#include <vector>

namespace phantomscope::ui {

struct ColourMap {
    QString name;
    QImage colours;  ///< 256 by 1, from the window's lower end to its upper.
};

/// The first is plain grey.
const std::vector<ColourMap>& colourMaps();

}  // namespace phantomscope::ui
