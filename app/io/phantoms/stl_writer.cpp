#include "app/io/phantoms/phantom_formats.h"
#include "app/shapes/mesh.h"

#include <bit>

namespace phantomscope::app {
namespace {

template <class Number>
void appendLittleEndian(std::string& bytes, Number number) {
    static_assert(std::endian::native == std::endian::little);
    const auto own = std::bit_cast<std::array<char, sizeof number>>(number);
    bytes.append(own.begin(), own.end());
}

}  // namespace

std::string stlBytes(const Shape& shape) {
    const Mesh mesh = meshOf(shape);
    if (mesh.triangles.empty()) return {};
    // Readers take a file that starts with "solid" for text.
    std::string bytes = fmt::format("Phantomscope, mm: {}", shape.name);
    bytes.resize(80);
    appendLittleEndian(bytes, static_cast<std::uint32_t>(mesh.triangles.size()));
    for (const auto& [a, b, c] : mesh.triangles) {
        const gpu::Vec3 normal = glm::cross(mesh.pointsMm[b] - mesh.pointsMm[a], mesh.pointsMm[c] - mesh.pointsMm[a]);
        for (const gpu::Vec3& vector :
             {normal / std::max(glm::length(normal), 1e-300), mesh.pointsMm[a], mesh.pointsMm[b], mesh.pointsMm[c]}) {
            for (int axis = 0; axis < 3; ++axis) appendLittleEndian(bytes, static_cast<float>(vector[axis]));
        }
        appendLittleEndian(bytes, std::uint16_t{0});
    }
    return bytes;
}

}  // namespace phantomscope::app
