#pragma once

#include <QImage>
#include <QObject>

#include "app/lessons/lesson.h"
#include "app/lessons/student_report.h"
#include "ui/document/file_watch.h"

namespace phantomscope::ui {

/// The lessons on offer, where the student is in them, and which steps they have solved.
class Course : public QObject {
    Q_OBJECT

public:
    struct Entry {
        app::Lesson lesson;             ///< With no steps if its file cannot be read now.
        QString path;                   ///< Empty for one that is built in.
        QString student;                ///< Whose numbers it has, if it varies.
        std::optional<int> caseNumber;  ///< Of Name the Artefact.
    };

    Course();

    /// The built-in lessons, and then the files opened before. They are read on first use.
    const std::vector<Entry>& entries();
    /// Goes to the first step that is not solved. Throws InputError for a file that cannot be read.
    void start(std::size_t entry);
    void openFile(const QString& path);
    /// Of Name the Artefact. Without a number, the one after the last.
    void startCase(std::optional<int> number = std::nullopt);
    void goTo(std::size_t step);
    void close();

    /// Null outside a lesson.
    const Entry* current() const { return entry_ ? &entries_[*entry_] : case_ ? &*case_ : nullptr; }
    const app::Step* step() const { return current() != nullptr ? &current()->lesson.steps[step_] : nullptr; }
    std::size_t stepIndex() const { return step_; }

    /// One for each step.
    static std::vector<bool> solvedIn(const Entry& entry);
    /// The attempts at the current lesson.
    const app::StudentReport& work() const { return work_; }
    /// These two do nothing more once the step has a right attempt. A goal has a situation.
    void addAttempt(const app::Attempt& attempt, std::optional<app::Situation> situation, const QImage& picture);
    void noteAnswerShown();

    static QString student();
    /// A lesson that varies takes the numbers of this name when it is next started.
    static void setStudent(const QString& name);

    /// Also forgets which files were opened.
    void forgetProgress();

Q_SIGNALS:
    /// It is also sent when a step starts again, and when the lesson closes.
    void stepChanged();
    void progressChanged();
    void told(const QString& message);

private:
    void begin(std::size_t entry);
    void reload();
    void loadWork();
    /// Throws MachineError.
    void setStoredWorkAside();
    void saveWork();

    std::vector<Entry> entries_;
    std::optional<std::size_t> entry_;
    std::optional<Entry> case_;
    app::StudentReport work_;
    bool isStoredWorkUnread_ = false;
    std::size_t step_ = 0;
    FileWatch watch_;
};

}  // namespace phantomscope::ui
