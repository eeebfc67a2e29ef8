#include "ui/views/warning_line.h"

#include "ui/widgets/widget_factory.h"

#include <QHBoxLayout>

namespace phantomscope::ui {

WarningLine::WarningLine(const char* name, const Editor& editor, QAction* fitScanner, bool wraps)
    : editor_(editor), text_(makeLabel({}, "notice")), offer_(makePushButton(fitScanner)) {
    text_->setObjectName(name);
    text_->setWordWrap(wraps);
    QSizePolicy policy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    policy.setHeightForWidth(wraps);
    text_->setSizePolicy(policy);
    text_->setMinimumHeight(fontMetrics().height() + 4);
    offer_->setObjectName(QString(name) + " offer");
    offer_->setText(tr("Fit the Scanner"));
    offer_->setProperty("role", "offer");
    offer_->setFixedHeight(text_->minimumHeight());
    offer_->setFocusPolicy(Qt::TabFocus);
    offer_->hide();
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(10, 0, 10, 0);
    row->addWidget(text_, 1);
    row->addWidget(offer_);
}

void WarningLine::display(const QStringList& lines) {
    const QString whole = lines.join(' ');
    offer_->setVisible(whole.contains("cut off sideways") && !editor_.showsLesson());
    layout()->activate();
    text_->setText(text_->wordWrap() ? whole : fontMetrics().elidedText(whole, Qt::ElideRight, text_->width()));
    text_->setToolTip(lines.empty() ? "" : plainToolTip(lines.join('\n')));
}

}  // namespace phantomscope::ui
