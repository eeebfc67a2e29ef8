// The functions that return an array: NumPy's, or with the keyword `on_device` one on the card.
#pragma once

#include <pybind11/pybind11.h>

namespace phantomscope::app::python {

void defineArrayFunctions(pybind11::module_& module);

}  // namespace phantomscope::app::python
