#include "app/io/tables/spreadsheet_text.h"

#include "app/base/spelling.h"
#include "app/base/text_parsing.h"

#include <algorithm>

namespace phantomscope::app {

std::string textCell(std::string_view text, char separator) {
    const std::string_view bare = trimmed(text);
    const bool hasWord =
        std::ranges::any_of(bare, [](char letter) { return isLetter(letter) && letter != 'e' && letter != 'E'; });
    const bool isValue = !bare.empty() && (std::string_view("=+-@").find(bare.front()) != std::string_view::npos ||
                                           (!hasWord && std::ranges::any_of(bare, isDigit)) ||
                                           lowerCase(bare) == "true" || lowerCase(bare) == "false");
    std::string cell = isValue ? "'" : "";
    for (const char letter : text)
        cell += letter == '"' ? "\"\"" : std::string(1, static_cast<unsigned char>(letter) < ' ' ? ' ' : letter);
    return cell.find_first_of(std::string{'"', ';', separator}) == std::string::npos ? cell : '"' + cell + '"';
}

}  // namespace phantomscope::app
