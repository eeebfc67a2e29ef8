// A pane drawn afresh for a paper: on white, at any size, and with nothing of the editor in it.
#pragma once

#include <QImage>
#include <QPainter>
#include <QPalette>
#include <functional>
#include <string>

#include "ui/widgets/axis.h"
#include "ui/widgets/colour_maps.h"
#include "ui/widgets/plot.h"

namespace phantomscope::ui {

struct FigureStyle {
    QSize pixels{1600, 1200};
    bool scaleBar = true;
    bool colourBar = true;
};

/// Its functions throw InputError if the pane has nothing to show yet.
struct Figure {
    QString name;
    QString tag;  ///< For the file's name.
    double aspect = 4.0 / 3;
    /// The page's units are such that ordinary text is legible in print. The painter scales them to pixels.
    std::function<void(QPainter&, const QRectF& page, const FigureStyle&)> paint;
    std::function<std::string()> metadata;
    /// Only a plot has this, its numbers as CSV. It can be saved as SVG too.
    std::function<std::string()> table;
    /// The same at any number of pixels, so that text keeps its size against the picture.
    double pageArea = 560 * 430;
};

const QPalette& paperPalette();

/// With its metadata under the key "Description".
QImage pictureOf(const Figure& figure, const FigureStyle& style);
QByteArray svgOf(const Figure& figure, const FigureStyle& style);

/// A picture on a figure, with its axes in millimetres.
struct Panel {
    QString title;
    QString acrossTitle, upTitle;
    double leftMm, rightMm, bottomMm, topMm;
    double aspect;
    /// Given the pixels that it will cover, which it need not match.
    std::function<QImage(const QSize&)> picture;
    ColourScale scale;
    bool isLength = true;  ///< Otherwise the bottom axis is not in millimetres, and gets no scale bar.
};

/// Panels side by side. Neighbours with the same scale share a colour bar.
Figure figureOfPanels(const QString& name, const QString& tag, const std::function<std::vector<Panel>()>& panels);
/// `columns` head the table: the place along the plot, and then each curve.
Figure figureOfPlot(const QString& name, const QString& tag, const PlotWidget& widget,
                    const std::function<QStringList()>& columns);

}  // namespace phantomscope::ui
