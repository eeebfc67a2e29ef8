#pragma once

#include <optional>

#include "app/base/grey_window.h"
#include "app/scan/image_stream.h"
#include "ui/render/live_texture.h"
#include "ui/views/detector_frame.h"
#include "ui/widgets/colour_maps.h"

namespace phantomscope::ui {

/// The user's choices on how the picture looks.
struct Look {
    app::Quantity quantity = app::Quantity::LineIntegral;
    int colourMap = 0;
    std::optional<app::GreyWindow> manualWindow;
    bool outline = true;
    bool profile = true;
    bool profileAlongRow = true;

    bool operator==(const Look&) const = default;
};

/// How the live picture is being looked at.
class ViewState : public DetectorFrame {
    Q_OBJECT

public:
    ViewState(Editor& editor, LiveProjection& live, LiveTexture& texture);

    const Editor& editor() const { return editor_; }
    LiveProjection& live() const { return live_; }
    LiveTexture& texture() const { return texture_; }
    gpu::Detector detector() const override { return app::detectorOf(editor_.scene().scanner); }

    const Look& look() const { return look_; }
    void setLook(const Look& look);
    template <class T, class Value>
    void set(T Look::*member, const Value& value) {
        Look changed = look_;
        changed.*member = value;
        setLook(changed);
    }
    gpu::BeamLaw law() const;
    /// A line integral as the chosen quantity.
    double shown(double lineIntegral) const;
    /// A line integral stands for half a photon where none arrived. A transmission below this is such a cell, and is 0.
    double darkness() const;
    app::GreyWindow greyWindow() const;
    ColourScale colourScale() const;
    QString lineIntegralUnit() const;

    /// While this is on, the cursor returns to the chosen cell when the pointer leaves.
    void setKeepsChosenCell(bool on);
    /// The cell last clicked or stepped to, if that is kept, and otherwise the cursor.
    QPoint chosenCell() const;
    void chooseCell(const QPoint& cell);

Q_SIGNALS:
    void lookChanged();
    void cellChosen();

private:
    Editor& editor_;
    LiveProjection& live_;
    LiveTexture& texture_;
    Look look_;
    std::optional<QPoint> chosen_;
};

}  // namespace phantomscope::ui
