#include "app/base/foreign_format.h"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>

namespace phantomscope::app {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t headBytes = 4096;
constexpr std::string_view niftiTitle = "a NIfTI file";

struct Signature {
    std::size_t offset;
    std::string_view bytes;
    std::string_view title;
    std::string_view alsoHolds{};  ///< Anywhere in the file's head.
};

/// The first that fits counts. Each has four bytes or more, so that a headerless stack does not match by chance.
constexpr std::array signatures{
    Signature{0, "II*\0"sv, tiffTitle},
    Signature{0, "MM\0*"sv, tiffTitle},
    Signature{0, "II+\0"sv, tiffTitle},
    Signature{0, "MM\0+"sv, tiffTitle},
    Signature{0, "\x93NUMPY", npyTitle},
    Signature{0, "ObjectType", metaImageTitle, "ElementDataFile"},
    Signature{0, "NDims", metaImageTitle, "ElementDataFile"},
    Signature{0, "NRRD000", "an NRRD file"},
    Signature{344, "n+1\0"sv, niftiTitle},
    Signature{344, "ni1\0"sv, niftiTitle},
    Signature{4, "n+2\0"sv, niftiTitle},
    Signature{4, "ni2\0"sv, niftiTitle},
    Signature{128, "DICM", "a DICOM file"},
    Signature{0, "MATLAB ", matlabTitle, "MAT-file, Platform"},
    Signature{0, "\x89HDF\r\n", hdf5Title},
    Signature{208, "MAP ", "an MRC file", "\0\0"sv},
    Signature{252, "\xEF\xFF\xE9\xB0", "a GIPL file"},
    Signature{0, "SIMPLE  =", "a FITS file"},
    Signature{0, "# vtk DataFile", "a VTK file"},
    Signature{0, "\x89PNG\r\n", "a PNG picture"},
    Signature{0, "\xFF\xD8\xFF\xE0", "a JPEG picture", "JFIF"},
    Signature{0, "\xFF\xD8\xFF\xE1", "a JPEG picture", "Exif"},
    Signature{0, "\xFF\xD8\xFF\xDB\0"sv, "a JPEG picture"},
    Signature{0, "\0\0\0\x0CjP  "sv, "a JPEG 2000 picture"},
    Signature{0, "GIF87a", "a GIF picture"},
    Signature{0, "GIF89a", "a GIF picture"},
    Signature{8, "WEBPVP8", "a WebP picture"},
    Signature{0, "%PDF-", "a PDF document"},
    Signature{0, "solid", "an STL mesh", "facet normal"},
    Signature{0, "ply", "a PLY mesh", "element vertex"},
    Signature{0, "ISO-10303-21", "a STEP model"},
    Signature{0, "PK\x03\x04", "a NumPy .npz archive", ".npy"},
    Signature{0, "PK\x03\x04", "an Excel workbook", "xl/"},
    Signature{0, "PK\x03\x04", "an OpenDocument spreadsheet", "opendocument.spreadsheet"},
    Signature{0, "PK\x03\x04", "an Office document", "[Content_Types].xml"},
    Signature{0, "PK\x03\x04", "a zip archive"},
    Signature{0, "\xD0\xCF\x11\xE0\xA1\xB1", "an OLE file, such as Excel's .xls or Zeiss's .txrm"},
    Signature{257, "ustar", "a tar archive", "\0\0"sv},
    Signature{0, "7z\xBC\xAF\x27\x1C", "a 7-Zip archive"},
    Signature{0, "\xFD\x37zXZ", "an xz-compressed file"},
    Signature{4, "1AY&SY", "a bzip2-compressed file"},
    Signature{0, "\x28\xB5\x2F\xFD", "a Zstandard-compressed file"},
};

/// A binary STL has no signature: after 80 free bytes it counts its triangles, which take 50 bytes each.
bool isBinaryStl(std::string_view head, std::uintmax_t fileBytes) {
    std::uint32_t triangles = 0;
    if (head.size() < 84) return false;
    std::memcpy(&triangles, &head[80], sizeof triangles);
    return triangles > 0 && fileBytes == 84 + std::uintmax_t{50} * triangles;
}

}  // namespace

std::optional<std::string_view> foreignFormatOf(const std::filesystem::path& path) {
    std::error_code error;
    if (!std::filesystem::is_regular_file(path, error)) return std::nullopt;
    // zlib unpacks a gzipped file, and passes any other through.
    const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rbe"), gzclose);
    if (!file) return std::nullopt;
    std::string head(headBytes, '\0');
    head.resize(std::max(gzread(file.get(), head.data(), headBytes), 0));
    if (head.empty()) return std::nullopt;

    const auto* const found = std::ranges::find_if(signatures, [&](const Signature& signature) {
        return head.size() > signature.offset &&
               std::string_view(head).substr(signature.offset).starts_with(signature.bytes) &&
               head.find(signature.alsoHolds) != std::string::npos;
    });
    const bool known = found != signatures.end();
    if (gzdirect(file.get()) == 0) return known && found->title == niftiTitle ? niftiTitle : "a gzip-compressed file";
    if (known) return found->title;
    if (isBinaryStl(head, std::filesystem::file_size(path, error))) return "an STL mesh";
    return std::nullopt;
}

}  // namespace phantomscope::app
