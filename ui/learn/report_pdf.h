#pragma once

#include "app/lessons/lesson.h"
#include "app/lessons/student_report.h"

#include <QByteArray>
#include <QString>

namespace phantomscope::ui {

/// Such as "Right at attempt 2". `work` may be null.
QString outcomeOf(const app::StepWork* work);

bool earnsMark(const app::StepWork* work);
/// Such as "3 of 4 steps solved".
QString scoreOf(const app::Lesson& lesson, const app::StudentReport& report);

/// The report on A4, with each step's task, attempts and picture.
QByteArray pdfOf(const app::Lesson& lesson, const app::StudentReport& report);

}  // namespace phantomscope::ui
