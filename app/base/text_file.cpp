#include "app/base/text_file.h"

#include <array>
#include <cstdio>
#include <memory>
#include <system_error>

#include "app/base/errors.h"
#include "app/base/platform.h"

namespace phantomscope::app {

std::string readText(const std::filesystem::path& path) {
    const auto checkSize = [](std::uintmax_t bytes) {
        if (bytes > maxTextBytes) throw InputError("the file is larger than the limit of {} MB", maxTextBytes >> 20U);
    };
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
    if (!file) throw InputError("cannot open the file: {}", lastSystemError().message());
    if (std::filesystem::is_regular_file(path)) checkSize(std::filesystem::file_size(path));

    std::string text;
    std::array<char, 65536> block{};
    while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
        checkSize(text.size() + count);  // A pipe has no size to ask for.
        text.append(block.data(), count);
    }
    if (std::ferror(file.get()) != 0) throw InputError("cannot read the file: {}", lastSystemError().message());
    return text;
}

}  // namespace phantomscope::app
