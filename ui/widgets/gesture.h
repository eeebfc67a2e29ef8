#pragma once

#include <QtGlobal>

namespace phantomscope::ui {

/// Edits that share a gesture, such as the steps of one drag, make one undo step. 0 merges with nothing.
using Gesture = quint64;

inline Gesture newGesture() {
    static Gesture last = 0;
    return ++last;
}

}  // namespace phantomscope::ui
