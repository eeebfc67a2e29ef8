#include "ui/window/angle_bar.h"

#include <QHBoxLayout>
#include <QToolButton>
#include <algorithm>
#include <cmath>

#include "app/base/errors.h"
#include "ui/widgets/choice_box.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::ui {
namespace {

constexpr int leastPositions = 720;
constexpr int usualSpeed = 2;  ///< Its place in the list, where each is twice the last.
constexpr double playDegreesPerSecond = 36;

}  // namespace

AngleBar::AngleBar(Editor& editor)
    : editor_(editor),
      slider_(new QSlider(Qt::Horizontal)),
      angle_(new NumberField({.unit = "°", .range = {-1e7, 1e7}, .step = 0.5})),
      place_(makeMutedLabel()),
      play_(makeAction(this, tr("&Play"), {Qt::Key_Space}, "play")),
      menu_(new QMenu(tr("S&can"), this)) {
    play_->setCheckable(true);
    play_->setIconVisibleInMenu(false);
    menu_->addAction(play_);
    auto* speed = new ChoiceBox(tr("Speed of Playing"), {"¼×", "½×", "1×", "2×", "4×"}, menu_, Qt::Key_Asterisk);
    connect(speed, &ChoiceBox::chosen, this, [this, speed](int index) {
        speed_ = std::exp2(index - usualSpeed);
        speed->display(index);
    });
    speed->display(usualSpeed);
    menu_->addSeparator();
    menu_->addAction(tr("&Next View"), Qt::Key_Period, this, [this] { stepViews(1); });
    menu_->addAction(tr("P&revious View"), Qt::Key_Comma, this, [this] { stepViews(-1); });
    menu_->addAction(tr("&First View"), Qt::CTRL | Qt::Key_Home, this, [this] { moveTo(0); });
    menu_->addAction(tr("Go to &Angle"), Qt::CTRL | Qt::Key_G, this, [this] { angle_->setFocus(Qt::TabFocusReason); });

    slider_->setObjectName("angle slider");
    angle_->setObjectName("angle");
    place_->setObjectName("scan position");
    for (QWidget* control : std::initializer_list<QWidget*>{slider_, angle_}) {
        control->setAccessibleName(tr("Scan angle"));
        control->setToolTip(plainToolTip(tr("The gantry's angle. At 0° the source is on +x, and at 90° on +y.")));
    }
    place_->setMinimumWidth(fontMetrics().horizontalAdvance("view 0000.00 of 0000, z = -000.0 mm"));

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(6, 4, 6, 4);
    row->setSpacing(10);
    row->addWidget(makeToolButton(play_));
    row->addWidget(speed);
    row->addWidget(makeLabel(tr("Angle"), "title"));
    row->addWidget(slider_, 1);
    row->addWidget(angle_);
    row->addWidget(place_);

    timer_.setInterval(16);
    connect(&timer_, &QTimer::timeout, this, &AngleBar::advance);
    connect(play_, &QAction::toggled, this, &AngleBar::setPlaying);
    connect(slider_, &QSlider::valueChanged, this,
            [this](int position) { moveTo(static_cast<double>(position) / positionsPerView()); });
    connect(slider_, &QSlider::sliderReleased, this, &AngleBar::refresh);
    connect(angle_, &NumberField::edited, this, [this](double angleDeg, Gesture gesture) {
        tryAngle(angleDeg, gesture == 0);
        if (editor_.gantry().hasStops() && gesture == 0) refresh();
    });
    connect(angle_, &NumberField::unreadable, this, &AngleBar::refused);
    connect(&editor.gantry(), &Gantry::moved, this, &AngleBar::refresh);
    connect(&editor, &Editor::sceneChanged, this, &AngleBar::refresh);
}

app::Trajectory AngleBar::track() const {
    const app::Trajectory& trajectory = editor_.scene().scanner.trajectory;
    if (trajectory.isList()) return {trajectory.viewCount()};
    return trajectory.arcDeg != 0 ? trajectory : app::Trajectory{trajectory.views, trajectory.startDeg};
}

int AngleBar::positionsPerView() const {
    if (isList()) return 1;
    return (leastPositions + track().views - 1) / track().views;
}

void AngleBar::moveTo(double view) {
    if (isList()) {
        editor_.gantry().setView(view);
    } else {
        tryAngle(app::positionOfView(track(), view).angleDeg, false);
    }
}

double AngleBar::currentView() const {
    return isList() ? editor_.gantry().position().view
                    : app::viewAtAngle(track(), editor_.gantry().position().angleDeg);
}

void AngleBar::tryAngle(double angleDeg, bool typed) {
    try {
        editor_.gantry().setAngle(angleDeg);
    } catch (const app::InputError& error) {
        // A drag just stops at the end of a helix.
        if (typed) Q_EMIT refused(sentenceOf(error));
    }
}

void AngleBar::stepViews(int count) {
    if (editor_.gantry().hasStops()) {
        editor_.gantry().stepStops(count);
        return;
    }
    const int views = track().views;
    const double view = currentView();
    const double from = std::clamp<double>(count > 0 ? std::floor(view) : std::ceil(view), 0, views);
    moveTo(std::fmod(from + count + views, views));
}

void AngleBar::setPlaying(bool playing) {
    play_->setIcon(themedIcon(playing ? "pause" : "play"));
    clock_.start();
    playing ? timer_.start() : timer_.stop();
}

void AngleBar::advance() {
    const double scanSeconds = std::clamp(std::abs(track().arcDeg) / playDegreesPerSecond, 3.0, 60.0);
    const int positions = slider_->maximum() + 1;
    positionsOwed_ += static_cast<double>(clock_.restart()) / 1000 / scanSeconds * speed_ * positions;
    double whole = 0;
    positionsOwed_ = std::modf(positionsOwed_, &whole);
    if (!slider_->isSliderDown()) slider_->setValue(static_cast<int>(std::fmod(slider_->value() + whole, positions)));
}

void AngleBar::refresh() {
    const app::Trajectory trajectory = track();
    const app::ScanPosition& position = editor_.gantry().position();
    const double view = currentView();
    const QSignalBlocker quiet(slider_);
    slider_->setRange(0, trajectory.views * positionsPerView() - 1);
    slider_->setPageStep(slider_->maximum() / 24 + 1);
    slider_->setValue(static_cast<int>(std::lround(std::min<double>(view * positionsPerView(), slider_->maximum()))));
    angle_->setValue(position.angleDeg);
    angle_->setEnabled(!isList());

    const bool inScan = view < trajectory.views && (isList() || editor_.scene().scanner.trajectory.arcDeg != 0);
    const QString which =
        inScan ? tr("view %1 of %2").arg(formatNumber(std::round(view * 100) / 100, 8)).arg(trajectory.views)
               : tr("outside the scan");
    place_->setText(tr("%1, z = %2 mm").arg(which, formatNumber(std::round(position.heightMm * 10) / 10, 9)));
}

}  // namespace phantomscope::ui
