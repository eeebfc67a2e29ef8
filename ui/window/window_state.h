#pragma once

#include "app/scan/backend.h"
#include "ui/check/check_state.h"
#include "ui/design/slices/slice_state.h"
#include "ui/document/document_files.h"
#include "ui/document/editor.h"
#include "ui/document/recovery.h"
#include "ui/learn/course.h"
#include "ui/learn/reconstruction_state.h"
#include "ui/measure/measure_state.h"
#include "ui/render/live_texture.h"
#include "ui/views/view_state.h"

namespace phantomscope::ui {

/// Everything that the window's widgets refer to. It is made before the window and outlives it, and each member refers
/// only to those above it, so C++ and Qt destroy everything in a safe order by themselves.
struct WindowState {
    explicit WindowState(app::ChosenProjector projector);

    app::Backend backend;  ///< For work beside the live picture.
    Editor editor;
    LiveProjection live;
    LiveTexture texture;
    ViewState view;
    SliceState slices;
    CheckState check;
    Course course;
    ReconstructionState reconstruction;
    MeasureState measure;
    DocumentFiles files;
    Recovery recovery;
};

}  // namespace phantomscope::ui
