// The phantom as a table for a paper, in the scene's own terms, so that it holds every kind of shape.
#include <algorithm>
#include <cmath>

#include "app/base/text_parsing.h"
#include "app/io/phantoms/file_frame.h"
#include "app/io/phantoms/phantom_formats.h"
#include "app/scene/fields.h"
#include "app/scene/shape_types.h"

namespace phantomscope::app {
namespace {

constexpr std::size_t rowsOnAPage = 40;

std::string escaped(std::string_view name) {
    std::string text;
    for (const char letter : name) {
        constexpr std::string_view byName = "\\~^<>|";
        constexpr std::array commands{"backslash", "asciitilde", "asciicircum", "less", "greater", "bar"};
        if (const std::size_t index = byName.find(letter); index != std::string_view::npos) {
            text += fmt::format("\\text{}{{}}", commands.at(index));
        } else if (std::string_view("{}$&#%_").find(letter) != std::string_view::npos) {
            text += {'\\', letter};
        } else {
            text += static_cast<unsigned char>(letter) < ' ' || letter == '\x7F' ? ' ' : letter;
        }
    }
    return text;
}

class Figures {
public:
    std::string operator()(double number) {
        const double shown = tidy(number, number * 1e8);
        rounded |= shown != tidy(number);
        return decimalOf(shown);
    }

    bool rounded = false;
};

std::string fullRow(std::string_view text) {
    return fmt::format("\\multicolumn{{13}}{{l}}{{{}}} \\\\\n", text);
}

std::string rowsOf(const Shape& shape, std::size_t number, Figures& figure) {
    std::string text = fmt::format("{} & {} & {} & ${}$", number, escaped(shape.name), traitsOf(shape.type).title,
                                   figure(shape.density));
    for (const Triple& triple : {shape.centerMm, shape.halfAxesMm, shape.rotationDeg}) {
        for (const double value : triple) text += fmt::format(" & ${}$", figure(value));
    }
    text += " \\\\\n";
    if (traitsOf(shape.type).tapers) {
        text += fullRow(fmt::format("\\quad radius at the top: ${}$ of that at the base", figure(shape.topScale)));
    }
    for (const ClipPlane& plane : shape.clipPlanes) {
        const gpu::Vec3 normal = tidy(glm::normalize(gpu::Vec3(plane[0], plane[1], plane[2])));
        text += fullRow(fmt::format(R"(\quad kept where $({}, {}, {}) \cdot l \le {}$, with $l$ in its own axes)",
                                    figure(normal.x), figure(normal.y), figure(normal.z), figure(plane[3])));
    }
    return text;
}

}  // namespace

std::string latexText(const Phantom& phantom, const PhantomRules& rules, Notes& notes) {
    Figures figure;
    std::string rows;
    for (std::size_t index = 0; index < phantom.shapes.size(); ++index) {
        rows += rowsOf(intoFile(phantom.shapes[index], rules), index + 1, figure);
    }
    const bool isLong = static_cast<std::size_t>(std::ranges::count(rows, '\n')) > rowsOnAPage;
    if (isLong) notes.emplace_back("the table is longer than a page, so it needs \\usepackage{longtable}");
    if (figure.rounded) notes.emplace_back("the numbers are rounded to 6 digits");

    const std::string_view environment = isLong ? "longtable" : "tabular";
    std::string text = fmt::format("\\begin{{{}}}{{rll*{{10}}{{r}}}}\n", environment) + fullRow(escaped(phantom.name));
    text += R"(\hline
No. & Name & Type & Density & $x_0$ & $y_0$ & $z_0$ & $a$ & $b$ & $c$ & $\alpha$ & $\beta$ & $\gamma$ \\
\hline
)" + rows + "\\hline\n";
    text += fullRow(fmt::format("Centres and half axes are in {}mm{}. {}.",
                                rules.scaleMm == 1 ? "" : fmt::format("units of {}~", decimalOf(rules.scaleMm.value())),
                                rules.axes == PhantomAxes::Rtk ? ", in RTK's axes" : "",
                                phantom.overlap == Overlap::Add ? "Densities add" : "The last shape at a point wins"));
    text += fullRow(R"(A shape is turned about its centre by $R_x(\alpha) R_y(\beta) R_z(\gamma)$, in degrees.)");
    return text + fmt::format("\\end{{{}}}\n", environment);
}

}  // namespace phantomscope::app
