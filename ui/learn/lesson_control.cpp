#include "ui/learn/lesson_control.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QSlider>
#include <algorithm>
#include <cmath>

#include "app/base/errors.h"
#include "app/lessons/typed_answer.h"
#include "app/scene/transforms.h"
#include "ui/learn/lesson_widgets.h"
#include "ui/widgets/number_field.h"
#include "ui/widgets/steady.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::ui {
namespace {

constexpr double mostSliderSteps = 10'000;

class LessonControl final : public QWidget {
public:
    LessonControl(Editor& editor, const app::Control& control) : editor_(editor), control_(control) {
        const app::FieldKind kind = control.place.field->kind;
        QWidget* input = kind == app::FieldKind::Choice ? makeChoice()
                         : kind == app::FieldKind::Flag ? makeFlag()
                                                        : makeNumber();
        input->setObjectName("control " + toQt(control.place.path()));
        input->setAccessibleName(toQt(control.label));
        input->setToolTip(plainToolTip(toQt(control.place.field->help) + "."));
        grid_->setContentsMargins({});
        grid_->setVerticalSpacing(0);
        grid_->setColumnStretch(0, 1);
        grid_->addWidget(makeParagraph(toQt(control.label)), 0, 0);
        grid_->addWidget(input, 0, 1);
        grid_->addWidget(error_, 2, 0, 1, 2);
        if (control.slider) addSlider();
        connect(&editor, &Editor::sceneChanged, this, &LessonControl::refresh);
        refresh();
    }

private:
    app::FieldValue value() const { return control_.place.field->get(editor_.scene(), control_.place.shape); }
    double number() const { return control_.place.numberIn(editor_.scene()); }

    QWidget* makeChoice() {
        QComboBox* box = makeChoiceEditor(*control_.place.field);
        connect(box, &QComboBox::activated, this,
                [this, box] { store(box->currentData().toString().toStdString(), 0); });
        refreshers_.emplace_back(
            [this, box] { box->setCurrentIndex(box->findData(toQt(std::get<std::string>(value())))); });
        return box;
    }

    QWidget* makeFlag() {
        auto* box = new QCheckBox;
        connect(box, &QCheckBox::clicked, this, [this](bool on) { store(on, 0); });
        refreshers_.emplace_back([this, box] { box->setChecked(std::get<bool>(value())); });
        return box;
    }

    QWidget* makeNumber() {
        const app::Field& field = *control_.place.field;
        auto* box =
            new NumberField({"", toQt(field.unit), field.range, control_.step, field.kind == app::FieldKind::Whole});
        connect(box, &NumberField::edited, this, &LessonControl::storeNumber);
        connect(box, &NumberField::unreadable, this, &LessonControl::refuse);
        // As an answer is read, so that a decimal comma serves here too.
        box->setOtherReader([this](const QString& text) {
            try {
                const auto numbers = app::numbersTypedIn(text.toStdString(), control_.place.field->unit);
                if (numbers.size() == 1) storeNumber(numbers.front().value, 0);
                return numbers.size() == 1;
            } catch (const app::InputError&) {
                return false;
            }
        });
        refreshers_.emplace_back([this, box] { box->setValue(number()); });
        return box;
    }

    void addSlider() {
        const app::Range range = *control_.slider;
        const double step = control_.step * std::ceil((range.most - range.least) / control_.step / mostSliderSteps);
        auto* slider = new Steady<QSlider>;
        slider->setOrientation(Qt::Horizontal);
        slider->setAccessibleName(toQt(control_.label));
        slider->setMaximum(static_cast<int>(std::ceil((range.most - range.least) / step - 1e-9)));
        slider->setPageStep(slider->maximum() / 10 + 1);
        grid_->addWidget(slider, 1, 0, 1, 2);
        connect(slider, &QSlider::sliderReleased, this, [this] { gesture_ = newGesture(); });
        connect(slider, &QSlider::valueChanged, this, [this, range, step](int position) {
            storeNumber(std::min(app::tidy(range.least + position * step, range.most - range.least), range.most),
                        gesture_);
        });
        refreshers_.emplace_back([this, slider, range, step] {
            const QSignalBlocker quiet(slider);
            slider->setValue(qRound((std::clamp(number(), range.least, range.most) - range.least) / step));
        });
    }

    void storeNumber(double wanted, Gesture gesture) {
        store(control_.place.valueWith(editor_.scene(), wanted), gesture);
    }

    void store(const app::FieldValue& wanted, Gesture gesture) {
        try {
            editor_.document().setField(*control_.place.field, control_.place.shape, wanted, gesture);
            error_->hide();
        } catch (const app::InputError& error) {
            refuse(sentenceOf(error));
        }
    }

    void refuse(const QString& message) {
        error_->setText(message);
        error_->show();
    }

    void refresh() {
        error_->hide();
        // The student may have deleted the shape.
        setEnabled(control_.place.isIn(editor_.scene()));
        if (!control_.place.isIn(editor_.scene())) return;
        for (const auto& refresher : refreshers_) refresher();
    }

    Editor& editor_;
    app::Control control_;
    QGridLayout* grid_ = new QGridLayout(this);
    QLabel* error_ = makeParagraph({}, "error");
    std::vector<std::function<void()>> refreshers_;
    Gesture gesture_ = newGesture();
};

}  // namespace

QWidget* makeLessonControl(Editor& editor, const app::Control& control) {
    return new LessonControl(editor, control);
}

}  // namespace phantomscope::ui
