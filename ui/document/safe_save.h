// Saving a scene over a file, after asking about whatever that would lose.
#pragma once

#include <QWidget>
#include <cstdint>

#include "app/scene/scene.h"

namespace phantomscope::ui {

enum class SaveOutcome : std::uint8_t { Saved, Cancelled, WantsAnotherName };

/// The file that a scene is to be saved in.
struct SaveTarget {
    QString path;
    bool isOwn = false;                 ///< It is the document's own file.
    const app::Scene* known = nullptr;  ///< What the window last saw in its own file, if it knows.
};

/// Asks before it replaces another file, a change that the window has not seen, or comments. An answer holds only for
/// the bytes that it was about, so a file that changes meanwhile is asked about again. Throws InputError or
/// MachineError.
SaveOutcome saveAfterAsking(const app::Scene& scene, const SaveTarget& target, QWidget* window);

}  // namespace phantomscope::ui
