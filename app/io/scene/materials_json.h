// The two lists of a scene file that hold names beside numbers: a phantom's materials, and a tube's filters.
#pragma once

#include "app/io/scene/json_entry.h"
#include "app/scene/scene.h"

namespace phantomscope::app {

/// These check the form. The names are looked up with the whole scene.
Mixtures mixturesFromJson(const JsonEntry& list);
Sheets sheetsFromJson(const JsonEntry& list);

std::string mixturesToText(const Mixtures& mixtures);
std::string sheetsToText(const Sheets& sheets);

}  // namespace phantomscope::app
