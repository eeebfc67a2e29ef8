#include "ui/learn/course.h"

#include <QCryptographicHash>
#include <QFileInfo>
#include <QSettings>
#include <algorithm>

#include "app/base/errors.h"
#include "app/lessons/lesson_file.h"
#include "ui/widgets/background_task.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::ui {
namespace {

constexpr auto group = "lessons";
constexpr auto filesKey = "lessons/files";
constexpr qsizetype mostFiles = 30;

/// Progress is stored by title, so that it survives a new copy of the file, and steps that move.
QString keyOf(const Course::Entry& entry) {
    const QByteArray digest = QCryptographicHash::hash(toQt(entry.lesson.title).toUtf8(), QCryptographicHash::Sha1);
    return QString("%1/%2-%3").arg(group, entry.path.isEmpty() ? "built-in" : "file", digest.toHex());
}

app::Lesson lessonIn(const QString& path) {
    return computeWhileDrawing([&] { return app::loadLesson(path.toStdString()); });
}

}  // namespace

Course::Course() {
    connect(&watch_, &FileWatch::changed, this, &Course::reload);
}

const std::vector<Course::Entry>& Course::entries() {
    if (!entries_.empty()) return entries_;
    for (const app::BuiltInLesson& lesson : app::builtInLessons())
        entries_.push_back({app::lessonFromText(lesson.text)});
    for (const QString& path : QSettings().value(filesKey).toStringList()) {
        if (!QFileInfo(path).isFile()) continue;
        try {
            entries_.push_back({app::loadLesson(path.toStdString()), path});
        } catch (const app::InputError&) {
            entries_.push_back(
                {{QFileInfo(path).fileName().toStdString(), tr("It has a fault. Click to see which.").toStdString()},
                 path});
        }
    }
    return entries_;
}

void Course::start(std::size_t entry) {
    const QString path = entries().at(entry).path;
    if (!path.isEmpty()) entries_[entry].lesson = lessonIn(path);
    entry_ = entry;
    watch_.watch(path.isEmpty() ? QStringList() : QStringList{path});
    const std::vector<bool> solved = solvedIn(entries_[entry]);
    goTo((std::ranges::find(solved, false) - solved.begin()) % solved.size());
}

void Course::openFile(const QString& path) {
    const QString whole = QFileInfo(path).absoluteFilePath();
    const std::size_t index = std::ranges::find(entries(), whole, &Entry::path) - entries().begin();
    if (index == entries_.size()) entries_.push_back({lessonIn(whole), whole});
    start(index);
    QStringList paths = QSettings().value(filesKey).toStringList();
    if (!paths.contains(whole)) paths << whole;
    QSettings().setValue(filesKey, paths.last(std::min(paths.size(), mostFiles)));
}

void Course::goTo(std::size_t step) {
    step_ = std::min(step, current()->lesson.steps.size() - 1);
    Q_EMIT stepChanged();
}

void Course::close() {
    if (!std::exchange(entry_, std::nullopt)) return;
    watch_.watch({});
    Q_EMIT stepChanged();
}

void Course::reload() {
    // Another thread may be saving the lesson's scene.
    if (isWaiting()) {
        watch_.remindLater();
        return;
    }
    try {
        entries_[*entry_].lesson = lessonIn(current()->path);
    } catch (const app::InputError& error) {
        Q_EMIT reloaded(tr("The lesson changed on disk and was not reloaded. %1").arg(sentenceOf(error)));
        return;
    }
    goTo(step_);
    Q_EMIT reloaded(tr("Reloaded %1, which changed on disk").arg(QFileInfo(current()->path).fileName()));
}

std::vector<bool> Course::solvedIn(const Entry& entry) {
    const QStringList titles = QSettings().value(keyOf(entry)).toStringList();
    std::vector<bool> solved;
    solved.reserve(entry.lesson.steps.size());
    for (const app::Step& step : entry.lesson.steps) solved.push_back(titles.contains(toQt(step.title)));
    return solved;
}

void Course::markSolved() {
    QSettings settings;
    QStringList titles = settings.value(keyOf(*current())).toStringList() << toQt(step()->title);
    titles.removeDuplicates();
    settings.setValue(keyOf(*current()), titles);
    Q_EMIT progressChanged();
}

void Course::forgetProgress() {
    close();
    QSettings().remove(group);
    entries_.clear();
    Q_EMIT progressChanged();
}

}  // namespace phantomscope::ui
