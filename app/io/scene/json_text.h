// JSON text to a document, with the checks that the library leaves out.
#pragma once

#include <nlohmann/json.hpp>
#include <string_view>

namespace phantomscope::app {

using Json = nlohmann::json;

/// Accepts comments and a byte-order mark. Throws an InputError with the line of a syntax error, or the path of a
/// repeated key, of nesting that is too deep, or of a list longer than any scene's.
Json parseJson(std::string_view text);

}  // namespace phantomscope::app
