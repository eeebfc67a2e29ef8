#pragma once

#include <QObject>

#include "app/lessons/lesson.h"
#include "ui/document/file_watch.h"

namespace phantomscope::ui {

/// The lessons on offer, where the student is in them, and which steps they have solved.
class Course : public QObject {
    Q_OBJECT

public:
    struct Entry {
        app::Lesson lesson;  ///< With no steps if its file cannot be read now.
        QString path;        ///< Empty for one that is built in.
    };

    Course();

    /// The built-in lessons, and then the files opened before. They are read on first use.
    const std::vector<Entry>& entries();
    /// Goes to the first step that is not solved. Throws InputError for a file that cannot be read.
    void start(std::size_t entry);
    void openFile(const QString& path);
    void goTo(std::size_t step);
    void close();

    /// Null outside a lesson.
    const Entry* current() const { return entry_ ? &entries_[*entry_] : nullptr; }
    const app::Step* step() const { return entry_ ? &current()->lesson.steps[step_] : nullptr; }
    std::size_t stepIndex() const { return step_; }

    /// One for each step.
    static std::vector<bool> solvedIn(const Entry& entry);
    void markSolved();
    /// Also forgets which files were opened.
    void forgetProgress();

Q_SIGNALS:
    /// It is also sent when a step starts again, and when the lesson closes.
    void stepChanged();
    void progressChanged();
    void reloaded(const QString& message);

private:
    void reload();

    std::vector<Entry> entries_;
    std::optional<std::size_t> entry_;
    std::size_t step_ = 0;
    FileWatch watch_;
};

}  // namespace phantomscope::ui
