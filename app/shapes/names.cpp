#include "app/shapes/names.h"

#include <algorithm>

namespace phantomscope::app {

Namer::Namer(const Shapes& shapes, const Indices& leaving) {
    used_.reserve(shapes.size());
    for (std::size_t index = 0; index < shapes.size(); ++index) {
        if (!std::ranges::binary_search(leaving, index)) used_.insert(shapes[index].name);
    }
}

std::string Namer::numbered(const std::string& name) {
    const std::string stem = stemOfName(name);
    // A name without a number stands for the first.
    int& number = lastNumbers_.try_emplace(stem, used_.contains(stem) ? 1 : 0).first->second;
    for (;;) {
        const auto entry = used_.insert(stem + " " + std::to_string(++number));
        if (entry.second) return *entry.first;
    }
}

}  // namespace phantomscope::app
