// The part of the C preprocessor that FORBILD files use: #include, #define and #undef.
#include <algorithm>
#include <deque>
#include <span>
#include <unordered_map>

#include "app/base/text_file.h"
#include "app/base/text_parsing.h"
#include "app/io/phantoms/forbild_tokens.h"

namespace phantomscope::app::forbild {
namespace {

namespace fs = std::filesystem;
using Tokens = std::vector<Token>;
using Sink = std::function<void(const Token&)>;

/// Counted at every level of expansion, so that macros that multiply into nothing are stopped too.
constexpr std::size_t maxMacroTokens = 10'000'000;
constexpr std::size_t maxIncludes = 10'000;
constexpr std::size_t maxPendingTokens = 1'000'000;

struct Macro {
    bool takesArguments = false;
    std::vector<std::string_view> parameters;
    Tokens body;
    bool expanding = false;
};

/// `tokens` start at the opening parenthesis, and are left after the closing one.
std::vector<std::span<const Token>> takeArguments(std::span<const Token>& tokens, const Token& name) {
    std::vector<std::span<const Token>> arguments;
    int depth = 0;
    for (std::size_t index = 0, start = 1; index < tokens.size(); ++index) {
        depth += tokens[index].is('(') ? 1 : tokens[index].is(')') ? -1 : 0;
        if (depth > 1 || (depth == 1 && !tokens[index].is(','))) continue;
        arguments.push_back(tokens.subspan(start, index - start));
        start = index + 1;
        if (depth > 0) continue;
        tokens = tokens.subspan(start);
        return arguments;
    }
    refuse(name.place, "the arguments of {:?} have no closing parenthesis; is the file cut short?", excerpt(name.text));
}

class Preprocessor {
public:
    explicit Preprocessor(const Sink& take) : take_(take) {}

    void read(std::string_view text, const fs::path& path, Place start) {
        std::error_code error;
        open_.push_back(fs::weakly_canonical(path, error));
        spend(start, 0, text.size());
        Lexer lexer(text, start);
        Tokens pending;
        int depth = 0;
        const auto flush = [&] {
            expand(pending, take_, 0);
            pending.clear();
            depth = 0;
        };
        for (std::optional<Token> token = lexer.next(); token;) {
            if (token->opensLine && token->is('#')) {
                flush();
                while ((token = lexer.next()) && !token->opensLine && pending.size() < maxPendingTokens) {
                    pending.push_back(*token);
                }
                if (token && !token->opensLine) refuse(token->place, "this line is too long for a directive");
                obey(std::exchange(pending, {}), path);
                continue;
            }
            pending.push_back(*token);
            depth += token->is('(') ? 1 : token->is(')') ? -1 : 0;
            // A word may be a macro whose arguments are still to come.
            if ((depth <= 0 && token->kind != Token::Word) || pending.size() == maxPendingTokens) flush();
            token = lexer.next();
        }
        flush();
        open_.pop_back();
    }

    std::vector<fs::path> includedFiles() const {
        std::vector<fs::path> files;
        files.reserve(included_.size());
        for (const auto& [name, text] : included_) files.emplace_back(name);
        std::ranges::sort(files);
        return files;
    }

private:
    void spend(const Place& place, std::size_t tokens, std::size_t bytes) {
        tokens_ += tokens;
        bytes_ += bytes;
        if (tokens_ <= maxMacroTokens && bytes_ <= maxTextBytes) return;
        refuse(place,
               "the macros and includes expand past the limit of {} MB, or {} words; look for one that multiplies",
               maxTextBytes >> 20U, maxMacroTokens);
    }

    void obey(std::span<const Token> words, const fs::path& path) {
        if (words.empty() || words[0].kind != Token::Word) return;  // Such as the line marker # 1 "file".
        const std::string_view name = words[0].text;
        const auto operand = [&](Token::Kind kind, std::string_view what) -> const Token& {
            if (words.size() < 2 || words[1].kind != kind) refuse(words[0].place, "#{} needs {}", name, what);
            return words[1];
        };
        if (name == "include") return include(operand(Token::Quoted, "a file's name in double quotes"), path);
        if (name == "define") return define(operand(Token::Word, "a name"), words.subspan(2));
        if (name == "undef") {
            macros_.erase(operand(Token::Word, "a name").text);
            return;
        }
        const bool conditional = name == "if" || name == "ifdef" || name == "ifndef";
        const bool remark = words[0].afterSpace || name == "pragma" || name == "line";
        if (remark && !conditional) return;
        refuse(words[0].place, "{:?} is not supported; use #include, #define and #undef, and // for a comment",
               fmt::format("#{}", excerpt(name)));
    }

    void include(const Token& quoted, const fs::path& from) {
        std::string name(quoted.text.substr(1, quoted.text.size() - 2));
        std::ranges::replace(name, '\\', '/');
        const fs::path path = from.parent_path() / name;
        std::error_code error;
        if (!fs::is_regular_file(path, error)) {
            refuse(quoted.place, "there is no file {:?} to include; put it beside this one", path.string());
        }
        if (std::ranges::count(open_, fs::weakly_canonical(path, error)) > 0) {
            refuse(quoted.place, "{:?} includes itself, in a cycle; remove this #include", name);
        }
        if (open_.size() > maxNesting || ++includes_ > maxIncludes) {
            refuse(quoted.place, "the includes pass the limit of {} deep, or {} in all", maxNesting, maxIncludes);
        }
        std::string_view& text = included_[path.string()];
        if (text.empty()) {
            text = located([&] { return fmt::format("{}: {:?}", quoted.place.text(), name); },
                           [&] { return checkedText(kept_.emplace_back(readText(path))); });
        }
        read(text, path, {kept_.emplace_back(name).c_str()});
    }

    void define(const Token& name, std::span<const Token> rest) {
        Macro macro{!rest.empty() && rest[0].is('(') && !rest[0].afterSpace};
        if (macro.takesArguments) {
            const auto parameters = takeArguments(rest, name);
            for (const std::span<const Token> parameter : parameters) {
                if (parameter.empty() && parameters.size() == 1) break;
                if (parameter.size() != 1 || parameter[0].kind != Token::Word) {
                    refuse(name.place, "each parameter of {:?} must be one name", excerpt(name.text));
                }
                macro.parameters.push_back(parameter[0].text);
            }
        }
        macro.body.assign(rest.begin(), rest.end());
        macros_[name.text] = std::move(macro);
    }

    /// The macro's body, with its expanded arguments in place.
    Tokens substitute(const Macro& macro, const Token& name, std::span<const Token>& rest, std::size_t depth) {
        std::vector<Tokens> values;
        if (macro.takesArguments) {
            auto arguments = takeArguments(rest, name);
            if (macro.parameters.empty() && arguments.size() == 1 && arguments[0].empty()) arguments.clear();
            if (arguments.size() != macro.parameters.size()) {
                refuse(name.place, "the macro {:?} is given {} arguments, but is defined with {}; make them agree",
                       excerpt(name.text), arguments.size(), macro.parameters.size());
            }
            for (const std::span<const Token> argument : arguments) {
                Tokens& value = values.emplace_back();
                const Sink keep = [&value](const Token& token) { value.push_back(token); };
                expand(argument, keep, depth + 1);
            }
        }
        Tokens result;
        result.reserve(macro.body.size());
        for (const Token& token : macro.body) {
            const std::size_t index = std::ranges::find(macro.parameters, token.text) - macro.parameters.begin();
            const auto part = index < values.size() ? std::span<const Token>(values[index]) : std::span(&token, 1);
            std::size_t bytes = 0;
            for (const Token& each : part) bytes += each.text.size();
            spend(name.place, part.size() + (index < values.size() ? 1 : 0), bytes);
            for (const Token& each : part) result.emplace_back(each).place = name.place;
        }
        return result;
    }

    void expand(std::span<const Token> tokens, const Sink& sink, std::size_t depth) {
        while (!tokens.empty()) {
            const Token& token = tokens.front();
            tokens = tokens.subspan(1);
            const auto found = token.kind == Token::Word ? macros_.find(token.text) : macros_.end();
            if (found == macros_.end() || (found->second.takesArguments && (tokens.empty() || !tokens[0].is('(')))) {
                sink(token);
                continue;
            }
            Macro& macro = found->second;
            if (macro.expanding) {
                refuse(token.place, "the macro {:?} uses itself, so it has no end; rename one", excerpt(token.text));
            }
            if (depth == maxNesting) refuse(token.place, "macros are nested past the limit of {} deep", maxNesting);
            const Tokens result = substitute(macro, token, tokens, depth);
            macro.expanding = true;
            expand(result, sink, depth + 1);
            macro.expanding = false;
        }
    }

    const Sink& take_;
    std::unordered_map<std::string_view, Macro> macros_;
    std::deque<std::string> kept_;  ///< The names and texts of included files, which tokens point into.
    std::unordered_map<std::string, std::string_view> included_;  ///< Those texts, by path.
    std::vector<fs::path> open_;
    std::size_t tokens_ = 0;
    std::size_t bytes_ = 0;
    std::size_t includes_ = 0;
};

}  // namespace

std::vector<fs::path> preprocess(std::string_view text, const fs::path& path, const Sink& take,
                                 const std::function<void()>& finish) {
    Preprocessor preprocessor(take);
    preprocessor.read(text, path, {});
    finish();
    return preprocessor.includedFiles();
}

}  // namespace phantomscope::app::forbild
