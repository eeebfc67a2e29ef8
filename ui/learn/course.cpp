#include "ui/learn/course.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QDir>
#include <QFileInfo>
#include <QRandomGenerator>
#include <QSettings>
#include <QStandardPaths>
#include <algorithm>

#include "app/base/atomic_file.h"
#include "app/base/errors.h"
#include "app/base/text_file.h"
#include "app/lessons/artefact_case.h"
#include "app/lessons/lesson_file.h"
#include "app/lessons/variation.h"
#include "ui/views/figure.h"
#include "ui/widgets/background_task.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::ui {
namespace {

constexpr auto group = "lessons";
constexpr auto filesKey = "lessons/files";
constexpr auto studentKey = "lessons/student";
constexpr auto nextCaseKey = "lessons/nextCase";
constexpr qsizetype mostFiles = 30;

/// Progress is stored by title, so that it survives a new copy of the file, and steps that move.
QString keyOf(const Course::Entry& entry) {
    if (entry.caseNumber) return QString("%1/case").arg(group);
    const std::string name =
        entry.lesson.title + (entry.student.isEmpty() ? "" : '\n' + app::plainNameOf(entry.student.toStdString()));
    const QByteArray digest = QCryptographicHash::hash(toQt(name).toUtf8(), QCryptographicHash::Sha1);
    return QString("%1/%2-%3").arg(group, entry.path.isEmpty() ? "built-in" : "file", digest.toHex());
}

QDir dataFolder() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/phantomscope";
}

std::string workPathOf(const Course::Entry& entry) {
    return dataFolder().filePath(keyOf(entry) + ".json").toStdString();
}

Course::Entry entryOf(const QString& path, const QString& student) {
    app::Lesson lesson = app::loadLesson(path.toStdString(), student.toStdString());
    const bool varies = lesson.variesByStudent;
    return {std::move(lesson), path, varies ? student : QString()};
}

Course::Entry entryIn(const QString& path) {
    return computeWhileDrawing([&, student = Course::student()] { return entryOf(path, student); });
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
            entries_.push_back(entryOf(path, student()));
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
    if (!path.isEmpty()) entries_[entry] = entryIn(path);
    begin(entry);
}

void Course::begin(std::size_t entry) {
    const QString path = entries_[entry].path;
    entry_ = entry;
    case_.reset();
    loadWork();
    watch_.watch(path.isEmpty() ? QStringList() : QStringList{path});
    const std::vector<bool> solved = solvedIn(entries_[entry]);
    goTo((std::ranges::find(solved, false) - solved.begin()) % solved.size());
}

void Course::openFile(const QString& path) {
    const QString whole = QFileInfo(path).absoluteFilePath();
    const std::size_t index = std::ranges::find(entries(), whole, &Entry::path) - entries().begin();
    Entry entry = entryIn(whole);
    entries_.resize(std::max(entries_.size(), index + 1));
    entries_[index] = std::move(entry);
    begin(index);
    QStringList paths = QSettings().value(filesKey).toStringList();
    if (!paths.contains(whole)) paths << whole;
    QSettings().setValue(filesKey, paths.last(std::min(paths.size(), mostFiles)));
}

void Course::startCase(std::optional<int> number) {
    QSettings settings;
    const int next = settings.value(nextCaseKey, QRandomGenerator::global()->bounded(1, 1000) * 8).toInt();
    const int chosen = std::clamp(number.value_or(next), 1, app::mostArtefactCases);
    settings.setValue(nextCaseKey, chosen % app::mostArtefactCases + 1);
    entry_.reset();
    case_ = {.lesson = app::artefactCase(chosen), .caseNumber = chosen};
    settings.remove(keyOf(*case_));
    work_ = {case_->lesson.title};
    watch_.watch({});
    goTo(0);
}

void Course::goTo(std::size_t step) {
    step_ = std::min(step, current()->lesson.steps.size() - 1);
    Q_EMIT stepChanged();
}

void Course::close() {
    if (current() == nullptr) return;
    entry_.reset();
    case_.reset();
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
        entries_[*entry_] = entryIn(current()->path);
    } catch (const app::InputError& error) {
        Q_EMIT told(tr("The lesson changed on disk and was not reloaded. %1").arg(sentenceOf(error)));
        return;
    }
    loadWork();
    goTo(step_);
    Q_EMIT told(tr("Reloaded %1, which changed on disk").arg(QFileInfo(current()->path).fileName()));
}

std::vector<bool> Course::solvedIn(const Entry& entry) {
    const QStringList titles = QSettings().value(keyOf(entry)).toStringList();
    std::vector<bool> solved;
    solved.reserve(entry.lesson.steps.size());
    for (const app::Step& step : entry.lesson.steps) solved.push_back(titles.contains(toQt(step.title)));
    return solved;
}

QString Course::student() {
    return QSettings().value(studentKey).toString();
}

void Course::setStudent(const QString& name) {
    QSettings().setValue(studentKey, name.simplified());
}

void Course::loadWork() {
    work_ = {current()->lesson.title};
    isStoredWorkUnread_ = false;
    if (!app::isNameTaken(workPathOf(*current()))) return;
    try {
        work_ = app::reportFromText(app::readText(workPathOf(*current())));
    } catch (const app::InputError& error) {
        isStoredWorkUnread_ = true;
        Q_EMIT told(tr("Your earlier attempts could not be read. %1").arg(sentenceOf(error)));
    }
}

void Course::setStoredWorkAside() {
    QFile stored(toQt(workPathOf(*current())));
    const QString aside = stored.fileName() + QDateTime::currentDateTimeUtc().toString(".yyyyMMdd-HHmmss-zzz");
    if (stored.exists()) {
        if (!stored.rename(aside))
            throw app::MachineError("cannot set the earlier ones aside: {}", stored.errorString().toStdString());
        Q_EMIT told(tr("The attempts that could not be read are kept as %1").arg(aside));
    }
    isStoredWorkUnread_ = false;
}

void Course::saveWork() {
    if (case_) return;
    try {
        dataFolder().mkpath(group);
        if (isStoredWorkUnread_) setStoredWorkAside();
        app::AtomicFile file(workPathOf(*current()));
        file.write(app::reportToText(work_));
        file.commit();
    } catch (const app::DiagnosedError& error) {
        Q_EMIT told(tr("Your attempts will be lost when the lesson closes. %1").arg(sentenceOf(error)));
    }
}

void Course::noteAnswerShown() {
    app::StepWork& work = work_.workOn(step()->title);
    work.answerShown = work.answerShown || !work.isSolved();
    saveWork();
}

void Course::addAttempt(const app::Attempt& attempt, std::optional<app::Situation> situation, const QImage& picture) {
    if (app::StepWork& work = work_.workOn(step()->title); !work.isSolved()) {
        work.attempts.resize(std::min(work.attempts.size(), app::maxAttempts - 1));
        work.attempts.push_back(attempt);
        work.situation = std::move(situation);
        work.picture = picture.isNull() ? "" : QByteArray::fromStdString(pngOf(picture)).toBase64().toStdString();
        saveWork();
    }
    if (!attempt.right) return;
    QSettings settings;
    QStringList titles = settings.value(keyOf(*current())).toStringList() << toQt(step()->title);
    titles.removeDuplicates();
    settings.setValue(keyOf(*current()), titles);
    Q_EMIT progressChanged();
}

void Course::forgetProgress() {
    close();
    QSettings().remove(group);
    QDir(dataFolder().filePath(group)).removeRecursively();
    entries_.clear();
    Q_EMIT progressChanged();
}

}  // namespace phantomscope::ui
