#pragma once

#include <functional>
#include <optional>

#include "app/scene/fields.h"
#include "ui/widgets/gesture.h"
#include "ui/widgets/text_field.h"

namespace phantomscope::ui {

/// A number or a sum to type, to step with the arrow keys, or to scrub by dragging sideways. Shift is finer and Ctrl
/// coarser. It never rounds the value that it is given, and only proposes new ones: its owner calls setValue.
class NumberField : public TextField {
    Q_OBJECT

public:
    struct Options {
        QString prefix;
        QString unit;
        app::Range range;  ///< Stops scrubbing. Typed values are the owner's to judge.
        double step = 1;
        bool whole = false;
        QString impliedUnit;  ///< That of typed numbers, where a label shows it in place of the field.
    };

    explicit NumberField(Options options);

    double value() const { return value_; }
    void setValue(double value);
    /// It stands for several values that differ, and shows none.
    void setMixed(bool mixed);
    /// Gets typed text that is no number, and returns whether it has made use of it.
    void setOtherReader(std::function<bool(const QString&)> reader) { otherReader_ = std::move(reader); }
    void setImpliedUnit(const QString& unit) { options_.impliedUnit = unit; }
    void setStep(double step) { options_.step = step; }
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return sizeHint(); }

Q_SIGNALS:
    void edited(double value, Gesture gesture);
    void unreadable(const QString& message);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;

private:
    struct Drag {
        double startValue;
        double unrounded;
        double lastX;
        bool moved = false;
    };

    /// What decides how many digits are shown.
    struct Fit {
        double value;
        int room;
        int mostDigits;

        bool operator==(const Fit&) const = default;
    };

    void suitFont();
    void parse(const QString& text);
    double stepFor(Qt::KeyboardModifiers modifiers) const;
    /// Rounds to the step's last decimal, within the range.
    double settled(double value, double step) const;
    void endDrag();

    Options options_;
    std::function<bool(const QString&)> otherReader_;
    double value_ = 0;
    bool mixed_ = false;
    bool wasClicked_ = false;  ///< Since the last key. A second click then places the cursor.
    std::optional<Fit> fit_;
    int digits_ = 0;
    std::optional<Drag> drag_;
    Gesture gesture_ = 0;
};

}  // namespace phantomscope::ui
