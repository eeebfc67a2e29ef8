#include "app/commands/stack_values.h"

#include <fmt/ranges.h>

#include <charconv>
#include <cmath>

#include "app/base/errors.h"

namespace phantomscope::app {
namespace {

/// Opens frames in `order` if they fit so, and otherwise in the default. `title` names them in the error.
std::shared_ptr<ViewSource> openToFit(const Diagnostic& title, const Detector& detector, ArrayOrder order,
                                      const std::function<std::shared_ptr<ViewSource>(ArrayOrder)>& open) {
    const auto fits = [&](const ViewSource& source) {
        return source.shape().columns == detector.columns && source.shape().rows == detector.rows;
    };
    // One picture can only be transposed, and flat fields often keep the usual order beside projections that do not.
    std::shared_ptr<ViewSource> source = open(ArrayOrder::ViewRowColumn);
    if (order != ArrayOrder::ViewRowColumn &&
        (source->shape().views > 1 || !fits(*source) || hasColumnsBeforeRows(order))) {
        if (std::shared_ptr<ViewSource> ordered = open(order); fits(*ordered)) return ordered;
    }
    if (fits(*source)) return source;
    throw InputError("{} has {} columns × {} rows, and the projections have {} × {}", title, source->shape().columns,
                     source->shape().rows, detector.columns, detector.rows);
}

std::shared_ptr<ViewSource> openFrames(Option option, const GivenStack& frames, const Detector& detector,
                                       const RawLayout& layout) {
    if (frames.opened)
        return openToFit(option, detector, ArrayOrder::ViewRowColumn, [&](ArrayOrder) { return frames.opened; });
    const bool mayBeOrdered = frames.array || mayHaveOrder(frames.path, layout.order);
    return openToFit(option, detector, mayBeOrdered ? layout.order : ArrayOrder::ViewRowColumn, [&](ArrayOrder order) {
        RawLayout own = !frames.array && isHeaderless(frames.path) ? layout : RawLayout();
        own.order = order;
        return frames.array ? openArray(*frames.array, own, detector) : openStack(frames.path, detector, own);
    });
}

ReferenceField openField(Option option, const GivenField& field, const Detector& detector, const RawLayout& layout) {
    if (const GivenStack* frames = std::get_if<GivenStack>(&field))
        return openFrames(option, *frames, detector, layout);
    const double level = std::get<double>(field);
    if (!(std::abs(level) < 1e30))
        throw InputError("{} must be a number below 1e30, or a stack, not {}", option, level);
    return level;
}

/// One of our TIFFs says what it holds.
void requireStatedContent(const StackShape& stack, StackInput input) {
    const std::string content = stack.content.value_or("");
    if (content == "density" || content == "reconstruction")
        throw InputError("{:?} says that it holds a volume, not projections", stack.name);
    if (content == "transmission" && input != StackInput::Transmission) {
        throw InputError("{:?} says that it holds transmissions; add {}, which needs no {} or {} here", stack.name,
                         setting(Option::Input, "transmission"), Option::Flat, Option::Dark);
    }
    if (content == "line-integral" && input != StackInput::LineIntegral)
        throw InputError("{:?} says that it holds line integrals; leave out {}", stack.name, Option::Input);
}

bool isNegative(const gpu::Model& phantom) {
    double mass = 0;
    for (const gpu::Solid& solid : phantom.solids)
        mass += solid.density * solid.halfAxesMm.x * solid.halfAxesMm.y * solid.halfAxesMm.z;
    return mass < 0;
}

}  // namespace

GivenField fieldFromText(const std::string& text) {
    double number = 0;
    const char* last = text.data() + text.size();
    const auto [end, error] = std::from_chars(text.data(), last, number);
    if (error == std::errc() && end == last) return number;
    return GivenStack{.path = text};
}

StackInput inputOf(const GivenValues& values, const StackShape& stack) {
    return values.input.value_or(stack.scan.hasFlats || stack.scan.hasDarks ? StackInput::Counts
                                                                            : StackInput::LineIntegral);
}

std::optional<ReferenceFields> openReferenceFields(const GivenValues& values, const Scene& scene,
                                                   const StackShape& stack, const RawLayout& layout) {
    const StackInput input = inputOf(values, stack);
    requireStatedContent(stack, input);
    if (input == StackInput::LineIntegral) {
        if (!values.flat && !values.dark) return std::nullopt;
        throw InputError("{} has no effect on line integrals; add {}", values.flat ? Option::Flat : Option::Dark,
                         setting(Option::Input, "counts", "transmission"));
    }
    const Detector& detector = scene.scanner.detector;
    std::vector<std::string> taken;
    const auto openOwn = [&](FrameKind kind, std::string_view word) {
        std::shared_ptr<ViewSource> frames =
            openToFit(fmt::format("the {} field in {:?}", word, stack.name), detector, layout.order,
                      [&](ArrayOrder order) { return openFramesOf(stack, kind, detector, order); });
        const int count = frames->shape().views;
        taken.push_back(fmt::format("{} {} frame{}", count, word, count == 1 ? "" : "s"));
        return frames;
    };
    ReferenceFields fields;
    if (values.dark) {
        fields.dark = openField(Option::Dark, *values.dark, detector, layout);
    } else if (input == StackInput::Counts && stack.scan.hasDarks) {
        fields.dark = openOwn(FrameKind::Darks, "dark");
    }
    if (values.flat) {
        fields.flat = openField(Option::Flat, *values.flat, detector, layout);
    } else if (input == StackInput::Counts && stack.scan.hasFlats) {
        fields.flat = openOwn(FrameKind::Flats, "flat");
    } else if (input == StackInput::Counts) {
        if (scene.exposure.photons == 0 || values.dark || stack.scan.hasDarks)
            throw InputError("counts need {}, which is the count without the object: a number or a stack",
                             Option::Flat);
        fields.flat = scene.exposure.photons;
    }
    if (!taken.empty()) {
        fields.note =
            fmt::format("{:?} is read as counts, and corrected with its own {}", stack.name, fmt::join(taken, " and "));
    }
    return fields;
}

void requireLineIntegrals(const MeasuredViews& views, const StackShape& stack, const GivenValues& values,
                          const gpu::Model& phantom) {
    const bool negative = views.profile().isMostlyNegative();
    const bool bright = views.profile().isBrightestAtSide();
    if (!bright && (!negative || isNegative(phantom))) return;
    if (inputOf(values, stack) != StackInput::LineIntegral) {
        throw InputError("{:?} gives no line integrals with this {}, {} and {}: {}", stack.name, Option::Input,
                         Option::Flat, Option::Dark,
                         bright ? "the air at its side is darker than the flat field, and no brighter than the object"
                                : "most of it is brighter than the flat field");
    }
    throw InputError(
        "{:?} cannot hold line integrals: {}. Line integrals are −ln(I / I₀), and 0 in the air. For intensities, set "
        "{} to counts or transmission, with {} and {}",
        stack.name,
        bright ? "it is brightest at its side, as intensities are"
               : "it is mostly negative, as after a logarithm without its minus",
        Option::Input, Option::Flat, Option::Dark);
}

}  // namespace phantomscope::app
