#include "ui/design/exchange/convert_dialog.h"

#include "app/io/convert.h"
#include "ui/design/exchange/rules_dialog.h"
#include "ui/document/document_files.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::ui {
namespace {

constexpr std::size_t previewBytes = 20'000;

class ConvertDialog final : public RulesDialog {
public:
    ConvertDialog(const Document& document, QWidget* parent)
        : RulesDialog(tr("Export for Another Tool"), tr("&Save…"), parent), document_(document) {
        // A scene is what Save writes.
        const auto targets = app::convertTargets().subspan(1);
        QStringList names;
        for (const app::ConvertTarget& target : targets)
            names << sentenceOf(std::string(target.description)).chopped(1);
        target_ = &targets.front();
        addChoice(tr("Format"), names, 0, [this, targets](int index) {
            target_ = &targets[index];
            asked = {};
        });
        addRuleRows();
        showText({});
    }

    QString outcome;

protected:
    void refresh() override {
        showRules(app::settled(asked, target_->defaults));
        const app::Converted result =
            app::convertScene(document_.scene(), *target_, asked, "any" + std::string(target_->extension));
        const std::string_view text = result.text;
        showText(text.size() > previewBytes ? toQt(text.substr(0, text.rfind('\n', previewBytes))) + "\n…"
                                            : toQt(text));
        showRemark(textOf(result.notes));
    }

    bool finish() override {
        const QString path =
            askWhereToSave(this, toQt(target_->description), document_.fileStem(), toQt(target_->extension).mid(1));
        if (path.isEmpty()) return false;
        const ExportTarget file(path, *this);
        file.write(app::convertScene(document_.scene(), *target_, asked, path.toStdString()).text);
        outcome = tr("Exported %1").arg(path);
        return true;
    }

private:
    const Document& document_;
    const app::ConvertTarget* target_;
};

}  // namespace

QString askToConvert(const Document& document, QWidget* parent) {
    ConvertDialog dialog(document, parent);
    dialog.exec();
    return dialog.outcome;
}

}  // namespace phantomscope::ui
