// Random access to a file, to a zlib stream within one, and to several files as one.
#include <zlib.h>

#include <algorithm>
#include <map>
#include <system_error>

#include "app/base/errors.h"
#include "app/io/images/stored_array.h"

namespace phantomscope::app::stacks {
namespace {

/// zlib's state points back at its stream, which therefore must not move.
struct Inflater {
    Inflater() {
        // Adding 32 admits gzip's wrapper too, as MetaIO does.
        if (inflateInit2(&stream, MAX_WBITS + 32) != Z_OK) throw std::bad_alloc();
    }
    explicit Inflater(z_stream& original) {
        if (inflateCopy(&stream, &original) != Z_OK) throw std::bad_alloc();
    }
    ~Inflater() { inflateEnd(&stream); }
    Inflater(const Inflater&) = delete;
    Inflater& operator=(const Inflater&) = delete;

    z_stream stream{};
};

/// A stream can only be read forward, so copies of the state are kept along the way to start again from.
class InflatedBytes final : public Bytes {
public:
    InflatedBytes(std::unique_ptr<InputFile> file, std::uint64_t offset, std::uint64_t size)
        : file_(std::move(file)), offset_(offset), size_(size), spacing_(std::max(size / maxMarks, minSpacing)) {
        marks_.try_emplace(0);
    }

    void read(std::uint64_t offset, std::span<std::byte> bytes) override {
        // Taken out while it works, so that a failure leaves no state that cannot be trusted.
        std::unique_ptr<Inflater> current = std::move(current_);
        z_stream& mark = std::prev(marks_.upper_bound(offset))->second.stream;
        if (!current || current->stream.total_out > offset || current->stream.total_out < mark.total_out) {
            current = std::make_unique<Inflater>(mark);
            current->stream.avail_in = 0;
        }
        z_stream& stream = current->stream;
        std::vector<std::byte> skipped(std::min(offset - stream.total_out, minSpacing));
        while (stream.total_out < offset) {
            fill(stream, std::span(skipped).first(std::min<std::size_t>(skipped.size(), offset - stream.total_out)));
        }
        fill(stream, bytes);
        // The checksum follows the last cell.
        if (std::byte extra{}; stream.total_out == size_ && inflateInto(stream, {&extra, 1}) > 0) {
            throw InputError("the compressed data hold more than the {} bytes that the header describes", size_);
        }
        current_ = std::move(current);
    }

private:
    static constexpr std::uint64_t maxMarks = 512;
    static constexpr std::uint64_t minSpacing = 1U << 20U;

    void fill(z_stream& stream, std::span<std::byte> bytes) {
        if (stream.total_out >= marks_.rbegin()->first + spacing_) marks_.try_emplace(stream.total_out, stream);
        if (inflateInto(stream, bytes) == bytes.size()) return;
        throw InputError("the compressed data hold {} bytes, and the header describes {}", stream.total_out, size_);
    }

    /// Returns how many bytes there were before the stream's end.
    std::size_t inflateInto(z_stream& stream, std::span<std::byte> bytes) {
        stream.next_out = reinterpret_cast<Bytef*>(bytes.data());
        stream.avail_out = static_cast<uInt>(bytes.size());
        while (stream.avail_out > 0) {
            if (stream.avail_in == 0) {
                const std::uint64_t place = offset_ + stream.total_in;
                const std::size_t count = std::min<std::uint64_t>(input_.size(), file_->size() - place);
                file_->read(place, std::span(input_).first(count));
                stream.next_in = reinterpret_cast<Bytef*>(input_.data());
                stream.avail_in = static_cast<uInt>(count);
            }
            const int status = inflate(&stream, Z_NO_FLUSH);
            if (status == Z_STREAM_END) break;
            if (status == Z_BUF_ERROR) throw InputError("the compressed data are cut short; copy or write it again");
            if (status != Z_OK) {
                throw InputError("the compressed data are damaged ({}); copy or write it again",
                                 stream.msg != nullptr ? stream.msg : zError(status));
            }
        }
        return bytes.size() - stream.avail_out;
    }

    std::unique_ptr<InputFile> file_;
    std::uint64_t offset_, size_, spacing_;
    std::map<std::uint64_t, Inflater> marks_;
    std::unique_ptr<Inflater> current_;
    std::array<std::byte, 65536> input_{};
};

class TailBytes final : public Bytes {
public:
    TailBytes(std::unique_ptr<InputFile> file, std::uint64_t start) : file_(std::move(file)), start_(start) {}

    void read(std::uint64_t offset, std::span<std::byte> bytes) override { file_->read(start_ + offset, bytes); }
    bool readsInParallel() const override { return true; }

private:
    std::unique_ptr<InputFile> file_;
    std::uint64_t start_;
};

class JoinedBytes final : public Bytes {
public:
    JoinedBytes(std::uint64_t partBytes, std::function<std::unique_ptr<Bytes>(std::size_t)> open)
        : partBytes_(partBytes), open_(std::move(open)) {}

    void read(std::uint64_t offset, std::span<std::byte> bytes) override {
        while (!bytes.empty()) {
            if (!current_ || part_ != offset / partBytes_) {
                current_ = open_(offset / partBytes_);
                part_ = offset / partBytes_;
            }
            const std::size_t count = std::min<std::uint64_t>(bytes.size(), partBytes_ - offset % partBytes_);
            current_->read(offset % partBytes_, bytes.first(count));
            bytes = bytes.subspan(count);
            offset += count;
        }
    }

private:
    std::uint64_t partBytes_;
    std::function<std::unique_ptr<Bytes>(std::size_t)> open_;
    std::unique_ptr<Bytes> current_;
    std::size_t part_ = 0;
};

}  // namespace

InputFile::InputFile(const std::filesystem::path& path) {
    if (const auto error = file_.openToRead(path)) throw InputError("cannot open the file: {}", error.message());
    const std::optional<std::uint64_t> size = file_.size();
    if (!size) throw InputError("it is a folder, a pipe or a device; give a file's name");
    if (*size == 0) throw InputError("the file is empty");
    size_ = *size;
}

void InputFile::read(std::uint64_t offset, std::span<std::byte> bytes) {
    if (const auto error = file_.read(offset, bytes)) throw InputError("cannot read the file: {}", error.message());
    if (!bytes.empty()) throw InputError("the file was cut short while it was read; try again when it is whole");
}

std::string InputFile::head(std::size_t most) {
    std::string text(std::min<std::uint64_t>(most, size_), '\0');
    read(0, std::as_writable_bytes(std::span(text)));
    return text;
}

std::unique_ptr<Bytes> inflated(std::unique_ptr<InputFile> file, std::uint64_t offset, std::uint64_t size) {
    return std::make_unique<InflatedBytes>(std::move(file), offset, size);
}

std::unique_ptr<Bytes> joined(std::uint64_t partBytes, std::function<std::unique_ptr<Bytes>(std::size_t part)> open) {
    return std::make_unique<JoinedBytes>(partBytes, std::move(open));
}

std::unique_ptr<Bytes> tailOf(std::unique_ptr<InputFile> file, std::uint64_t offset) {
    return std::make_unique<TailBytes>(std::move(file), offset);
}

}  // namespace phantomscope::app::stacks
