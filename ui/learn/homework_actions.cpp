#include "ui/learn/homework_actions.h"

#include "app/base/atomic_file.h"
#include "app/lessons/grade.h"
#include "app/lessons/lesson_check.h"
#include "app/lessons/lesson_file.h"
#include "ui/learn/report_pdf.h"
#include "ui/widgets/waiting.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

#include <QDate>
#include <QFileDialog>
#include <QInputDialog>

namespace phantomscope::ui {
namespace {

/// As much as a message box has room for.
QString firstLinesOf(const std::string& text) {
    constexpr int mostLines = 16;
    const QStringList lines = toQt(text).trimmed().split('\n');
    return lines.mid(0, mostLines).join('\n') + (lines.size() > mostLines ? "\n…" : "");
}

}  // namespace

HomeworkActions::HomeworkActions(Course& course, const DocumentFiles& files, QWidget* window)
    : QObject(window), course_(course), files_(files), window_(window) {}

void HomeworkActions::addTo(QMenu* menu) {
    const auto add = [&](const QString& text, const QString& failure, void (HomeworkActions::*act)()) {
        return menu->addAction(text, this, [this, failure, act] { attempt(failure, act); });
    };
    add(tr("&Your Name…"), tr("The lesson was not opened."), &HomeworkActions::changeName);
    export_ = add(tr("&Export My Report…"), tr("The report was not exported."), &HomeworkActions::exportReport);
    const auto follow = [this] { export_->setEnabled(course_.current() != nullptr && !course_.current()->caseNumber); };
    connect(&course_, &Course::stepChanged, this, follow);
    follow();
    QMenu* teacher = menu->addMenu(tr("For &Teachers"));
    teacher->addAction(tr("&Check the Lesson…"), this,
                       [this] { attempt(tr("The lesson was not checked."), &HomeworkActions::checkLesson); });
    teacher->addAction(tr("&Grade Reports…"), this,
                       [this] { attempt(tr("Nothing was marked."), &HomeworkActions::gradeReports); });
}

void HomeworkActions::attempt(const QString& failure, void (HomeworkActions::*act)()) {
    try {
        (this->*act)();
    } catch (const app::DiagnosedError& error) {
        showMessage(window_, QMessageBox::Warning, failure, sentenceOf(error));
    }
}

bool HomeworkActions::askForName(const QString& why) {
    const QString name = QInputDialog::getText(window_, tr("Your Name"), why, QLineEdit::Normal, Course::student())
                             .simplified()
                             .left(200);
    if (!name.isEmpty()) Course::setStudent(name);
    return !name.isEmpty();
}

void HomeworkActions::changeName() {
    const Course::Entry* entry = course_.current();
    if (askForName(tr("The name for your reports:")) && entry != nullptr && entry->lesson.variesByStudent)
        course_.openFile(QString(entry->path));
}

void HomeworkActions::exportReport() {
    // The answers to a lesson that varies hold only for the name that it was taken under.
    if (course_.current()->student.isEmpty() && !askForName(tr("The name for this report:"))) return;
    const Course::Entry entry = *course_.current();
    app::StudentReport report = course_.work();
    const QString student = entry.lesson.variesByStudent ? entry.student : Course::student();
    report.student = student.toStdString();
    report.date = QDate::currentDate().toString(Qt::ISODate).toStdString();
    const QString stem = QString(toQt(entry.lesson.title) + " " + student)
                             .replace(QRegularExpression(R"([^\p{L}\p{N}]+)"), "-")
                             .left(60);
    const QFileInfo chosen(askWhereToSave(window_, tr("Report, with its JSON file"), stem, "pdf"));
    if (chosen.filePath().isEmpty()) return;
    const bool hasEnding = QStringList{"pdf", "json"}.contains(chosen.suffix(), Qt::CaseInsensitive);
    const QString base = hasEnding ? chosen.filePath().chopped(chosen.suffix().size() + 1) : chosen.filePath();
    const std::filesystem::path pdf = (base + ".pdf").toStdString(), json = (base + ".json").toStdString();
    app::checkSparesInputs({pdf, json}, {entry.path.toStdString()});
    for (const QString& path : {base + ".pdf", base + ".json"}) {
        const ExportTarget sparesInputs(path, files_);
        if (path != chosen.filePath() && QFileInfo::exists(path) &&
            showMessage(window_, QMessageBox::Question, tr("Replace “%1”?").arg(QFileInfo(path).fileName()),
                        tr("A report is a PDF and a JSON file of the same name."), QMessageBox::Yes | QMessageBox::No,
                        QMessageBox::No) != QMessageBox::Yes)
            return;
    }
    app::AtomicFile file(pdf);
    file.write(pdfOf(entry.lesson, report).toStdString());
    file.addCompanion(json).write(app::reportToText(report));
    file.commit();
    Q_EMIT done(tr("Exported %1.pdf and .json. Hand in both.").arg(base));
}

std::string HomeworkActions::askForLesson() {
    const Course::Entry* entry = course_.current();
    if (entry == nullptr || entry->caseNumber)
        return QFileDialog::getOpenFileName(window_, tr("Choose the Lesson"), {}, tr("Lessons (*.json);;All files (*)"))
            .toStdString();
    return entry->path.isEmpty() ? "lesson:" + std::string(app::builtInLessons()[entry - course_.entries().data()].name)
                                 : entry->path.toStdString();
}

void HomeworkActions::checkLesson() {
    const std::string lesson = askForLesson();
    app::Report check;
    if (lesson.empty() || !workInDialog(window_, tr("Working through the lesson…"), [&](const gpu::StopCheck& stop) {
            check = app::checkLesson(lesson, {}, stop);
        }))
        return;
    const bool passed = check["passed"];
    if (!passed)
        std::erase_if(check["steps"].get_ref<app::Report::array_t&>(),
                      [](const app::Report& row) { return row["status"] == "ok"; });
    showMessage(window_, passed ? QMessageBox::Information : QMessageBox::Warning,
                passed ? tr("The lesson passes.") : tr("The lesson has faults."),
                firstLinesOf(app::textOfCheckedSteps(check)));
}

void HomeworkActions::gradeReports() {
    const std::string lesson = askForLesson();
    if (lesson.empty()) return;
    std::vector<std::string> reports;
    for (const QString& path :
         QFileDialog::getOpenFileNames(window_, tr("Choose the Reports"), {}, tr("Reports (*.json);;All files (*)")))
        reports.push_back(path.toStdString());
    const QString path = reports.empty() ? QString() : askWhereToSave(window_, tr("Table of marks"), "marks", "csv");
    if (path.isEmpty()) return;
    const ExportTarget sparesInputs(path, files_);
    app::Report marks;
    const auto grade = [&](const gpu::StopCheck& stop) {
        marks = app::gradeReports({.output = path.toStdString(), .force = true, .interrupted = stop}, lesson, reports);
    };
    if (workInDialog(window_, tr("Working the answers out…"), grade))
        showMessage(window_, marks["all_marked"].get<bool>() ? QMessageBox::Information : QMessageBox::Warning,
                    tr("Saved %1").arg(path), firstLinesOf(app::textOfMarks(marks)));
}

}  // namespace phantomscope::ui
