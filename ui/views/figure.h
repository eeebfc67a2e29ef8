// A pane drawn afresh for a paper: on white, at any size, and with nothing of the editor in it.
#pragma once

#include <QImage>
#include <QPainter>
#include <QPalette>
#include <functional>
#include <string>

#include "gpu/errors.h"
#include "ui/widgets/axis.h"
#include "ui/widgets/colour_maps.h"
#include "ui/widgets/plot.h"

namespace phantomscope::ui {

struct FigureStyle {
    QSize pixels{1600, 1200};
    bool scaleBar = true;
    bool colourBar = true;
};

/// Draws a figure on its page, whose units are such that ordinary text is legible in print. The painter scales them
/// to pixels. It holds its own copy of all that it draws, so any thread may call it.
using Drawing = std::function<void(QPainter&, const gpu::StopCheck&)>;

/// A pane's offer of a figure. Its functions read the pane, so only the window's thread may call them.
/// They throw InputError if the pane has nothing to show yet.
struct Figure {
    QString name;
    QString tag;  ///< It becomes part of the file's name.
    double aspect = 4.0 / 3;
    std::function<Drawing(const QRectF& page, const FigureStyle&)> capture;
    std::function<std::string()> metadata;
    /// Only a plot has this, its numbers as CSV. It can be saved as SVG too.
    std::function<std::string()> table;
    /// The same at any number of pixels, so that text keeps its size against the picture.
    double pageArea = 560 * 430;
};

/// A figure as it was at one moment, which no longer depends on its pane.
struct FigureSnapshot {
    QString name;
    std::string metadata;
    QSize pixels;
    double pixelsPerUnit;
    Drawing draw;
};

FigureSnapshot snapshotOf(const Figure& figure, const FigureStyle& style);

const QPalette& paperPalette();
QFont paperFont();

/// The picture has its metadata under the key "Description".
QImage pictureOf(const FigureSnapshot& snapshot, const gpu::StopCheck& stop = {});
/// Throws MachineError.
std::string pngOf(const QImage& picture);
QByteArray svgOf(const FigureSnapshot& snapshot);

/// A picture on a figure, with its axes in millimetres.
struct Panel {
    QString title;
    QString acrossTitle, upTitle;
    double leftMm, rightMm, bottomMm, topMm;
    double aspect;
    /// It is given the pixels that it will cover, which it need not match. Any thread may call it.
    std::function<QImage(const QSize&, const ColourScale&, const gpu::StopCheck&)> picture;
    ColourScale scale;
    bool isLength = true;  ///< Otherwise the bottom axis is not in millimetres, and gets no scale bar.
    /// Finds the grey window for all the figure's panels, where that takes too long for the window's thread.
    std::function<app::GreyWindow(const gpu::StopCheck&)> findWindow;
};

/// For a panel whose picture is already painted.
inline auto fixedPicture(const QImage& picture) {
    return [shown = picture](const QSize& /*pixels*/, const ColourScale& /*scale*/, const gpu::StopCheck& /*stop*/) {
        return shown;
    };
}

/// Panels side by side. Neighbours with the same scale share a colour bar.
Figure figureOfPanels(const QString& name, const QString& tag, const std::function<std::vector<Panel>()>& panels);
/// `columns` head the table: the place along the plot, and then each curve.
Figure figureOfPlot(const QString& name, const QString& tag, const PlotWidget& widget,
                    const std::function<QStringList()>& columns);

}  // namespace phantomscope::ui
