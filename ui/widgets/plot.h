// A graph of one or more curves, for the screen and for figures.
#pragma once

#include <QPainter>
#include <QWidget>
#include <functional>
#include <optional>
#include <vector>

namespace phantomscope::ui {

struct Curve {
    QPolygonF samples;
    QColor colour;
    QString name;  ///< For the legend, if there are several curves.
    double width = 1.5;
    bool hasDots = false;
};

struct Plot {
    double first = 0;  ///< The range along the bottom.
    double last = 1;
    QString title;
    QString valueTitle;
    QString fullValueTitle;  ///< For a figure, which has more room, if it differs.
    std::vector<Curve> curves;
    double sampleWidth = 0;  ///< Samples that are wide on the screen are drawn as the steps that they are.
    std::optional<double> cursor;
    QString whyEmpty;
    bool fromZero = false;
};

/// Its axes lie outside `frame`, in plotMargins.
void drawPlot(QPainter& painter, const QRectF& frame, const Plot& plot, const QPalette& palette);

class PlotWidget : public QWidget {
    Q_OBJECT

public:
    /// `underPicture` leaves the room of a colour bar at the right, so that the two line up.
    explicit PlotWidget(const QString& name, bool underPicture = true);

    virtual Plot plot() const = 0;

protected:
    QRectF frame() const;
    void paintEvent(QPaintEvent* event) override;

private:
    bool underPicture_;
};

/// Shows the last plot that it was given.
class StoredPlot final : public PlotWidget {
public:
    explicit StoredPlot(const QString& name) : PlotWidget(name, false) { setObjectName(name); }

    Plot plot() const override { return plot_; }
    void display(Plot plot) {
        plot_ = std::move(plot);
        update();
    }

private:
    Plot plot_;
};

}  // namespace phantomscope::ui
