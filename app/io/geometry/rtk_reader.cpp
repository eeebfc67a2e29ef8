// RTK's geometry file, read as RTK reads it: a value lasts until the next of its name, wherever that stands.
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <pugixml.hpp>
#include <set>

#include "app/base/spelling.h"
#include "app/base/text_parsing.h"
#include "app/io/geometry/geometry_formats.h"
#include "app/io/geometry/rtk_views.h"

namespace phantomscope::app {
namespace {

constexpr std::string_view rootName = "RTKThreeDCircularGeometry";
/// RTK's own bound on each entry.
constexpr double matrixTolerance = 0.001;

class Reader {
public:
    explicit Reader(std::string_view text) : text_(text) {}

    void readRoot(const pugi::xml_node& root) {
        if (root.name() != rootName) {
            refuse(root, fmt::format("this XML is {:?}, and RTK's geometry is {:?}", excerpt(root.name()), rootName));
        }
        if (const std::string_view version = root.attribute("version").value(); version != "2" && version != "3") {
            refuse(root, fmt::format("the version is {:?}, and only 2 and 3 are read", excerpt(version)));
        }
        for (const pugi::xml_node& node : root.children()) {
            if (lowerCase(node.name()) != "projection") {
                readElement(node);
                continue;
            }
            matrix_.clear();
            for (const pugi::xml_node& child : node.children()) readElement(child);
            addView(node);
        }
        if (views.empty()) refuse(root, "there is no Projection, and a scan needs a view");
    }

    std::vector<RtkView> views;
    std::set<std::string_view> ignored;
    bool lacksMatrix = false;

private:
    [[noreturn]] void refuse(const pugi::xml_node& node, std::string_view cause) const {
        throw InputError("line {}: {}", lineAt(text_, node.offset_debug()), cause);
    }

    [[noreturn]] void refuseMisspelt(const pugi::xml_node& node) const {
        std::vector<std::string_view> names;
        names.reserve(rtkElements.size());
        for (const RtkElement& element : rtkElements) names.push_back(element.name);
        refuse(node,
               fmt::format("{:?} is unknown, and no Matrix shows that it does not matter; delete it, or write {:?}",
                           excerpt(node.name()), nearestWord(excerpt(node.name()), names)));
    }

    std::vector<double> numbersIn(const pugi::xml_node& node, std::size_t count) const {
        std::string content;
        for (const pugi::xml_node& part : node.children()) content += part.value();
        std::vector<double> numbers;
        for (const std::string_view word : wordsOf(content)) {
            const std::optional<double> number = numberIn(word);
            if (!number) refuse(node, fmt::format("{:?} is not a number with a decimal point", excerpt(word)));
            numbers.push_back(*number);
        }
        if (numbers.size() != count) {
            refuse(node, fmt::format("{} has {} numbers, and needs {}", node.name(), numbers.size(), count));
        }
        return numbers;
    }

    void readElement(const pugi::xml_node& node) {
        if (node.type() != pugi::node_element) return;
        std::string name = lowerCase(node.name());
        if (name == "angle") name = "gantryangle";
        const auto* known = std::ranges::find_if(rtkElements, [&](const RtkElement& element) {
            return element.name.size() == name.size() && lowerCase(element.name) == name;
        });
        if (known != rtkElements.end()) {
            current_.*known->value = numbersIn(node, 1).front();
        } else if (name == "matrix") {
            matrix_ = numbersIn(node, 12);
        } else {
            if (ignored.size() < 20) ignored.insert(excerpt(node.name()));
            const auto holds = [&](std::string_view part) { return name.find(part) != std::string::npos; };
            // The Matrix vouches for every parameter but the radius.
            if (holds("cylind")) refuseMisspelt(node);
            if (!suspect_ && std::ranges::any_of(wordsOf("angle gantry offset distance source"), holds))
                suspect_ = node;
        }
    }

    void addView(const pugi::xml_node& node) {
        if (views.size() == maxViews) refuse(node, fmt::format("there are more views than the limit of {}", maxViews));
        const RtkView& first = views.empty() ? current_ : views.front();
        const bool parallel = current_.sourceToDetector == 0;
        if (parallel != (first.sourceToDetector == 0)) {
            refuse(node, "parallel and divergent views are mixed; a SourceToDetectorDistance of 0 means parallel");
        }
        if (current_.curveRadius != first.curveRadius || current_.curveRadius < 0) {
            refuse(node, "RadiusCylindricalDetector must be the same in every view, and not negative");
        }
        if (parallel && current_.curveRadius != 0) refuse(node, "RTK's parallel beam cannot have a curved detector");
        if (matrix_.empty() && suspect_) refuseMisspelt(suspect_);
        lacksMatrix |= matrix_.empty();
        const std::array expected = current_.matrix();
        for (std::size_t index = 0; index < matrix_.size(); ++index) {
            if (std::abs(matrix_[index] - expected.at(index)) <= matrixTolerance) continue;
            refuse(node, fmt::format("entry {} of this view's Matrix is {}, but its parameters give {}; RTK refuses "
                                     "that too, so write the file again",
                                     index + 1, matrix_[index], expected.at(index)));
        }
        views.push_back(current_);
    }

    std::string_view text_;
    RtkView current_;
    pugi::xml_node suspect_;  ///< The first unknown element that may be a misspelt parameter.
    std::vector<double> matrix_;
};

}  // namespace

std::vector<gpu::Pose> readRtkGeometry(std::string_view text, Scanner& scanner, Notes& notes) {
    pugi::xml_document document;
    const auto result = document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!result) {
        throw InputError("line {}: the XML is broken ({}); is the file cut short?", lineAt(text, result.offset),
                         result.description());
    }
    Reader reader(text);
    reader.readRoot(document.document_element());
    if (!reader.ignored.empty()) {
        notes.push_back(fmt::format("these elements are ignored: {:?}", fmt::join(reader.ignored, ", ")));
    }
    if (reader.lacksMatrix) notes.emplace_back("a Projection has no Matrix, which RTK itself needs");

    scanner.beam = reader.views.front().sourceToDetector == 0 ? Beam::Parallel : Beam::Cone;
    scanner.detector.curveRadiusMm = reader.views.front().curveRadius;
    std::vector<gpu::Pose> poses;
    poses.reserve(reader.views.size());
    for (const RtkView& view : reader.views) poses.push_back(view.pose(scanner.axisToDetectorMm));
    return poses;
}

}  // namespace phantomscope::app
