// The small parts of the lesson panel. A lesson's text is only ever shown as plain text.
#pragma once

#include <QLabel>
#include <QLayout>
#include <vector>

namespace phantomscope::ui {

/// It wraps, and never widens its panel.
QLabel* makeParagraph(const QString& text = {}, const char* role = "");

/// Picks another rule of resources/style.qss for it.
void setRole(QWidget& widget, const char* role);

/// A button whose face is its layout, so that its text can wrap. All of it takes a click.
template <class Button>
class Roomy final : public Button {
public:
    Roomy() { this->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Preferred); }

    QSize sizeHint() const override { return this->layout()->sizeHint(); }
    QSize minimumSizeHint() const override { return this->layout()->minimumSize(); }

protected:
    bool hitButton(const QPoint& point) const override { return this->rect().contains(point); }
};

/// A bar with a piece for each step, filled once it is solved.
class StepStrip : public QWidget {
public:
    StepStrip() { setFixedHeight(7); }

    /// `current` stands out, if there is such a step.
    void display(std::vector<bool> solved, std::size_t current);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::vector<bool> solved_;
    std::size_t current_ = 0;
};

}  // namespace phantomscope::ui
