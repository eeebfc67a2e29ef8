#pragma once

#include <QComboBox>
#include <QGridLayout>
#include <QLabel>
#include <QMenu>

#include "ui/check/check_plots.h"
#include "ui/check/compare_view.h"
#include "ui/widgets/grey_window_control.h"

namespace phantomscope::ui {

/// The Check workspace's centre: ours, theirs and their difference, with the probe and the profiles.
class ComparePane : public QWidget {
    Q_OBJECT

public:
    enum class Mode : std::uint8_t { SideBySide, Difference, Blink, Wipe };

    /// `offers` are the buttons shown while nothing is open, and `tools` stand in the title. Its own actions go in
    /// `menu`.
    ComparePane(CheckState& state, const ViewState& look, const QList<QAction*>& offers, const QList<QAction*>& tools,
                QMenu* menu);

    const CompareProfiles& profiles() const { return *profiles_; }
    /// Ours, theirs and the difference. Empty while there are no pictures.
    const std::vector<CompareView::Layer>& layers() const { return layers_; }

Q_SIGNALS:
    void probed(const QString& text);
    /// A typed number could not be used.
    void refused(const QString& message);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* /*event*/) override { blink_.stop(); }

private:
    Mode mode() const { return static_cast<Mode>(modes_->currentIndex()); }
    QLayout* makeHeader(const QList<QAction*>& tools);
    QLayout* makeControls(QMenu* menu);
    QWidget* makeEmpty(const QList<QAction*>& offers);
    void arrange();
    void paintLayers();
    void dealLayers();
    void showProbe();

    CheckState& state_;
    const ViewState& look_;
    std::array<CompareView*, 3> views_{};
    CompareProfiles* profiles_;
    QWidget* pictures_ = new QWidget;
    QGridLayout* grid_ = new QGridLayout;
    QWidget* empty_ = nullptr;
    QComboBox* modes_ = new QComboBox;
    QLabel* subtitle_;
    GreyWindowControl* window_;
    NumberField* range_;
    std::optional<app::GreyWindow> manualWindow_;
    std::optional<double> manualRange_;
    std::vector<CompareView::Layer> layers_;
    QTimer blink_;
    bool blinkShowsTheirs_ = false;
};

}  // namespace phantomscope::ui
