#include "app/base/arithmetic.h"

#include "app/base/errors.h"
#include "app/base/spelling.h"
#include "app/base/text_parsing.h"

#include <charconv>
#include <cmath>
#include <numbers>

namespace phantomscope::app {
namespace {

constexpr std::size_t longestArithmetic = 200;

struct UnitScale {
    std::string_view to, from;
    double factor;
};

constexpr std::array unitScales{UnitScale{"mm", "cm", 10},       UnitScale{"mm", "m", 1000},
                                UnitScale{"mm", "um", 1e-3},     UnitScale{"mm", "µm", 1e-3},
                                UnitScale{"mm", "μm", 1e-3},     UnitScale{"mm", "in", 25.4},
                                UnitScale{"°", "deg", 1},        UnitScale{"°", "degrees", 1},
                                UnitScale{"°", "º", 1},          UnitScale{"°", "rad", 180 / std::numbers::pi},
                                UnitScale{"°", "turn", 360},     UnitScale{"°", "turns", 360},
                                UnitScale{"keV", "mev", 1000},   UnitScale{"keV", "ev", 1e-3},
                                UnitScale{"kV", "kvp", 1},       UnitScale{"", "%", 0.01},
                                UnitScale{"/mm", "/cm", 0.1},    UnitScale{"/mm", "per mm", 1},
                                UnitScale{"/mm", "per cm", 0.1}, UnitScale{"lp/mm", "lp/cm", 0.1},
                                UnitScale{"", "×", 1},           UnitScale{"", "x", 1}};

class Arithmetic {
public:
    Arithmetic(std::string_view text, std::string_view unit) : whole_(text), rest_(text), unit_(unit) {}

    double result() {
        const double value = sum();
        if (!trimmed(rest_).empty()) refuse();
        if (!std::isfinite(value)) throw InputError("{:?} has no finite value", excerpt(whole_));
        return value;
    }

private:
    [[noreturn]] void refuse() const {
        throw InputError("{:?} is not a number{}{}. Write it like 12.5, 1e-3 or 15/2", excerpt(whole_),
                         unit_.empty() ? "" : " in ", unit_);
    }

    bool take(std::string_view word) {
        rest_ = trimmed(rest_);
        if (word.empty() || lowerCase(rest_.substr(0, word.size())) != lowerCase(word)) return false;
        const bool isCut = word.size() < rest_.size() && std::isalpha(static_cast<unsigned char>(word.back())) != 0 &&
                           isLetter(rest_[word.size()]);
        if (!isCut) rest_.remove_prefix(word.size());
        return !isCut;
    }

    double sum() {
        double value = product();
        while (true) {
            const double sign = take("+") ? 1 : take("-") ? -1 : 0;
            if (sign == 0) return value;
            value += sign * product();
        }
    }

    double product() {
        double value = factor();
        for (bool hasUnit = false;;) {
            const std::optional<double> scale = hasUnit ? std::nullopt : unit();
            hasUnit = hasUnit || scale;
            if (scale) {
                value *= *scale;
            } else if (take("*") || take("×")) {
                value *= factor();
            } else if (take("/")) {
                value /= factor();
            } else {
                return value;
            }
        }
    }

    std::optional<double> unit() {
        if (take(unit_)) return 1;
        for (const auto& [to, from, scale] : unitScales) {
            // "2×" is a magnification, and "2 × 3" a product.
            if (to == unit_ && (scale != 1 || !to.empty() || trimmed(rest_) == from) && take(from)) return scale;
        }
        return std::nullopt;
    }

    double factor() {
        if (take("-")) return -factor();
        if (take("+")) return factor();
        if (take("pi") || take("π")) return std::numbers::pi;
        double value = 0;
        if (take("(")) {
            value = sum();
            if (!take(")")) refuse();
            return value;
        }
        const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
        if (error != std::errc() || !std::isfinite(value)) refuse();
        rest_.remove_prefix(end - rest_.data());
        return value;
    }

    std::string_view whole_, rest_, unit_;
};

}  // namespace

double arithmeticIn(std::string_view text, std::string_view unit) {
    if (text.size() > longestArithmetic) throw InputError("a number may have {} characters", longestArithmetic);
    const std::string plain = withPlainSigns(text);
    return Arithmetic(plain, unit).result();
}

}  // namespace phantomscope::app
