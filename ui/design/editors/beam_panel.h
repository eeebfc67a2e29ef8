#pragma once

#include <QLabel>
#include <QVBoxLayout>

#include "ui/design/editors/field_form.h"
#include "ui/views/view_state.h"
#include "ui/widgets/plot.h"
#include "ui/widgets/watched_pane.h"

namespace phantomscope::ui {

/// The X-ray source and the detector's response and noise, below a plot of the spectrum along the probed ray.
class BeamPanel : public WatchedPane {
    Q_OBJECT

public:
    BeamPanel(Editor& editor, ViewState& state);

    /// Makes a file's spectrum the scene's, or says why it cannot.
    void openSpectrum(const QString& path);

Q_SIGNALS:
    void fileRead(const QString& path);

private:
    FieldForm* addForm(app::Section section, const std::vector<std::string_view>& keys = {});
    QWidget* makeFigures();
    void chooseSpectrum();
    void refresh();

    Editor& editor_;
    ViewState& state_;
    QVBoxLayout* column_;
    StoredPlot* plot_;
    QLabel* meanEnergy_;
    QLabel* halfValueLayer_;
    QLabel* referenceEnergy_;
    QWidget* figures_;
    QLabel* detectorHeading_;
    QLabel* withoutSpectrum_;
};

}  // namespace phantomscope::ui
