#include "ui/window/status_bar.h"

#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {

StatusBar::StatusBar(ViewState& state)
    : state_(state), probe_(makeLabel()), path_(makeMutedLabel()), time_(makeMutedLabel()) {
    setSizeGripEnabled(false);
    probe_->setObjectName("probe");
    path_->setObjectName("display path");
    // Texts that change with every frame must not move the layout.
    probe_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    time_->setFixedWidth(fontMetrics().horizontalAdvance("000.00 ms") + 20);
    time_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    time_->setToolTip(tr("How long the last projection took"));
    addWidget(probe_, 1);
    addPermanentWidget(path_);
    addPermanentWidget(time_);

    connect(&state, &ViewState::cursorChanged, this, &StatusBar::showProbe);
    connect(&state, &ViewState::lookChanged, this, &StatusBar::showProbe);
    connect(&state.editor(), &Editor::sceneChanged, this, [this] {
        // Otherwise a frame is on its way, and reading the old one from the card would only delay it.
        if (state_.live().isSettled()) showProbe();
    });
    connect(&state.live(), &LiveProjection::frameChanged, this, [this] {
        const double milliseconds = state_.live().frame().milliseconds;
        time_->setText(tr("%1 ms").arg(milliseconds, 0, 'f', milliseconds < 1 ? 2 : milliseconds < 100 ? 1 : 0));
        showProbe();
    });
    connect(&state.texture(), &LiveTexture::changed, this, [this] {
        if (pathText() != shownPath_) showPath();
    });
}

void StatusBar::resizeEvent(QResizeEvent* event) {
    QStatusBar::resizeEvent(event);
    showPath();
}

void StatusBar::showOtherProbe(const std::optional<QString>& text) {
    otherProbe_ = text;
    showProbe();
}

void StatusBar::showProbe() {
    if (otherProbe_) {
        probe_->setText(*otherProbe_);
        return;
    }
    if (state_.live().isSettled() && !state_.live().isCurrent()) {
        probe_->clear();
        return;
    }
    const QPoint cell = state_.cursor();
    const QPointF mm = state_.millimetresOf(cell);
    const std::vector<double> value = state_.live().read({cell.x(), cell.x() + 1, cell.y(), cell.y() + 1});
    const bool transmission = state_.look().quantity == app::Quantity::Transmission;
    probe_->setText(tr("%1 %2     column %3, row %4     u %5 mm, v %6 mm")
                        .arg(transmission ? tr("Transmission") : tr("Line integral"),
                             value.empty() ? "…" : formatNumber(state_.shown(value.front())))
                        .arg(cell.x())
                        .arg(cell.y())
                        .arg(formatNumber(mm.x()), formatNumber(mm.y())));
}

QString StatusBar::pathText() const {
    const LiveTexture& texture = state_.texture();
    if (!texture.path()) return {};
    const QString text = QString("%1 · %2").arg(nameOf(*texture.path()), toQt(state_.live().frame().hardware));
    // Having no card is no fault, so only the tooltip says why it is not used.
    return texture.reason().isEmpty() || texture.reason().startsWith("no NVIDIA") ||
                   texture.reason().startsWith("this build has no CUDA")
               ? text
               : text + " · " + texture.reason();
}

void StatusBar::showPath() {
    QString text = shownPath_ = pathText();
    if (text.isEmpty()) return;
    path_->setText(fontMetrics().elidedText(text, Qt::ElideRight, width() / 2));
    if (!text.contains(state_.texture().reason()))
        text += tr("\nThe CPU does the work, since %1.").arg(state_.texture().reason());
    if (state_.texture().path() == DisplayPath::CudaCopy) {
        text +=
            tr("\nEach picture is copied through the host, which is a little slower. On a laptop with two GPUs, "
               "start with __NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia to avoid that.");
    }
    path_->setToolTip(plainToolTip(text));
}

}  // namespace phantomscope::ui
