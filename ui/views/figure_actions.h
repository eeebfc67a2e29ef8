#pragma once

#include <QAction>

#include "ui/document/document_files.h"
#include "ui/render/live_projection.h"
#include "ui/views/figure.h"

namespace phantomscope::ui {

/// Export Figure and Copy Picture, for whichever pane was used last.
class FigureActions : public QObject {
    Q_OBJECT

public:
    FigureActions(const Editor& editor, const DocumentFiles& files, LiveProjection& live, QWidget* window);

    /// `make` is asked each time, since a figure takes the pane's shape. Without `offered`, it is always on offer.
    /// While it is not `ready`, the pane shows a preview, and an export waits for the exact picture.
    void add(const QWidget* pane, const QString& tag, std::function<Figure()> make, std::function<bool()> offered = {},
             std::function<bool()> ready = {});
    /// Those on offer that are ready, the current one first.
    std::vector<Figure> figures() const;
    /// Waits under a dialog until the current one has its exact picture. False if the user cancels.
    bool waitForCurrent() const { return waitFor(currentSource()); }
    /// Makes an action for a pane's title bar, which opens the dialog on that figure.
    QAction* makeShortcutTo(const QString& tag);
    QAction* exportAction() const { return export_; }
    QAction* copyAction() const { return copy_; }

Q_SIGNALS:
    void done(const QString& message);

private:
    struct Source {
        const QWidget* pane;
        QString tag;
        std::function<Figure()> make;
        std::function<bool()> offered;

        std::function<bool()> ready;

        bool isReady() const { return !ready || ready(); }
        bool isOffered() const { return !offered || offered(); }
    };

    /// The one that last had the focus, or else the first that is visible.
    const Source& currentSource() const;
    bool waitFor(const Source& source) const;
    void openDialog(const Source& first);

    const Editor& editor_;
    const DocumentFiles& files_;
    LiveProjection& live_;
    QWidget* window_;
    std::vector<Source> sources_;
    const QWidget* lastPane_ = nullptr;
    QAction* export_;
    QAction* copy_;
};

}  // namespace phantomscope::ui
