#include "app/io/images/matlab_elements.h"

#include <zlib.h>

#include <algorithm>

#include "app/base/errors.h"

namespace phantomscope::app::stacks {
namespace {

constexpr std::size_t matlabHeaderBytes = 128;
constexpr double matrixElement = 14;
constexpr double compressedElement = 15;

/// The header ends with the version, and then two letters whose order is that of the bytes.
std::string versionMarkOf(InputFile& file) {
    const std::string head = file.head(matlabHeaderBytes);
    return head.size() == matlabHeaderBytes ? head.substr(matlabHeaderBytes - 4) : "";
}

}  // namespace

bool isMatlabHdf5(InputFile& file) {
    using namespace std::string_view_literals;
    const std::string mark = versionMarkOf(file);
    if (mark == "\0\2IM"sv || mark == "\2\0MI"sv) return true;
    if (mark == "\0\1IM"sv || mark == "\1\0MI"sv) return false;
    throw InputError("it does not start as a MAT-file of version 5 to 7.3 does; save it with -v7 or -v7.3");
}

std::vector<MatlabElement> matlabElementsOf(InputFile& file) {
    const NumberType word{'u', 4, versionMarkOf(file).ends_with("MI")};
    std::vector<MatlabElement> elements;
    std::array<std::byte, 8> tag{};
    for (std::uint64_t offset = matlabHeaderBytes; offset + tag.size() <= file.size();) {
        std::array<double, 2> typeAndBytes{};
        file.read(offset, tag);
        decode(word, tag.data(), typeAndBytes);
        const auto [type, bytes] = typeAndBytes;
        if (type != matrixElement && type != compressedElement) {
            throw InputError("the file is damaged: no variable starts at byte {}; copy or write it again", offset);
        }
        elements.push_back({offset + tag.size(), static_cast<std::uint64_t>(bytes), type == compressedElement});
        offset = elements.back().offset + elements.back().bytes;
        if (offset > file.size()) throw InputError("the file is cut short; copy or write it again");
    }
    return elements;
}

std::uint64_t unpackedBytesOf(InputFile& file, const MatlabElement& element) {
    if (!element.isCompressed) return element.bytes;
    z_stream stream{};
    if (inflateInit(&stream) != Z_OK) throw std::bad_alloc();
    const std::unique_ptr<z_stream, int (*)(z_stream*)> ending(&stream, inflateEnd);
    std::vector<std::byte> input(1U << 16U), output(1U << 18U);
    // MATLAB leaves some streams without their end, so running out of input is no error.
    for (int status = Z_OK; status == Z_OK;) {
        if (stream.avail_in == 0) {
            const std::size_t count = std::min<std::uint64_t>(input.size(), element.bytes - stream.total_in);
            file.read(element.offset + stream.total_in, std::span(input).first(count));
            stream.next_in = reinterpret_cast<Bytef*>(input.data());
            stream.avail_in = static_cast<uInt>(count);
        }
        stream.next_out = reinterpret_cast<Bytef*>(output.data());
        stream.avail_out = static_cast<uInt>(output.size());
        status = inflate(&stream, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
            throw InputError("the compressed data are damaged ({}); copy or write it again",
                             stream.msg != nullptr ? stream.msg : zError(status));
        }
    }
    return stream.total_out;
}

}  // namespace phantomscope::app::stacks
