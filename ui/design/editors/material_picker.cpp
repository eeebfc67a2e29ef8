#include "ui/design/editors/material_picker.h"

#include <QCoreApplication>
#include <QDialog>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTreeWidget>
#include <QVBoxLayout>

#include "app/base/errors.h"
#include "app/scene/xray_beam.h"
#include "ui/design/editors/mixture_dialog.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {
namespace {

class MaterialPicker final : public QDialog {
public:
    MaterialPicker(Editor& editor, const std::string& current, QWidget* parent) : QDialog(parent), editor_(editor) {
        setWindowTitle(tr("Choose a Material"));
        const auto beam = app::beamOf(editor.scene());
        kev_ = beam ? beam->referenceKev : app::Spectrum().energyKev;
        search_->setObjectName("material search");
        search_->setPlaceholderText(tr("Search, or type an element or a formula"));
        search_->setClearButtonEnabled(true);
        search_->installEventFilter(this);
        list_->setObjectName("materials");
        list_->setHeaderLabels(
            {tr("Material"), tr("g/cm³"), tr("At %1 keV").arg(qRound(kev_)), "   " + tr("What it is")});
        for (const int column : {1, 2})
            list_->headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
        list_->setRootIsDecorated(false);
        list_->setUniformRowHeights(true);
        const int line = fontMetrics().height();
        for (const auto& [column, lines] : {std::pair(0, 12), {1, 5}, {2, 7}})
            list_->setColumnWidth(column, lines * line);
        list_->setMinimumSize(QSize(42, 20) * line);

        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
        choose_ = buttons->button(QDialogButtonBox::Ok);
        choose_->setText(tr("Choose"));
        QPushButton* define = buttons->addButton(tr("&New Mixture…"), QDialogButtonBox::ResetRole);
        change_ = buttons->addButton(tr("&Edit Mixture…"), QDialogButtonBox::ResetRole);
        auto* column = new QVBoxLayout(this);
        for (QWidget* part : std::initializer_list<QWidget*>{search_, list_, remark_, buttons}) column->addWidget(part);

        connect(search_, &QLineEdit::textChanged, this, [this] { fill({}); });
        connect(list_, &QTreeWidget::currentItemChanged, this, [this] {
            choose_->setEnabled(chosen().has_value());
            change_->setEnabled(chosenMixture().has_value());
        });
        connect(list_, &QTreeWidget::itemDoubleClicked, this, &QDialog::accept);
        connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        connect(define, &QPushButton::clicked, this, [this] { turnTo(editMixture(editor_, std::nullopt, this)); });
        connect(change_, &QPushButton::clicked, this, [this] { turnTo(editMixture(editor_, chosenMixture(), this)); });
        fill(current);
    }

    std::optional<std::string> chosen() const {
        const QTreeWidgetItem* item = list_->currentItem();
        return item == nullptr ? std::nullopt : std::optional(item->text(0).toStdString());
    }

protected:
    bool eventFilter(QObject* /*search*/, QEvent* event) override {
        if (event->type() != QEvent::KeyPress || arrowOf(*static_cast<QKeyEvent*>(event)).y() == 0) return false;
        QCoreApplication::sendEvent(list_, event);
        return true;
    }

private:
    const app::Mixtures& mixtures() const { return editor_.scene().phantom.materials; }

    std::optional<std::size_t> chosenMixture() const {
        const auto found = std::ranges::find(mixtures(), chosen(), &app::Mixture::name);
        return found == mixtures().end() ? std::nullopt : std::optional<std::size_t>(found - mixtures().begin());
    }

    std::optional<app::Material> named(const std::string& name) const {
        try {
            return app::findMaterial(name, mixtures());
        } catch (const app::InputError&) {
            return std::nullopt;
        }
    }

    void turnTo(const std::optional<std::string>& mixture) {
        if (!mixture) return;
        search_->clear();
        fill(*mixture);
        choose_->setFocus();
    }

    /// The material that the search names, or else the `current` one, is chosen, and comes first if it is not listed.
    void fill(const std::string& current) {
        const std::string search = search_->text().trimmed().toStdString();
        std::vector<app::Material> found = app::listMaterials(mixtures(), !search.empty());
        std::erase_if(found, [&](const app::Material& material) { return !app::matchesSearch(material, search); });
        const std::optional<app::Material> exact = named(search.empty() ? current : search);
        if (exact && !search.empty())
            std::erase_if(found, [&](const app::Material& one) { return one.name == exact->name; });
        if (exact && std::ranges::count(found, exact->name, &app::Material::name) == 0)
            found.insert(found.begin(), *exact);

        list_->clear();
        for (const app::Material& material : found) {
            const double density = material.density.value_or(0);
            const double hu = app::huOf(density * app::waterEquivalent(material.composition, kev_));
            auto* item =
                new QTreeWidgetItem(list_, {toQt(material.name), material.density ? formatNumber(density, 4) : "",
                                            material.density ? formatHu(hu) : "", "   " + toQt(material.description)});
            for (const int column : {1, 2}) item->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
            item->setToolTip(0, plainToolTip(item->text(0)));
            if (list_->topLevelItemCount() == 1 || (exact && exact->name == material.name)) list_->setCurrentItem(item);
        }
        choose_->setEnabled(!found.empty());
        remark_->setText(found.empty()    ? tr("No material matches. A formula needs chemistry's case, as in CaCO3.")
                         : search.empty() ? tr("A search also finds NIST's 180 compounds, and the elements.")
                                          : tr("%1 found.").arg(found.size()));
    }

    Editor& editor_;
    double kev_;
    QLineEdit* search_ = new QLineEdit;
    QTreeWidget* list_ = new QTreeWidget;
    QLabel* remark_ = makeMutedLabel();
    QPushButton* choose_;
    QPushButton* change_;
};

}  // namespace

std::optional<std::string> pickMaterial(Editor& editor, const std::string& current, QWidget* parent) {
    MaterialPicker picker(editor, current, parent);
    return picker.exec() == QDialog::Accepted ? picker.chosen() : std::nullopt;
}

}  // namespace phantomscope::ui
