// Turns a call's keywords into a request. phantomscope/_keywords.py has checked all but the choices.
#pragma once

#include <pybind11/pybind11.h>

#include <span>

#include "app/commands/compare.h"
#include "app/commands/physics.h"
#include "app/commands/reconstruct.h"

namespace phantomscope::app::python {

namespace py = pybind11;

/// The place of `value` among the names, in any letter case. Throws an InputError that lists them.
std::size_t indexOf(std::string_view keyword, py::handle value, std::span<const std::string_view> names);

/// Empty if the keyword is absent. `names` are in the order of the enumeration.
template <class Enum>
std::optional<Enum> choiceOf(const py::dict& keywords, const char* keyword, std::span<const std::string_view> names) {
    if (!keywords.contains(keyword)) return {};
    return static_cast<Enum>(indexOf(keyword, keywords[keyword], names));
}

bool wantsCardArray(const py::dict& keywords);
Request requestOf(const py::dict& keywords);
CompareOptions compareOptionsOf(const py::dict& keywords, double tolerance);
MaterialsQuery materialsQueryOf(const py::dict& keywords);
/// These three borrow any array from the keywords.
GivenStack stackOf(const py::dict& keywords);
GivenValues valuesOf(const py::dict& keywords);
ReconstructionOptions reconstructionOptionsOf(const py::dict& keywords);

}  // namespace phantomscope::app::python
