// TIFF and BigTIFF, in strips or tiles, with any compression that libtiff has.
#include <algorithm>
#include <map>

#include "app/base/errors.h"
#include "app/io/images/stored_array.h"
#include "app/io/images/tiff_description.h"
#include "app/io/images/tiff_handle.h"

namespace phantomscope::app::stacks {
namespace {

void requireCodec(std::uint16_t compression) {
    if (TIFFIsCODECConfigured(compression) != 0) return;
    // libtiff has no names for these.
    static const std::map<std::uint16_t, const char*> names{
        {22610, "JPEG XR"}, {33003, "JPEG 2000"}, {33004, "JPEG 2000"}, {33005, "JPEG 2000"}, {34712, "JPEG 2000"},
        {34933, "PNG"},     {34934, "JPEG XR"},   {50002, "JPEG XL"},   {52546, "JPEG XL"}};
    const TIFFCodec* codec = TIFFFindCODEC(compression);
    const char* name = names.contains(compression) ? names.at(compression) : "an unknown codec";
    throw InputError(
        "it is compressed with {} (TIFF compression {}), which this libtiff lacks; save it uncompressed, or with "
        "Deflate or LZW",
        codec != nullptr ? codec->name : name, compression);
}

class TiffPages final : public Pages {
public:
    explicit TiffPages(const std::filesystem::path& path) : file_(path) {
        require(tiff_.open(file_.descriptor(), path, "rm", maxBlockBytes));
        for (bool more = true; more;) {
            if ((field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) == 0) addDirectory();
            more = TIFFLastDirectory(tiff_.get()) == 0;
            if (more) require(TIFFReadDirectory(tiff_.get()) != 0);
        }
        if (planes_.empty()) throw InputError("it has only thumbnails for pages; save a page for each view");
        completeRun();
        storage.extents[0] = planes_.size();
    }

    std::vector<double> read(int page, const gpu::CellBox& box) override {
        const Plane& plane = planes_[page];
        std::vector<double> numbers = plane.bareOffset == 0 ? readBlocks(plane, box) : readBare(plane, box);
        if (!calibration_ || storage.type.kind == 'f') return numbers;
        // ImageJ holds signed 16-bit cells as unsigned ones, and calibrates those.
        const double shift = storage.type == NumberType{'i', 2} ? 32768 : 0;
        for (double& number : numbers) number = calibration_->valueOf(number + shift);
        return numbers;
    }

    std::string descriptionOf(int page) override {
        require(TIFFSetSubDirectory(tiff_.get(), planes_[page].directory) != 0);
        return std::string(description());
    }

private:
    struct Plane {
        std::uint64_t directory;
        /// tifffile stores a stack of three or four views as the colour planes of one picture.
        std::uint16_t sample;
        /// Where the cells lie, if they have no directory of their own.
        std::uint64_t bareOffset = 0;
    };

    /// Images that one description counts. ImageJ, and tifffile with `truncate`, may give only the first a directory,
    /// and store the rest straight after its cells.
    struct Run {
        std::size_t firstPlane = 0;
        std::uint64_t images = 0;
        std::uint64_t offset = 0;  ///< Of the first image's cells, or 0 if they are not one plain block.
    };

    static constexpr std::uint64_t maxBlockBytes = maxDetectorCells * sizeof(double);

    std::vector<double> readBare(const Plane& plane, const gpu::CellBox& box) {
        const NumberType type{storage.type.kind, storage.type.bytes, TIFFIsBigEndian(tiff_.get()) != 0};
        const std::size_t lineBytes = storage.extents[2] * type.bytes;
        const std::size_t width = box.columns();
        block_.resize(box.rows() * lineBytes);
        file_.read(plane.bareOffset + box.firstRow * lineBytes, block_);
        std::vector<double> numbers(width * box.rows());
        for (int line = 0; line < box.rows(); ++line) {
            decode(type, &block_[line * lineBytes + box.firstColumn * type.bytes],
                   std::span(numbers).subspan(line * width, width));
        }
        return numbers;
    }

    std::vector<double> readBlocks(const Plane& plane, const gpu::CellBox& box) {
        TIFF* tiff = tiff_.get();
        require(TIFFSetSubDirectory(tiff, plane.directory) != 0);
        const bool tiled = TIFFIsTiled(tiff) != 0;
        const std::uint64_t width = tiled ? field<std::uint32_t>(TIFFTAG_TILEWIDTH) : storage.extents[2];
        const std::uint64_t height =
            tiled ? field<std::uint32_t>(TIFFTAG_TILELENGTH)
                  : std::min<std::uint64_t>(field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), storage.extents[1]);
        if (width * height == 0 || width * height > maxBlockBytes / storage.type.bytes) {
            throw InputError("its strips or tiles of {} × {} cells are past the limit of {} MB", width, height,
                             maxBlockBytes >> 20U);
        }
        block_.resize(width * height * storage.type.bytes);
        std::vector<double> numbers(static_cast<std::size_t>(box.columns()) * box.rows());
        const auto across = static_cast<int>(width);
        const auto down = static_cast<int>(height);
        for (int top = box.firstRow / down * down; top < box.endRow; top += down) {
            for (int left = box.firstColumn / across * across; left < box.endColumn; left += across) {
                // Only a strip ends with the picture.
                readBlock(left, top, plane.sample,
                          width * (tiled ? height : std::min(height, storage.extents[1] - top)) * storage.type.bytes);
                const int first = std::max(left, box.firstColumn);
                const int count = std::min(left + across, box.endColumn) - first;
                for (int line = std::max(top, box.firstRow); line < std::min(top + down, box.endRow); ++line) {
                    const std::size_t to = static_cast<std::size_t>(line - box.firstRow) * box.columns();
                    decode(storage.type, &block_[((line - top) * width + first - left) * storage.type.bytes],
                           std::span(numbers).subspan(to + first - box.firstColumn, count));
                }
            }
        }
        return numbers;
    }

    void require(bool succeeded) const {
        if (succeeded) return;
        if (tiff_.message().find("not supported") != std::string_view::npos) {
            throw InputError("it uses a feature that this libtiff lacks ({:?}); save it uncompressed", tiff_.message());
        }
        throw InputError("it is cut short, damaged or no TIFF file: libtiff says {:?}; copy or write it again",
                         tiff_.message());
    }

    /// The strip or tile with that corner. libtiff calls it a success to deliver less than was asked for.
    void readBlock(std::uint32_t left, std::uint32_t top, std::uint16_t sample, std::size_t bytes) {
        TIFF* tiff = tiff_.get();
        const auto wanted = static_cast<tmsize_t>(bytes);
        const tmsize_t given =
            TIFFIsTiled(tiff) != 0
                ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, left, top, 0, sample), block_.data(), wanted)
                : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, sample), block_.data(), wanted);
        require(given >= 0);
        if (given != wanted) {
            throw InputError("a strip or tile has {} bytes in place of {}; try again when the file is whole", given,
                             wanted);
        }
    }

    template <class Value>
    Value field(std::uint32_t tag) const {
        Value value{};
        TIFFGetFieldDefaulted(tiff_.get(), tag, &value);
        return value;
    }

    std::string_view description() const {
        const char* text = field<const char*>(TIFFTAG_IMAGEDESCRIPTION);
        return text == nullptr ? "" : text;
    }

    /// Whether each number stands for the grey of its own size.
    bool hasPlainPalette() const {
        std::array<const std::uint16_t*, 3> tables{};
        const std::size_t size = std::size_t{1} << std::min<int>(field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE), 16);
        if (TIFFGetField(tiff_.get(), TIFFTAG_COLORMAP, &tables[0], &tables[1], &tables[2]) == 0) return false;
        return std::ranges::all_of(tables, [&](const std::uint16_t* table) {
            for (std::size_t index = 0; index < size; ++index) {
                if (table[index] * size >> 16U != index) return false;
            }
            return true;
        });
    }

    /// Where the directory's cells start, if they are uncompressed and all in one stretch of the file. Otherwise 0.
    std::uint64_t plainOffset() const {
        TIFF* tiff = tiff_.get();
        if (TIFFIsTiled(tiff) != 0 || field<std::uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_NONE ||
            field<std::uint16_t>(TIFFTAG_FILLORDER) != FILLORDER_MSB2LSB) {
            return 0;
        }
        const std::uint64_t first = TIFFGetStrileOffset(tiff, 0);
        std::uint64_t next = first;
        for (std::uint32_t strip = 0; strip < TIFFNumberOfStrips(tiff); ++strip) {
            if (TIFFGetStrileOffset(tiff, strip) != next) return 0;
            next += TIFFGetStrileByteCount(tiff, strip);
        }
        return first;
    }

    /// Adds the images of the last run that have no directory.
    void completeRun() {
        const std::size_t held = planes_.size() - run_.firstPlane;
        if (held >= run_.images) return;
        const std::uint64_t imageBytes = storage.extents[1] * storage.extents[2] * storage.type.bytes;
        const std::uint64_t end = run_.offset + run_.images * imageBytes;
        const auto isInTheWay = [&](std::uint64_t directory) { return directory >= run_.offset && directory < end; };
        if (run_.offset == 0 || end > file_.size() || isInTheWay(TIFFCurrentDirOffset(tiff_.get())) ||
            std::ranges::any_of(std::span(planes_).last(held), isInTheWay, &Plane::directory)) {
            throw InputError(
                "its description counts {} images, and it holds fewer: it is cut short, or pages were taken out; copy "
                "or write it again",
                run_.images);
        }
        checkExtents({run_.firstPlane + run_.images, storage.extents[1], storage.extents[2]});
        const std::uint64_t directory = planes_[run_.firstPlane].directory;
        for (std::size_t image = held; image < run_.images; ++image) {
            planes_.push_back({directory, 0, run_.offset + image * imageBytes});
        }
    }

    void readDescription() {
        // ImageJ repeats the first page's description on every page.
        if (byImageJ_) return;
        TiffDescription found = parseTiffDescription(description(), storage.extents[1], storage.extents[2]);
        if (planes_.empty()) {
            byImageJ_ = found.byImageJ;
            calibration_ = std::move(found.calibration);
            storage.content = contentOf(description());
        } else if (found.images == 0) {
            return;
        }
        completeRun();
        run_ = {planes_.size(), found.images, plainOffset()};
    }

    Storage storageOfDirectory() const {
        const int format = field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
        const std::size_t bits = field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
        // libtiff hands the cells over in this machine's byte order.
        Storage found{{1, field<std::uint32_t>(TIFFTAG_IMAGELENGTH), field<std::uint32_t>(TIFFTAG_IMAGEWIDTH)},
                      {format == SAMPLEFORMAT_IEEEFP ? 'f' : (format == SAMPLEFORMAT_INT ? 'i' : 'u'), bits / 8}};
        if (format > SAMPLEFORMAT_VOID || bits % 8 != 0 || bits > 64 || !isReadable(found.type)) {
            throw InputError("its cells of {} bits are not real numbers of 1, 2, 4 or 8 bytes; save it as float32",
                             bits);
        }
        checkExtents(found.extents);
        const int orientation = field<std::uint16_t>(TIFFTAG_ORIENTATION);
        const int corner = (orientation - 1) % 4;  // Where the first cell lies, clockwise from the top left.
        if (orientation > ORIENTATION_BOTLEFT) found.axisOf = {0, 2, 1};
        found.reversed = {false, corner >= 2, corner == 1 || corner == 2};
        return found;
    }

    void addDirectory() {
        TIFF* tiff = tiff_.get();
        requireCodec(field<std::uint16_t>(TIFFTAG_COMPRESSION));
        const auto samples = field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
        if (samples > 1 && field<std::uint16_t>(TIFFTAG_PLANARCONFIG) != PLANARCONFIG_SEPARATE) {
            throw InputError("it is a colour picture, with {} numbers in a cell; save it in grey, as float32", samples);
        }
        if (const auto depth = field<std::uint32_t>(TIFFTAG_IMAGEDEPTH); depth > 1) {
            throw InputError("it has {} slices within one page (ImageDepth); save a page for each view", depth);
        }
        Storage found = storageOfDirectory();
        found.content = storage.content;
        if (planes_.empty()) storage = found;
        if (found != storage) {
            throw InputError("page {} differs from page 0 in size or number type; save views of one kind",
                             planes_.size());
        }
        readDescription();
        // To ImageJ a palette is only a way to show the numbers.
        if (field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_PALETTE && !byImageJ_ && !hasPlainPalette()) {
            throw InputError("it is a colour picture, whose numbers point into a palette; save it in grey, as float32");
        }
        const std::uint32_t blocks = TIFFIsTiled(tiff) != 0 ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
        for (std::uint32_t block = 0; block < blocks; ++block) {
            const std::uint64_t bytes = TIFFGetStrileByteCount(tiff, block);
            if (bytes > 0 && bytes <= file_.size() && TIFFGetStrileOffset(tiff, block) <= file_.size() - bytes)
                continue;
            throw InputError("the file is cut short in page {}; copy or write it again", planes_.size());
        }
        for (std::uint16_t sample = 0; sample < samples; ++sample)
            planes_.push_back({TIFFCurrentDirOffset(tiff), sample});
        checkExtents({planes_.size(), found.extents[1], found.extents[2]});
    }

    InputFile file_;
    TiffHandle tiff_;
    std::vector<Plane> planes_;
    Run run_;
    bool byImageJ_ = false;
    std::optional<Calibration> calibration_;
    std::vector<std::byte> block_;
};

}  // namespace

std::unique_ptr<Pages> readTiff(const std::filesystem::path& path) {
    return std::make_unique<TiffPages>(path);
}

}  // namespace phantomscope::app::stacks
