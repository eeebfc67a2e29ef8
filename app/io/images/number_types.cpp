// Converts stored numbers of any type and byte order to doubles.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "app/io/images/stored_array.h"

namespace phantomscope::app::stacks {
namespace {

static_assert(std::endian::native == std::endian::little);

struct Half {
    std::uint16_t bits;

    explicit operator double() const {
        const int exponent = (bits >> 10U) & 31;
        const int fraction = bits & 1023;
        double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
        if (exponent == 31) size = fraction == 0 ? HUGE_VAL : std::numeric_limits<double>::quiet_NaN();
        return bits >= 0x8000 ? -size : size;
    }
};

template <class Stored>
void decodeAs(bool bigEndian, const std::byte* stored, std::span<double> numbers) {
    for (double& number : numbers) {
        Stored value{};
        if (bigEndian) {
            std::reverse_copy(stored, stored + sizeof value, reinterpret_cast<std::byte*>(&value));
        } else {
            std::memcpy(&value, stored, sizeof value);
        }
        number = static_cast<double>(value);
        stored += sizeof value;
    }
}

struct Decoder {
    char kind;
    std::size_t bytes;
    void (*decode)(bool, const std::byte*, std::span<double>);
};

template <class Stored>
constexpr Decoder decoder(char kind) {
    return {kind, sizeof(Stored), decodeAs<Stored>};
}

const Decoder* decoderOf(const NumberType& type) {
    static constexpr std::array decoders{
        decoder<Half>('f'),          decoder<float>('f'),         decoder<double>('f'),
        decoder<long double>('f'),   decoder<std::int8_t>('i'),   decoder<std::int16_t>('i'),
        decoder<std::int32_t>('i'),  decoder<std::int64_t>('i'),  decoder<std::uint8_t>('u'),
        decoder<std::uint16_t>('u'), decoder<std::uint32_t>('u'), decoder<std::uint64_t>('u')};
    for (const Decoder& row : decoders) {
        if (row.kind == type.kind && row.bytes == type.bytes) return &row;
    }
    return nullptr;
}

}  // namespace

bool isReadable(const NumberType& type) {
    return decoderOf(type) != nullptr;
}

void decode(const NumberType& type, const std::byte* stored, std::span<double> numbers) {
    decoderOf(type)->decode(type.bigEndian, stored, numbers);
}

}  // namespace phantomscope::app::stacks
