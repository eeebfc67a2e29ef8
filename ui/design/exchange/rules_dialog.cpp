#include "ui/design/exchange/rules_dialog.h"

#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::ui {

void RulesDialog::addRuleRows() {
    scale_ = new NumberField({"", tr("mm a unit"), {1e-6, 1e7}, 0.5});
    addRow(tr("Scale"), scale_);
    connect(scale_, &NumberField::unreadable, this, &RulesDialog::showError);
    connect(scale_, &NumberField::edited, this, [this](double mm) {
        asked.scaleMm = mm;
        scale_->setValue(mm);
        refreshSoon();
    });
    axes_ = addChoice(tr("Axes"), {tr("Ours: turns about z"), tr("RTK's: turns about y")}, 0,
                      [this](int index) { asked.axes = static_cast<app::PhantomAxes>(index); });
    centers_ = addChoice(tr("Centres"), {tr("Turned, as in phantom3d"), tr("As written")}, 0,
                         [this](int index) { asked.centers = static_cast<app::Centers>(index); });
    overlap_ = addChoice(tr("Overlap"), {tr("The last shape wins"), tr("RTK's rule")}, 0,
                         [this](int index) { asked.overlap = static_cast<app::ForbildOverlap>(index); });
}

void RulesDialog::showRules(const app::PhantomRules& used) {
    setRowVisible(scale_, used.scaleMm.has_value());
    scale_->setValue(used.scaleMm.value_or(1));
    const auto show = [this](QComboBox* box, auto rule) {
        setRowVisible(box, rule.has_value());
        if (rule) box->setCurrentIndex(static_cast<int>(*rule));
    };
    show(axes_, used.axes);
    show(centers_, used.centers);
    show(overlap_, used.overlap);
}

void RulesDialog::askForRulesNamedIn(const app::Diagnostic& refusal) {
    const auto ask = [&](QComboBox* box, bool isChosen, app::Option option) {
        if (isChosen || !refusal.names(option)) return;
        box->setPlaceholderText(tr("Choose…"));
        box->setCurrentIndex(-1);
    };
    ask(centers_, asked.centers.has_value(), app::Option::Centers);
    ask(overlap_, asked.overlap.has_value(), app::Option::ForbildOverlap);
}

QString RulesDialog::textOf(const app::Notes& notes) {
    QStringList lines;
    for (const std::string& note : notes) lines << sentenceOf(note);
    return lines.join('\n');
}

}  // namespace phantomscope::ui
