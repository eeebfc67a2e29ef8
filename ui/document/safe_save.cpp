#include "ui/document/safe_save.h"

#include <QFileInfo>

#include "app/base/atomic_file.h"
#include "app/base/errors.h"
#include "app/base/text_file.h"
#include "app/io/scene/scene_file.h"
#include "ui/widgets/background_task.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {
namespace {

/// Empty if nothing has the name. A symbolic link that leads nowhere holds no text.
std::optional<std::string> textIn(const std::filesystem::path& path) {
    if (!app::isNameTaken(path)) return std::nullopt;
    if (!app::identityOf(path)) return "";
    return app::located([&] { return fmt::format("cannot tell what {:?} holds now", path.string()); },
                        [&] { return app::readText(path); });
}

bool holdsKnownScene(const std::string& text, const app::Scene& scene, const SaveTarget& target) {
    try {
        const app::Scene found = app::sceneFromText(text);
        return found == scene || (target.known != nullptr && found == *target.known);
    } catch (const app::InputError&) {
        return false;
    }
}

/// Yes, also if there is nothing to ask; Save for another name; or Cancel.
QMessageBox::StandardButton askToReplace(const std::string& text, const app::Scene& scene, const SaveTarget& target,
                                         QWidget* window) {
    const QString name = QFileInfo(target.path).fileName().left(80);
    const auto ask = [&](const QString& headline, const QString& detail, const QString& yes) {
        return showMessage(window, QMessageBox::Question, headline.arg(name), detail,
                           QMessageBox::Save | QMessageBox::Yes | QMessageBox::Cancel, QMessageBox::Save,
                           {{QMessageBox::Save, QObject::tr("Save &As…")}, {QMessageBox::Yes, yes}});
    };
    if (!target.isOwn) {
        return ask(QObject::tr("“%1” already exists. Replace it?"), QObject::tr("What is there now will be lost."),
                   QObject::tr("&Replace"));
    }
    const bool commented = app::hasComments(text);
    if (!computeWhileDrawing([&] { return holdsKnownScene(text, scene, target); })) {
        return ask(target.known != nullptr ? QObject::tr("“%1” has changed on disk. Replace it?")
                                           : QObject::tr("“%1” may have changed on disk. Replace it?"),
                   commented ? QObject::tr("Those changes, and the file's comments, will be lost.")
                             : QObject::tr("Those changes will be lost."),
                   QObject::tr("&Replace"));
    }
    if (!commented) return QMessageBox::Yes;
    return ask(QObject::tr("“%1” has comments. Save without them?"),
               QObject::tr("A saved scene keeps no comments. Under another name, this file stays as it is."),
               QObject::tr("&Drop the Comments"));
}

/// Writes the text, unless the file no longer holds `old`. Returns whether it did.
bool replaceIfUnchanged(const std::filesystem::path& path, const std::optional<std::string>& old,
                        const std::string& text) {
    app::AtomicFile file(path);
    file.write(text);
    file.finish();
    if (textIn(path) != old) return false;
    file.commit(old ? app::Replaceable{path} : app::Replaceable());
    return true;
}

}  // namespace

SaveOutcome saveAfterAsking(const app::Scene& scene, const SaveTarget& target, QWidget* window) {
    const std::filesystem::path path = target.path.toStdString();
    const std::string text = computeWhileDrawing([&] { return app::checkedSceneText(scene); });
    app::checkOutputPath(path);
    while (true) {
        const std::optional<std::string> old = computeWhileDrawing([&] { return textIn(path); });
        const auto answer = old ? askToReplace(*old, scene, target, window) : QMessageBox::Yes;
        if (answer == QMessageBox::Save) return SaveOutcome::WantsAnotherName;
        if (answer != QMessageBox::Yes) return SaveOutcome::Cancelled;
        if (computeWhileDrawing([&] { return replaceIfUnchanged(path, old, text); })) return SaveOutcome::Saved;
    }
}

}  // namespace phantomscope::ui
