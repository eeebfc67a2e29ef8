// The grammar of one FORBILD block: { "label" [Type: items] properties }.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "app/io/phantoms/forbild_tokens.h"
#include "gpu/geometry.h"

namespace phantomscope::app::forbild {

/// Names are in lower case and in English.
struct Block {
    std::string label;
    std::string_view type;
    std::map<std::string, double> numbers;
    std::map<std::string, gpu::Vec3> vectors;
    std::vector<gpu::Plane> clips;  ///< In the world, with unit normals.
    bool hasUnion = false;
    bool hasFormula = false;
};

/// `tokens` run from the opening brace to the closing one. Throws InputError.
Block parseBlock(std::span<const Token> tokens);

}  // namespace phantomscope::app::forbild
