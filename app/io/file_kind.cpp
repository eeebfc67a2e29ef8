// Telling files apart by their content.
#include <fstream>

#include "app/base/foreign_format.h"
#include "app/base/spelling.h"
#include "app/base/text_parsing.h"
#include "app/io/geometry/geometry_formats.h"
#include "app/io/import.h"
#include "app/io/phantoms/phantom_formats.h"
#include "app/io/scene/scene_file.h"
#include "app/io/tables/number_rows.h"

namespace phantomscope::app {
namespace {

constexpr std::size_t beginningBytes = std::size_t{1} << 20U;

/// Skips white space, and the comments that scenes and FORBILD share.
std::string_view fromContent(std::string_view text) {
    for (text = trimmed(text); text.starts_with("//") || text.starts_with("/*");) {
        const bool toLineEnd = text[1] == '/';
        const std::size_t end = toLineEnd ? text.find_first_of("\r\n") : text.find("*/", 2);
        text = end == std::string_view::npos ? "" : trimmed(text.substr(end + (toLineEnd ? 0 : 2)));
    }
    return text;
}

/// After its brace and any label, a FORBILD block has a bracket. JSON has a colon there.
bool opensBlock(std::string_view afterBrace) {
    std::string_view rest = fromContent(afterBrace.substr(0, 4096));
    if (rest.starts_with('"')) rest = fromContent(rest.substr(rest.find('"', 1) + 1));
    return rest.starts_with('[');
}

bool looksLikeForbild(std::string_view text) {
    for (std::size_t brace = text.find('{'); brace != std::string_view::npos; brace = text.find('{', brace + 1)) {
        if (opensBlock(text.substr(brace + 1))) return true;
    }
    for (Lines lines(text); lines.next();) {
        const std::string_view line = trimmed(lines.text());
        if (line.starts_with("#include") || line.starts_with("#define ") || line.starts_with("#define\t")) return true;
    }
    return false;
}

bool looksLikeTomoPhantom(std::string_view text) {
    bool inModel = false;
    for (Lines lines(text); lines.next();) {
        const std::size_t colon = lines.text().find(':');
        const std::string key = colon > 40 ? "" : lowerCase(trimmed(lines.text().substr(0, colon)));
        if (inModel && (key == "components" || key == "object")) return true;
        inModel |= key == "model";
    }
    return false;
}

FileKind kindOfNumbers(std::string_view text) {
    NumberRows table;
    try {
        table = splitRows(text, 2);
    } catch (const InputError&) {
        return FileKind::Table;
    }
    if (table.rows.empty()) return FileKind::Unknown;
    const std::size_t count = table.rows.front().filled().size();
    if (count == 10 || hasTableHeader(table)) return FileKind::Table;
    if (hasAngleHeader(table) && count < 10) return FileKind::Geometry;
    return count == 1 || count == 12 || count == 13 || table.rows.size() == 1 ? FileKind::Geometry : FileKind::Table;
}

}  // namespace

FileKind kindOfText(std::string_view text) {
    text = withoutByteOrderMark(text).substr(0, beginningBytes);
    const std::string_view content = fromContent(text);
    if (content.starts_with('{')) return opensBlock(content.substr(1)) ? FileKind::Forbild : FileKind::Scene;
    if (content.starts_with('<')) return FileKind::Geometry;
    if (text.find('\0') != std::string_view::npos) return FileKind::Unknown;
    if (isNikonScan(text) || isNikonAngles(text)) return FileKind::Geometry;
    if (looksLikeXcist(text)) return FileKind::Xcist;
    if (looksLikeForbild(text)) return FileKind::Forbild;
    if (looksLikeTomoPhantom(text)) return FileKind::TomoPhantom;
    // A scene that is broken at its start gets the JSON reader's message.
    if (text.find("\"phantomscope-scene\"") != std::string_view::npos) return FileKind::Scene;
    const FileKind kind = kindOfNumbers(text);
    return kind == FileKind::Unknown && content.starts_with('[') ? FileKind::Scene : kind;
}

FileKind kindOfFile(std::string_view source) {
    if (source.starts_with(presetPrefix)) return FileKind::Scene;
    std::error_code error;
    if (!std::filesystem::is_regular_file(source, error) || foreignFormatOf(source)) return FileKind::Unknown;
    std::ifstream file(std::filesystem::path(source), std::ios::binary);
    std::string beginning(beginningBytes, '\0');
    file.read(beginning.data(), std::ssize(beginning));
    beginning.resize(file.gcount());
    return kindOfText(beginning);
}

std::string_view nameOf(FileKind kind) {
    constexpr std::array names{"scene", "forbild", "table", "tomophantom", "xcist", "geometry", "unknown"};
    return names.at(static_cast<std::size_t>(kind));
}

std::string_view titleOf(FileKind kind) {
    constexpr std::array titles{"a scene",          "a FORBILD phantom", "a phantom3d table", "a TomoPhantom library",
                                "an XCIST phantom", "a geometry file",   "an unknown file"};
    return titles.at(static_cast<std::size_t>(kind));
}

}  // namespace phantomscope::app
