// The lesson format. A lesson names no other file, and its text is only ever shown as it is.
#pragma once

#include <filesystem>

#include "app/lessons/lesson.h"

namespace phantomscope::app {

/// Throws an InputError with the line or the key of the fault.
Lesson lessonFromText(std::string_view text, std::string_view student = {});
/// The same, and the error names the file.
Lesson loadLesson(const std::filesystem::path& path, std::string_view student = {});

/// The text of a lesson file, or of the built-in "lesson:NAME". Throws InputError.
std::string textOfLesson(const std::string& source);

/// Whether the file says that it is a lesson, even a broken one.
bool isLessonFile(const std::filesystem::path& path);

/// One of resources/lessons/, which are compiled in.
struct BuiltInLesson {
    std::string_view name;
    std::string_view text;
};

/// The lessons come in the order in which they are meant to be taken.
std::span<const BuiltInLesson> builtInLessons();

}  // namespace phantomscope::app
