#pragma once

#include "ui/document/document_files.h"
#include "ui/learn/course.h"

#include <QMenu>

namespace phantomscope::ui {

/// The student's name and report, and the teacher's check and marks.
class HomeworkActions : public QObject {
    Q_OBJECT

public:
    HomeworkActions(Course& course, const DocumentFiles& files, QWidget* window);

    void addTo(QMenu* menu);
    QAction* exportAction() const { return export_; }
    /// False if the student gives none.
    bool askForName(const QString& why);

Q_SIGNALS:
    void done(const QString& message);

private:
    /// A message gives the cause of any error.
    void attempt(const QString& failure, void (HomeworkActions::*act)());
    void changeName();
    void exportReport();
    void checkLesson();
    void gradeReports();
    /// The open lesson, or else a file that the user picks. Empty if they do not.
    std::string askForLesson();

    Course& course_;
    const DocumentFiles& files_;
    QWidget* window_;
    QAction* export_ = nullptr;
};

}  // namespace phantomscope::ui
