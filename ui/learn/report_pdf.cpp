#include "ui/learn/report_pdf.h"

#include "ui/widgets/widget_factory.h"

#include <QBuffer>
#include <QPdfWriter>
#include <QTextCursor>
#include <QTextDocument>

namespace phantomscope::ui {

QString outcomeOf(const app::StepWork* work) {
    if (work != nullptr && work->answerShown) return QObject::tr("The answer was shown");
    if (work == nullptr || work->attempts.empty()) return QObject::tr("Not answered");
    if (!work->isSolved()) return QObject::tr("Not solved");
    return work->attempts.size() == 1 ? QObject::tr("Right at once")
                                      : QObject::tr("Right at attempt %1").arg(work->attempts.size());
}

bool earnsMark(const app::StepWork* work) {
    return work != nullptr && work->isSolved() && !work->answerShown;
}

QString scoreOf(const app::Lesson& lesson, const app::StudentReport& report) {
    const auto marks =
        std::ranges::count_if(lesson.steps, [&](const app::Step& step) { return earnsMark(report.find(step.title)); });
    return QObject::tr("%1 of %2 steps solved").arg(marks).arg(lesson.steps.size());
}

QByteArray pdfOf(const app::Lesson& lesson, const app::StudentReport& report) {
    QBuffer bytes;
    bytes.open(QIODevice::WriteOnly);
    QPdfWriter pdf(&bytes);
    pdf.setPageSize(QPageSize(QPageSize::A4));
    pdf.setTitle(toQt(lesson.title));
    pdf.setCreator("Phantomscope " PHANTOMSCOPE_VERSION);
    QTextDocument document;
    QTextCursor cursor(&document);
    const auto write = [&](const QString& text, double points = 10, double spaceAbove = 3) {
        QTextBlockFormat block;
        block.setTopMargin(spaceAbove);
        QTextCharFormat letters;
        letters.setFontPointSize(points);
        letters.setFontWeight(points > 10 ? QFont::Bold : QFont::Normal);
        letters.setForeground(Qt::black);
        if (!document.isEmpty()) cursor.insertBlock(block);
        cursor.insertText(text, letters);
    };
    write(toQt(lesson.title), 18);
    write(toQt(report.student) + ", " + toQt(report.date) + ": " + scoreOf(lesson, report));
    for (const app::Step& step : lesson.steps) {
        const app::StepWork* work = report.find(step.title);
        write(QString("%1. %2: %3")
                  .arg(QString::number(&step - lesson.steps.data() + 1), toQt(step.title), outcomeOf(work).toLower()),
              12, 18);
        write(toQt(step.task.text));
        if (work == nullptr) continue;
        for (const app::Attempt& attempt : work->attempts) {
            write(QObject::tr("Attempt %1: %2%3")
                      .arg(QString::number(&attempt - work->attempts.data() + 1),
                           attempt.answer.empty() ? "" : toQt(attempt.answer) + " – ", toQt(attempt.verdict)));
        }
        const QImage picture =
            QImage::fromData(QByteArray::fromBase64(QByteArray::fromStdString(work->picture)), "PNG");
        if (picture.isNull()) continue;
        QTextImageFormat format;
        format.setName(QString("picture:%1").arg(&step - lesson.steps.data()));
        const QSizeF size = QSizeF(picture.size()).scaled(440, 290, Qt::KeepAspectRatio);
        format.setWidth(size.width());
        format.setHeight(size.height());
        document.addResource(QTextDocument::ImageResource, format.name(), picture);
        write({}, 10, 6);
        cursor.insertImage(format);
    }
    document.print(&pdf);
    return bytes.data();
}

}  // namespace phantomscope::ui
