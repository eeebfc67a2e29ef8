#pragma once

#include <QWidget>
#include <filesystem>
#include <functional>
#include <memory>
#include <vector>

#include "ui/document/document.h"

namespace phantomscope::ui {

/// What a window knows of the files behind its document, so that nothing it writes destroys one unseen.
class DocumentFiles : public QObject {
    Q_OBJECT

public:
    using Paths = std::vector<std::filesystem::path>;

    /// `stackFiles` lists the files of the stack that the scene is being checked against.
    DocumentFiles(const Document& document, std::function<Paths()> stackFiles);

    /// The scene in the document's file, as this window last read or wrote it. Null if that is not known.
    const std::shared_ptr<const app::Scene>& onDisk() const { return onDisk_; }
    bool isOnDisk(const app::Scene& scene) const { return onDisk_ && *onDisk_ == scene; }
    void setOnDisk(app::Scene scene) { onDisk_ = std::make_shared<const app::Scene>(std::move(scene)); }

    /// Files that were read into the document, such as another tool's phantom or geometry.
    void addImports(const Paths& files) { imports_.insert(imports_.end(), files.begin(), files.end()); }
    void forgetImports() { imports_.clear(); }
    /// The imports and the stack. Not even Save may replace them.
    Paths otherInputs() const;
    /// Those and the document's own file. No export may replace them.
    Paths allInputs() const;

private:
    const Document& document_;
    std::function<Paths()> stackFiles_;
    std::shared_ptr<const app::Scene> onDisk_;
    Paths imports_;
};

/// A name that a file dialog has just returned for an export. The dialog has asked about a file that was there, so
/// that one may be replaced, and none that appears later.
class ExportTarget {
public:
    /// Throws InputError for one of the window's inputs.
    ExportTarget(const QString& path, const DocumentFiles& files);

    /// Throws InputError or MachineError.
    void write(std::string_view bytes) const;

private:
    std::filesystem::path path_;
    bool replaces_;
};

}  // namespace phantomscope::ui
