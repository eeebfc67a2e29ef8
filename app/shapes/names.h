#pragma once

#include <string>
#include <unordered_map>
#include <unordered_set>

#include "app/scene/shape_edit.h"

namespace phantomscope::app {

/// Gives new shapes names that no other has.
class Namer {
public:
    /// The names of the shapes at `leaving` are free.
    explicit Namer(const Shapes& shapes, const Indices& leaving = {});

    /// The name less any number at its end, with the first number that is free.
    std::string numbered(const std::string& name);
    /// The name itself, if that is free.
    std::string unique(const std::string& name) { return used_.insert(name).second ? name : numbered(name); }

private:
    std::unordered_set<std::string> used_;
    std::unordered_map<std::string, int> lastNumbers_;
};

}  // namespace phantomscope::app
