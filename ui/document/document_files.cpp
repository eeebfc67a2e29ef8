#include "ui/document/document_files.h"

#include "app/scan/export.h"

namespace phantomscope::ui {

DocumentFiles::DocumentFiles(const Document& document, std::function<Paths()> stackFiles, QWidget* window)
    : QObject(window), document_(document), stackFiles_(std::move(stackFiles)) {
    connect(&document, &Document::fileStateChanged, this, [this] { onDisk_.reset(); });
}

const DocumentFiles& DocumentFiles::of(const QWidget& dialog) {
    const QWidget* window = &dialog;
    while (window->parentWidget() != nullptr) window = window->parentWidget();
    return *window->findChild<DocumentFiles*>();
}

DocumentFiles::Paths DocumentFiles::otherInputs() const {
    Paths inputs = app::withGeometryFiles(stackFiles_());
    inputs.insert(inputs.end(), imports_.begin(), imports_.end());
    return inputs;
}

void DocumentFiles::checkSparedBy(const Paths& outputs) const {
    Paths inputs = otherInputs();
    inputs.emplace_back(document_.path().toStdString());
    app::checkSparesInputs(outputs, inputs);
}

ExportTarget::ExportTarget(const QString& path, const QWidget& dialog)
    : path_(path.toStdString()), replaces_(app::isNameTaken(path_)) {
    DocumentFiles::of(dialog).checkSparedBy({path_});
}

void ExportTarget::write(std::string_view bytes) const {
    app::AtomicFile file(path_);
    file.write(bytes);
    file.commit(replaces_ ? app::Replaceable{path_} : app::Replaceable());
}

}  // namespace phantomscope::ui
