// Each field of a scene, declared once. The file reader and writer, validation, --set and the editor all use it.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "app/scene/scene.h"

namespace phantomscope::app {

/// The object of the scene file that holds a field.
enum class Section : std::uint8_t {
    Phantom,
    Shape,
    Motion,
    Scanner,
    Detector,
    Trajectory,
    Exposure,
    Spectrum,
    Absorber
};
inline constexpr std::array allSections{Section::Phantom,  Section::Shape,    Section::Motion,
                                        Section::Scanner,  Section::Detector, Section::Trajectory,
                                        Section::Exposure, Section::Spectrum, Section::Absorber};

/// Whether each shape has this section for itself.
constexpr bool isOfShape(Section section) {
    return section == Section::Shape || section == Section::Motion;
}

enum class FieldKind : std::uint8_t { Text, Flag, Choice, Whole, Real, List, SheetList };

/// One number, the components of a vector, or those of a list's entries one after another.
using Numbers = std::vector<double>;
/// Text and a choice are both strings.
using FieldValue = std::variant<bool, std::string, Numbers, Sheets>;

struct Range {
    double least = 0;
    double most = 0;
    bool excludesLeast = false;
};

struct Field {
    Section section;
    std::string_view key;
    std::string_view label;
    std::string_view unit;
    std::string_view help;
    Range range;
    double step = 1;                           ///< The change for an arrow key, or for a short drag.
    double (*stepIn)(const Scene&) = nullptr;  ///< Replaces `step`, where that depends on another field.
    /// A choice's spellings, the labels of a vector's components, or the keys of a list's entries. Each of those keys
    /// has three numbers, but for the last, which has what is left.
    std::vector<std::string_view> names;
    bool required = false;
    bool namesMaterial = false;  ///< Its text is the name of a material.
    bool savedAtDefault = true;  ///< Otherwise a file leaves it out while it has its default.
    /// Whether the field has any effect in this scene, for this shape. Null if it always has.
    bool (*applies)(const Scene&, std::size_t) = nullptr;
    std::string_view ifNegative;  ///< Advice for a value that is refused for its sign.
    std::size_t maxEntries = 0;   ///< The most entries that a list may have.
    /// What is wrong with one entry of a list, or nothing.
    std::string_view (*faultOf)(std::span<const double>) = nullptr;

    const void* tag = nullptr;  ///< The value of `tagOf` for its member.
    FieldKind kind = FieldKind::Real;
    std::size_t components = 1;  ///< The numbers in a vector, or in one entry of a list.
    /// The index picks the shape, and matters only in a section of a shape.
    std::function<FieldValue(const Scene&, std::size_t)> get;
    /// One number of a Whole or Real field, far more cheaply than `get`.
    std::function<double(const Scene&, std::size_t, std::size_t component)> number;
    /// The value must have passed checkValue.
    std::function<void(Scene&, std::size_t, const FieldValue&)> set;
};

/// In the order of the file and of the editor.
std::span<const Field> fieldsOf(Section section);

/// The field's value in a new scene or shape.
FieldValue defaultOf(const Field& field);

/// An address that is unique to one member of the scene's structures, and can be compared across their types.
template <class Owner, class T>
const void* tagOf(T Owner::*member) {
    static const Owner owner;
    return &(owner.*member);
}

/// Throws std::logic_error if no field was declared for that member.
const Field& fieldWithTag(const void* tag);

/// The field that was declared for a member, as in `fieldOf(&Shape::density)`.
template <class Owner, class T>
const Field& fieldOf(T Owner::*member) {
    return fieldWithTag(tagOf(member));
}

/// Such as "scanner.detector", or "phantom.shapes.2".
std::string pathOf(Section section, std::size_t shape);

/// Throws an InputError that starts with `subject`: a path in a file, or a label in the editor.
void checkValue(const Field& field, const FieldValue& value, std::string_view subject);
/// The same for one number of the field.
void checkNumber(const Field& field, double number, std::string_view subject);
/// For an edit that would leave this many. Throws InputError.
void checkShapeCount(std::size_t count);

/// Throws InputError for a name that is no material, and for too many different ones.
void checkMaterials(const Phantom& phantom);

/// The rules that tie two fields together, the materials, and the number of shapes. Throws InputError.
void checkTogether(const Scene& scene);

}  // namespace phantomscope::app
