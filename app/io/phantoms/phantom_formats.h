// The readers and writers of other tools' phantoms, for import.cpp and convert.cpp. All throw InputError.
// Their text is checked UTF-8, and a phantom to be written has every shape switched on.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "app/io/phantoms/phantom_rules.h"
#include "app/scene/scene.h"

namespace phantomscope::app {

struct NumberRows;

/// One model of a TomoPhantom library.
struct LibraryModel {
    int number = 0;
    std::string title;    ///< The comment above it.
    std::string refusal;  ///< Why it cannot be opened, or empty.
};

// A phantom that the file does not name has an empty name. The first two readers take the rules that were asked for
// or recorded, and settle the rest. The other functions take settled rules.

/// Includes are found beside `path`, and added to `included`.
Phantom readForbild(std::string_view text, const std::filesystem::path& path, PhantomRules& rules,
                    std::vector<std::filesystem::path>& included, Notes& notes);
Phantom readTable(std::string_view text, PhantomRules& rules, Notes& notes);
Phantom readTomoPhantom(std::string_view text, int model, const PhantomRules& rules, Notes& notes);
/// The files of its materials are found near `path`, and added to `files`.
Phantom readXcist(std::string_view text, const std::filesystem::path& path, const PhantomRules& rules,
                  std::vector<std::filesystem::path>& files, Notes& notes);
bool looksLikeXcist(std::string_view text);

/// Lists the models without reading their objects, so none has a refusal.
std::vector<LibraryModel> listTomoPhantom(std::string_view text);
/// Lists them, and reads each one to find out whether it would be refused.
std::vector<LibraryModel> tryTomoPhantomModels(std::string_view text);
/// Whether a row above the numbers names the ten columns of a table.
bool hasTableHeader(const NumberRows& table);

/// A binary STL file of one shape, in millimetres. Empty if its clip planes leave nothing.
std::string stlBytes(const Shape& shape);
std::string scadText(const Phantom& phantom);
std::string forbildText(Phantom phantom, const PhantomRules& rules, Notes& notes);
std::string tableText(Phantom phantom, const PhantomRules& rules, bool commas, Notes& notes);
std::string latexText(const Phantom& phantom, const PhantomRules& rules, Notes& notes);

}  // namespace phantomscope::app
