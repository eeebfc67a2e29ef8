#include "app/io/phantoms/forbild_blocks.h"

#include <cmath>

#include "app/base/spelling.h"
#include "app/base/text_parsing.h"
#include "app/io/phantoms/file_frame.h"

namespace phantomscope::app::forbild {
namespace {

std::string englishOf(std::string_view word) {
    const std::string name = lowerCase(word);
    return name == "dichte" ? "rho" : name == "formel" ? "formula" : name == "achse" ? "axis" : name;
}

/// No rule but the last takes a closing brace, so the tokens never run out.
class Parser {
public:
    explicit Parser(std::span<const Token> tokens) : tokens_(tokens) {}

    Block parse() {
        expect('{');
        if (next().kind == Token::Quoted) block_.label = unquotedName(take().text);
        expect('[');
        if (next().kind != Token::Word) unexpected("a type of shape");
        block_.type = take().text;
        expect(':');
        while (!accept(']')) item("a name such as x, or \"]\"");
        while (!next().is('}')) item("rho, or \"}\"");
        return std::move(block_);
    }

private:
    const Token& next() const { return tokens_[position_]; }
    const Token& take() { return tokens_[position_++]; }

    bool accept(char sign) {
        const bool found = next().is(sign);
        if (found) take();
        return found;
    }

    void expect(char sign) {
        if (!accept(sign)) unexpected(fmt::format("\"{}\"", sign));
    }

    [[noreturn]] void unexpected(std::string_view wanted) const {
        const std::string_view hint = next().is(';')   ? "; semicolons belong to CONRAD's dialect, which is not read"
                                      : next().is(',') ? "; write decimals with a point, and only spaces between items"
                                                       : "";
        refuse(next().place, "{:?} stands where {} should{}", excerpt(next().text), wanted, hint);
    }

    void item(std::string_view wanted) {
        if (next().kind != Token::Word) unexpected(wanted);
        const Token& word = take();
        const std::string name = englishOf(word.text);
        bool isNew = true;
        if (next().is('(')) {
            const gpu::Vec3 value = vector();
            if (name == "r") return clip(value);
            isNew = block_.vectors.emplace(name, value).second;
        } else if ((name == "x" || name == "y" || name == "z") && (next().is('<') || next().is('>'))) {
            clip(gpu::Mat3(1)[name[0] - 'x']);
        } else if (!accept('=')) {
            refuse(word.place, "{:?} has no \"=\" after it; if it is a macro, its #define or #include is missing",
                   excerpt(word.text));
        } else if (name == "formula") {
            if (next().kind == Token::Sign) unexpected("a chemical formula");
            take();
            block_.hasFormula = true;
        } else if (name == "union") {
            value();
            block_.hasUnion = true;
        } else {
            isNew = block_.numbers.emplace(name, value()).second;
        }
        if (!isNew) refuse(word.place, "{:?} is given twice in one shape; keep one", excerpt(word.text));
    }

    void clip(const gpu::Vec3& normal) {
        if (!next().is('<') && !next().is('>')) unexpected(R"(a clip plane's "<" or ">")");
        if (!(glm::length(normal) > 0)) refuse(next().place, "the normal of this clip plane has no length");
        const double side = take().is('<') ? 1 : -1;
        block_.clips.push_back({side * glm::normalize(normal), side * value()});
    }

    gpu::Vec3 vector() {
        gpu::Vec3 result;
        for (int axis = 0; axis < 3; ++axis) {
            expect(axis == 0 ? '(' : ',');
            result[axis] = value();
        }
        expect(')');
        return result;
    }

    double value() {
        const Place place = next().place;
        const double result = sum(0);
        if (!std::isfinite(result)) refuse(place, "a value is not finite; look for a division by 0 or a negative root");
        return result;
    }

    double sum(std::size_t depth) {
        if (depth > maxNesting) refuse(next().place, "parentheses are nested past the limit of {} deep", maxNesting);
        double result = product(depth);
        while (next().is('+') || next().is('-')) result += product(depth);  // The factor takes the sign.
        return result;
    }

    double product(std::size_t depth) {
        double result = factor(depth);
        while (next().is('*') || next().is('/')) {
            result = take().is('*') ? result * factor(depth) : result / factor(depth);
        }
        return result;
    }

    double factor(std::size_t depth) {
        double sign = 1;
        while (next().is('+') || next().is('-')) sign *= take().is('-') ? -1 : 1;
        if (const auto number = next().kind == Token::Number ? numberIn(next().text) : std::nullopt) {
            take();
            return sign * *number;
        }
        const std::string function = next().kind == Token::Word ? lowerCase(next().text) : "";
        if (function == "sqrt" || function == "sin" || function == "cos") {
            take();
        } else if (!function.empty()) {
            refuse(next().place,
                   "{:?} is not a number, sqrt, sin or cos; if it is a macro, #define or #include it first",
                   excerpt(next().text));
        } else if (!next().is('(')) {
            unexpected("a number");
        }
        expect('(');
        const double inner = sum(depth + 1);
        expect(')');
        if (function.empty()) return sign * inner;
        return sign * (function == "sqrt" ? std::sqrt(inner) : aboutZ(inner)[0][function == "cos" ? 0 : 1]);
    }

    std::span<const Token> tokens_;
    std::size_t position_ = 0;
    Block block_;
};

}  // namespace

Block parseBlock(std::span<const Token> tokens) {
    return Parser(tokens).parse();
}

}  // namespace phantomscope::app::forbild
