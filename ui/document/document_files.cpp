#include "ui/document/document_files.h"

#include "app/scan/export.h"

namespace phantomscope::ui {

DocumentFiles::DocumentFiles(const Document& document, std::function<Paths()> stackFiles)
    : document_(document), stackFiles_(std::move(stackFiles)) {
    connect(&document, &Document::fileStateChanged, this, [this] { onDisk_.reset(); });
}

DocumentFiles::Paths DocumentFiles::otherInputs() const {
    Paths inputs = app::withGeometryFiles(stackFiles_());
    inputs.insert(inputs.end(), imports_.begin(), imports_.end());
    return inputs;
}

DocumentFiles::Paths DocumentFiles::allInputs() const {
    Paths inputs = otherInputs();
    inputs.emplace_back(document_.path().toStdString());
    return inputs;
}

ExportTarget::ExportTarget(const QString& path, const DocumentFiles& files)
    : path_(path.toStdString()), replaces_(app::isNameTaken(path_)) {
    app::checkSparesInputs({path_}, files.allInputs());
}

void ExportTarget::write(std::string_view bytes) const {
    app::AtomicFile file(path_);
    file.write(bytes);
    file.commit(replaces_ ? app::Replaceable{path_} : app::Replaceable());
}

}  // namespace phantomscope::ui
