#include "ui/design/editors/mixture_dialog.h"

#include <QCompleter>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRegularExpression>
#include <QTabWidget>

#include "app/base/errors.h"
#include "app/base/text_parsing.h"
#include "app/scene/scene_model.h"
#include "ui/widgets/number_field.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::ui {
namespace {

constexpr int longestName = 60;
constexpr std::size_t mostParts = 100;

/// Each line is a material's name, and then its share of the mass, as a fraction or with a %.
std::map<std::string, double> fractionsIn(const QString& text) {
    static const QRegularExpression form(R"(^(.*[^\s:=])[\s:=]+([^\s%]+)\s*(%?)$)");
    std::map<std::string, double> fractions;
    for (const QString& line : text.split('\n')) {
        if (line.trimmed().isEmpty()) continue;
        const QRegularExpressionMatch parts = form.match(line.trimmed().left(300));
        const std::optional<double> share = app::numberIn(parts.captured(2).replace(',', '.').toStdString());
        if (!share)
            throw app::InputError("{:?} needs a material and its share, as in \"water 99%\"",
                                  line.left(40).toStdString());
        fractions[parts.captured(1).toStdString()] += parts.captured(3).isEmpty() ? *share : *share / 100;
    }
    if (fractions.size() > mostParts) throw app::InputError("a mixture may have {} parts", mostParts);
    return fractions;
}

/// Makes everything that names the mixture follow its new name.
void renameMaterial(app::Scene& scene, const QString& from, const std::string& to) {
    const auto isIt = [&](const std::string& name) { return toQt(name).compare(from, Qt::CaseInsensitive) == 0; };
    const auto follow = [&](std::string& name) { name = isIt(name) ? to : name; };
    for (app::Shape& shape : scene.phantom.shapes) follow(shape.material);
    for (app::Sheet& sheet : scene.exposure.spectrum.filters) follow(sheet.material);
    follow(scene.exposure.absorber.material);
    for (app::Mixture& mixture : scene.phantom.materials) {
        if (isIt(mixture.name)) continue;
        for (const auto& [part, share] : std::exchange(mixture.massFractions, {}))
            mixture.massFractions[isIt(part) ? to : part] += share;
    }
}

class MixtureDialog final : public QDialog {
public:
    MixtureDialog(Editor& editor, std::optional<std::size_t> place, QWidget* parent)
        : QDialog(parent), editor_(editor), place_(place) {
        setWindowTitle(place ? tr("Edit a Mixture") : tr("New Mixture"));
        name_->setObjectName("mixture name");
        name_->setMaxLength(longestName);
        fractions_->setObjectName("mass fractions");
        fractions_->setTabChangesFocus(true);
        fractions_->setPlaceholderText(tr("One part to a line:\nwater 99%\nI 1%"));
        fractions_->setMaximumHeight(7 * fontMetrics().height());
        QFormLayout* solution = addPage(tr("A solution"));
        solution->addRow(tr("Concentration"),
                         concentration_ = makeNumber("concentration", {"", "mg/ml", {0, 1e4}}, 10));
        solution->addRow(tr("Of"), solute_ = makeMaterialName("solute", "iodine"));
        solution->addRow(tr("In"), solvent_ = makeMaterialName("solvent", "blood"));
        QFormLayout* byMass = addPage(tr("By mass"));
        byMass->addRow(tr("Parts"), fractions_);
        byMass->addRow(tr("Density"), density_ = makeNumber("mixture density", {"", "g/cm³", {0, 100}, 0.01}, 1));

        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
        ok_ = buttons->button(QDialogButtonBox::Ok);
        result_->setObjectName("mixture result");
        result_->setWordWrap(true);
        result_->setMinimumSize(QSize(26, 3) * fontMetrics().height());
        auto* form = new QFormLayout(this);
        form->addRow(tr("Name"), name_);
        for (QWidget* part : std::initializer_list<QWidget*>{pages_, result_, buttons}) form->addRow(part);
        if (place) {
            load(editor.scene().phantom.materials.at(*place));
            connect(buttons->addButton(tr("&Delete"), QDialogButtonBox::ResetRole), &QPushButton::clicked, this,
                    &MixtureDialog::remove);
        }
        connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        connect(name_, &QLineEdit::textChanged, this, &MixtureDialog::refresh);
        connect(fractions_, &QPlainTextEdit::textChanged, this, &MixtureDialog::refresh);
        connect(pages_, &QTabWidget::currentChanged, this, &MixtureDialog::refresh);
        refresh();
    }

    const std::string& mixtureName() const { return mixture_.name; }

    void accept() override {
        TextField::commitFocused();
        if (!refresh()) return;
        try {
            editor_.document().replaceScene(withMixture(editor_.scene()), tr("Define a Material"));
            QDialog::accept();
        } catch (const app::InputError& error) {
            result_->setText(sentenceOf(error));
        }
    }

private:
    QFormLayout* addPage(const QString& title) {
        auto* page = new QWidget;
        pages_->addTab(page, title);
        return new QFormLayout(page);
    }

    NumberField* makeNumber(const QString& name, const NumberField::Options& options, double value) {
        auto* field = new NumberField(options);
        field->setObjectName(name);
        field->setValue(value);
        connect(field, &NumberField::unreadable, result_, &QLabel::setText);
        connect(field, &NumberField::edited, this, [this, field, range = options.range](double edited) {
            field->setValue(std::clamp(edited, range.least, range.most));
            refresh();
        });
        return field;
    }

    QLineEdit* makeMaterialName(const QString& name, const QString& text) {
        QStringList names;
        for (const app::Material& material : app::listMaterials(editor_.scene().phantom.materials, true))
            names << toQt(material.name);
        auto* field = new QLineEdit(text);
        field->setObjectName(name);
        field->setCompleter(new QCompleter(names, field));
        field->completer()->setCaseSensitivity(Qt::CaseInsensitive);
        field->completer()->setFilterMode(Qt::MatchContains);
        connect(field, &QLineEdit::textChanged, this, &MixtureDialog::refresh);
        return field;
    }

    void load(const app::Mixture& mixture) {
        name_->setText(toQt(mixture.name));
        density_->setValue(mixture.density.value_or(1));
        for (const auto& [part, share] : mixture.massFractions)
            fractions_->appendPlainText(toQt(part) + " " + formatNumber(share, 10));
        pages_->setCurrentIndex(1);
    }

    /// Throws InputError.
    app::Scene withMixture(app::Scene scene) const {
        app::Mixtures& mixtures = scene.phantom.materials;
        if (place_) renameMaterial(scene, toQt(mixtures[*place_].name), mixture_.name);
        (place_ ? mixtures[*place_] : mixtures.emplace_back()) = mixture_;
        app::checkMixtures(mixtures);
        app::checkTogether(scene);
        return scene;
    }

    /// Works the mixture out, and returns whether it can be used.
    bool refresh() {
        const bool isSolution = pages_->currentIndex() == 0;
        name_->setPlaceholderText(isSolution ? tr("%1 mg/ml %2 in %3")
                                                   .arg(formatNumber(concentration_->value()),
                                                        solute_->text().trimmed(), solvent_->text().trimmed())
                                                   .left(longestName)
                                             : tr("mixture"));
        const std::string name =
            (name_->text().trimmed().isEmpty() ? name_->placeholderText() : name_->text().trimmed()).toStdString();
        try {
            mixture_ = isSolution ? app::solutionOf(name, solute_->text().toStdString(), concentration_->value(),
                                                    solvent_->text().toStdString(), editor_.scene().phantom.materials)
                                  : app::Mixture{name, density_->value(), fractionsIn(fractions_->toPlainText())};
            const app::Scene scene = withMixture(editor_.scene().withoutShapes());
            const auto beam = app::beamOf(scene);
            const double kev = beam ? beam->referenceKev : app::Spectrum().energyKev;
            const double density = mixture_.density.value_or(0);
            const double hu = app::huOf(
                density * app::waterEquivalent(app::findMaterial(name, scene.phantom.materials).composition, kev));
            result_->setText(
                tr("%1 g/cm³, and %2 at %3 keV.").arg(formatNumber(density, 5), formatHu(hu)).arg(qRound(kev)));
            ok_->setEnabled(true);
        } catch (const app::InputError& error) {
            result_->setText(sentenceOf(error));
            ok_->setEnabled(false);
        }
        return ok_->isEnabled();
    }

    void remove() {
        app::Scene scene = editor_.scene();
        scene.phantom.materials.erase(scene.phantom.materials.begin() +
                                      static_cast<std::ptrdiff_t>(place_.value_or(0)));
        try {
            app::checkTogether(scene);
        } catch (const app::InputError&) {
            return result_->setText(
                tr("It is in use, by a shape, a filter or another mixture, so it was not deleted."));
        }
        editor_.document().replaceScene(std::move(scene), tr("Delete a Material"));
        reject();
    }

    Editor& editor_;
    std::optional<std::size_t> place_;
    app::Mixture mixture_;
    QLineEdit* name_ = new QLineEdit;
    QTabWidget* pages_ = new QTabWidget;
    QPlainTextEdit* fractions_ = new QPlainTextEdit;
    QLabel* result_ = makeLabel();
    QLineEdit *solute_, *solvent_;
    NumberField *concentration_, *density_;
    QPushButton* ok_;
};

}  // namespace

std::optional<std::string> editMixture(Editor& editor, std::optional<std::size_t> place, QWidget* parent) {
    MixtureDialog dialog(editor, place, parent);
    return dialog.exec() == QDialog::Accepted ? std::optional(dialog.mixtureName()) : std::nullopt;
}

}  // namespace phantomscope::ui
