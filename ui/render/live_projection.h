#pragma once

#include <QObject>
#include <QSet>

#include "ui/document/editor.h"
#include "ui/render/render_worker.h"

namespace phantomscope::ui {

/// The window's side of the render worker: it asks for a picture whenever the document needs one,
/// and holds the newest.
class LiveProjection : public QObject {
    Q_OBJECT

public:
    LiveProjection(Editor& editor, app::ChosenProjector projector);

    const Frame& frame() const { return frame_; }
    /// The frame is the exact picture of the document as it stands, or its failure.
    bool isCurrent() const { return frame_.request == request_.number && !frame_.coarse && !behind_; }
    /// It is current, or nothing shows it.
    bool isSettled() const { return behind_ || isCurrent(); }
    /// After the first picture, it works only while something wants it.
    void setWanted(const QObject* by, bool wanted);
    void setWantedWhileShown(QWidget* pane);

    /// Line integrals, row by row. Empty unless the frame is exact and has all of those cells.
    std::vector<double> read(const gpu::CellBox& box);

    /// Call this when the GPU fails on the window's thread. The picture is then projected on the CPU.
    void loseGpu(const gpu::GpuError& error);

Q_SIGNALS:
    void frameChanged();

protected:
    bool eventFilter(QObject* pane, QEvent* event) override;

private:
    void requestIfChanged();
    void submit();
    void takeFrame();

    Editor& editor_;
    RenderRequest request_;
    Frame frame_;
    QSet<const QObject*> wantedBy_;
    bool behind_ = false;  ///< The document has changed while nothing wanted the picture.
    RenderWorker worker_;
};

}  // namespace phantomscope::ui
