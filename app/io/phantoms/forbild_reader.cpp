// Turns FORBILD's blocks into shapes.
#include <algorithm>
#include <cmath>

#include "app/base/spelling.h"
#include "app/base/text_parsing.h"
#include "app/io/phantoms/file_frame.h"
#include "app/io/phantoms/forbild_blocks.h"
#include "app/io/phantoms/overlap_rules.h"
#include "app/io/phantoms/phantom_formats.h"
#include "app/io/tables/units.h"

namespace phantomscope::app {
namespace forbild {
namespace {

using gpu::Mat3;
using gpu::Vec3;

constexpr std::size_t maxBlockTokens = 100'000;
constexpr std::array<std::string_view, 16> types{"Sphere",       "Box",          "Ellipsoid",  "Ellipsoid_free",
                                                 "Cylinder",     "Cylinder_x",   "Cylinder_y", "Cylinder_z",
                                                 "Ellipt_Cyl_x", "Ellipt_Cyl_y", "Ellipt_Cyl", "Ellipt_Cyl_z",
                                                 "Cone",         "Cone_x",       "Cone_y",     "Cone_z"};

/// Each item is taken out as it is used, so that what the type does not use is left over.
template <class Value>
std::optional<Value> takeItem(std::map<std::string, Value>& items, const std::string& name) {
    const auto node = items.extract(name);
    return node ? std::optional(node.mapped()) : std::nullopt;
}

double takeSize(Block& block, const std::string& name) {
    const double size = takeItem(block.numbers, name).value_or(0);
    if (size <= 0) throw InputError("{} needs {}, above 0", block.type, name);
    return size;
}

std::optional<Vec3> takeDirection(Block& block, const std::string& name) {
    const auto vector = takeItem(block.vectors, name);
    if (vector && !(glm::length(*vector) > 0)) throw InputError("the vector {} has no length", name);
    return vector ? std::optional(glm::normalize(*vector)) : std::nullopt;
}

/// Any two of a_x, a_y and the third complete a right-handed set.
Mat3 takeFrame(Block& block, const std::string& third) {
    const std::array<std::string, 3> names{"a_x", "a_y", third};
    std::array<std::optional<Vec3>, 3> given;
    for (int axis = 0; axis < 3; ++axis) given.at(axis) = takeDirection(block, names.at(axis));
    std::optional<Mat3> frame;
    for (int axis = 0; axis < 3; ++axis) {
        const int next = (axis + 1) % 3;
        if (!given.at(axis) || !given.at(next)) continue;
        const Vec3 first = *given.at(axis);
        // Loose enough for vectors that were typed with three decimals.
        if (std::abs(glm::dot(first, *given.at(next))) > 2e-3) {
            throw InputError("{} and {} must be perpendicular", names.at(axis), names.at(next));
        }
        Mat3& axes = frame.emplace(1);
        axes[axis] = first;
        axes[(axis + 2) % 3] = glm::normalize(glm::cross(first, *given.at(next)));
        axes[next] = glm::cross(axes[(axis + 2) % 3], first);
    }
    if (!frame) throw InputError("{} needs two of the vectors a_x, a_y and {}", block.type, third);
    return *frame;
}

/// Rx(a) · Ry(b), with this third column.
Mat3 frameAround(const Vec3& axis) {
    const double across = std::hypot(axis.y, axis.z);
    return aboutX(across > 0 ? angleDegOf(axis.z, -axis.y) : 0) * aboutY(angleDegOf(across, axis.x));
}

/// Sets the shape's type and half axes, and returns its axes.
Mat3 takeForm(Block& block, Shape& shape) {
    const std::string type = lowerCase(block.type);
    if (type == "tetrahedron") throw InputError("a Tetrahedron is not supported; write it as a Box with clip planes");
    if (std::ranges::none_of(types, [&](std::string_view known) { return lowerCase(known) == type; })) {
        throw InputError("the type {:?} is unknown; the nearest is {:?}", excerpt(block.type),
                         nearestWord(excerpt(block.type), types));
    }
    if (type == "sphere") {
        shape.halfAxesMm.fill(takeSize(block, "r"));
        return Mat3(1);
    }
    if (type == "box" || type.starts_with("ellipsoid")) {
        shape.type = type == "box" ? ShapeType::Box : ShapeType::Ellipsoid;
        shape.halfAxesMm = {takeSize(block, "dx"), takeSize(block, "dy"), takeSize(block, "dz")};
        for (double& half : shape.halfAxesMm) half /= type == "box" ? 2 : 1;
        return type == "ellipsoid_free" ? takeFrame(block, "a_z") : Mat3(1);
    }

    shape.type = ShapeType::Cylinder;
    const double halfLength = takeSize(block, "l") / 2;
    const int along = type[type.size() - 2] == '_' ? type.back() - 'x' : -1;
    // RTK's own examples repeat the axis that the type names.
    if (const std::optional<Vec3> repeated = along < 0 ? std::nullopt : takeDirection(block, "axis")) {
        const double cosine = (*repeated)[along];
        if ((type.starts_with("cone") ? cosine : std::abs(cosine)) < 1 - 1e-12) {
            throw InputError("this axis is not that of a {}; remove it, or use the type {}", block.type,
                             block.type.substr(0, block.type.size() - 2));
        }
    }
    if (type.starts_with("ellipt_cyl")) {
        // Turned onto x, a shape's first axis lies along z. Turned onto y, its second does.
        shape.halfAxesMm = {takeSize(block, along == 0 ? "dz" : "dx"), takeSize(block, along == 1 ? "dz" : "dy"),
                            halfLength};
        return along < 0 ? takeFrame(block, "axis") : frameAround(Mat3(1)[along]);
    }
    const std::optional<Vec3> axis = along < 0 ? takeDirection(block, "axis") : Mat3(1)[along];
    if (!axis) throw InputError("{} needs axis(x,y,z)", block.type);
    if (type.starts_with("cylinder")) {
        const double radius = takeSize(block, "r");
        shape.halfAxesMm = {radius, radius, halfLength};
        return frameAround(*axis);
    }
    const double first = takeItem(block.numbers, "r1").value_or(0);
    const double second = takeItem(block.numbers, "r2").value_or(0);
    const auto [narrow, wide] = std::minmax(first, second);
    if (narrow < 0 || wide == 0) throw InputError("{} needs r1 or r2 above 0, and neither below", block.type);
    shape.type = ShapeType::Cone;
    shape.halfAxesMm = {wide, wide, halfLength};
    shape.topScale = tidy(narrow / wide);
    return frameAround(first >= second ? *axis : -*axis);
}

Shape shapeOf(Block block) {
    const std::optional<double> density = takeItem(block.numbers, "rho");
    Shape shape{.name = block.label, .density = density.value_or(0)};
    const Mat3 axes = takeForm(block, shape);
    std::optional<Vec3> center = takeItem(block.vectors, "center");
    const auto coordinate = [&](const char* name) { return takeItem(block.numbers, name).value_or(0); };
    if (!center) center = Vec3{coordinate("x"), coordinate("y"), coordinate("z")};
    if (!block.numbers.empty() || !block.vectors.empty()) {
        throw InputError("this {} has no use for {:?}; remove it, or choose another type", block.type,
                         excerpt(block.numbers.empty() ? block.vectors.begin()->first : block.numbers.begin()->first));
    }
    if (!density)
        throw InputError("this {} has no rho; write it before the closing brace, as rho=0 for air", block.type);
    shape.centerMm = asTriple(*center);
    shape.rotationDeg = anglesOf(axes);
    for (const gpu::Plane& plane : block.clips) {
        const Vec3 local = tidy(plane.normal * axes);
        shape.clipPlanes.push_back({local.x, local.y, local.z, plane.offsetMm - glm::dot(plane.normal, *center)});
    }
    return shape;
}

class Reader {
public:
    Reader(const PhantomRules& asked, Notes& notes)
        : rules_(settled(asked, forbildDefaults)), takesUnion_(asked.overlap == ForbildOverlap::Last), notes_(notes) {}

    void take(const Token& token) {
        if (block_.empty() && !token.is('{')) return takeBetweenBlocks(token);
        refuseStrayText();
        if (!block_.empty() && (token.is('{') || block_.size() == maxBlockTokens)) refuseOpenBlock();
        block_.push_back(token);
        if (!token.is('}')) return;
        addBlock(parseBlock(block_), block_.front().place);
        block_.clear();
        before_ = token;
    }

    Phantom finish() {
        if (!block_.empty()) refuseOpenBlock();
        refuseStrayText();
        if (phantom_.shapes.empty()) {
            throw InputError(
                "this FORBILD file has no shapes; if it only defines macros, open the file that includes it");
        }
        if (rules_.overlap == ForbildOverlap::Rtk) {
            phantom_.overlap = Overlap::Add;
            fromRtkDensities(phantom_.shapes, notes_);
        }
        return std::move(phantom_);
    }

private:
    [[noreturn]] void refuseOpenBlock() const {
        refuse(block_.front().place, "the shape that starts here has no closing brace; is the file cut short?");
    }

    void noteOnce(std::string_view topic, const Place& place, std::string_view note) {
        if (std::ranges::count(noted_, topic) > 0) return;
        noted_.push_back(topic);
        notes_.push_back(fmt::format("{}: {}", place.text(), note));
    }

    /// It may be a density outside its braces, a macro that was never defined, or another language's comment.
    void refuseStrayText() const {
        if (!stray_) return;
        refuse(stray_->place,
               "{:?} stands outside any shape's braces; move it inside, define it if it is a macro, or start a "
               "comment with //",
               excerpt(stray_->text));
    }

    /// Stray text is refused only at the next shape, since what follows it may show a more exact cause.
    void takeBetweenBlocks(const Token& token) {
        const Token before = std::exchange(before_, token);
        if (token.is('}') || (token.is(':') && bracketed_)) refuse(token.place, "this shape has no opening brace");
        if (token.is('"')) refuse(token.place, "this quotation has no end; is the file cut short?");
        if (token.is('(') && !token.afterSpace && before.kind == Token::Word) {
            refuse(token.place, "the macro {:?} is not defined; #define or #include it first", excerpt(before.text));
        }
        bracketed_ = before.is('[');
        if (token.kind == Token::Quoted && before.text == "Text") {
            if (phantom_.name.empty()) phantom_.name = unquotedName(token.text);
        } else if (token.text != "Text" && token.text != "Phantom" && !stray_) {
            stray_ = token;
        }
    }

    void addBlock(Block block, const Place& place) {
        if (block.hasUnion && !takesUnion_) {
            refuse(place,
                   "union= is RTK's own repair of its overlap rule, and is not supported. To ignore it, and so get "
                   "densities that may differ from RTK's, use {}",
                   setting(Option::ForbildOverlap, "last"));
        }
        if (block.hasUnion) {
            noteOnce("union", place, "union= is ignored; the file was tuned for RTK, whose densities may differ");
        }
        if (block.hasFormula) noteOnce("formula", place, "formula= is ignored, as a scene holds only densities");
        located([&] { return place.text(); },
                [&] { addShape(phantom_, intoScene(shapeOf(std::move(block)), rules_)); });
    }

    PhantomRules rules_;
    bool takesUnion_;
    Notes& notes_;
    Phantom phantom_{"", Overlap::Replace};
    std::vector<Token> block_;
    Token before_{"}"};
    bool bracketed_ = false;
    std::optional<Token> stray_;
    std::vector<std::string_view> noted_;
};

/// The one unit of length that the comments at the file's start give, if they do.
std::optional<Unit> unitOfOpeningComments(std::string_view text) {
    const std::optional<Token> first = Lexer(text, {}).next();
    Lines lines(text);
    std::string comments;
    while (first && lines.next() && lines.number() < first->place.line) comments += fmt::format("{} ", lines.text());
    const std::vector<Unit> units = unitsStatedIn(comments, Dimension::Length);
    if (units.size() > 1) {
        throw InputError("its opening comments speak of both {} and {}; give the unit with {}", units[0].name,
                         units[1].name, Option::Scale);
    }
    return units.empty() ? std::nullopt : std::optional(units.front());
}

}  // namespace
}  // namespace forbild

Phantom readForbild(std::string_view text, const std::filesystem::path& path, PhantomRules& rules,
                    std::vector<std::filesystem::path>& included, Notes& notes) {
    if (const auto unit = rules.scaleMm ? std::nullopt : forbild::unitOfOpeningComments(text))
        rules.scaleMm = unit->size;
    forbild::Reader reader(rules, notes);
    rules = settled(rules, forbildDefaults);
    Phantom phantom;
    included = forbild::preprocess(
        text, path, [&](const forbild::Token& token) { reader.take(token); }, [&] { phantom = reader.finish(); });
    return phantom;
}

}  // namespace phantomscope::app
