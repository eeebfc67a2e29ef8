// Highway vectors with the arithmetic that the formulas in math/ expect. Included once for each instruction set.

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, 16>;

/// One vector of floats.
struct Lanes {
    static constexpr int count = static_cast<int>(hn::MaxLanes(FloatTag()));

    Lanes() = default;
    HWY_INLINE explicit Lanes(hn::Vec<FloatTag> vector) : raw(vector) {}
    /// Implicit, so that formulas mix vectors and constants as they do on CUDA.
    HWY_INLINE Lanes(float value) : raw(hn::Set(FloatTag(), value)) {}

    static HWY_INLINE Lanes load(const float* from) { return Lanes(hn::LoadU(FloatTag(), from)); }
    HWY_INLINE void store(float* to) const { hn::StoreU(raw, FloatTag(), to); }
    HWY_INLINE std::array<float, count> values() const {
        std::array<float, count> all;
        store(all.data());
        return all;
    }
    /// 0, 1, 2 and so on.
    static HWY_INLINE Lanes ramp() { return Lanes(hn::Iota(FloatTag(), 0)); }

    HWY_INLINE Lanes operator+(Lanes other) const { return Lanes(hn::Add(raw, other.raw)); }
    HWY_INLINE Lanes operator-(Lanes other) const { return Lanes(hn::Sub(raw, other.raw)); }
    HWY_INLINE Lanes operator*(Lanes other) const { return Lanes(hn::Mul(raw, other.raw)); }

    hn::Vec<FloatTag> raw;
};

HWY_INLINE Lanes lesser(Lanes a, Lanes b) {
    return Lanes(hn::Min(a.raw, b.raw));
}

HWY_INLINE Lanes greater(Lanes a, Lanes b) {
    return Lanes(hn::Max(a.raw, b.raw));
}

HWY_INLINE Lanes ifLess(Lanes a, Lanes b, Lanes then, Lanes otherwise) {
    return Lanes(hn::IfThenElse(hn::Lt(a.raw, b.raw), then.raw, otherwise.raw));
}

HWY_INLINE bool anyLess(Lanes a, Lanes b) {
    return !hn::AllFalse(FloatTag(), hn::Lt(a.raw, b.raw));
}

HWY_INLINE Lanes roundedDown(Lanes value) {
    return Lanes(hn::Floor(value.raw));
}

HWY_INLINE Lanes magnitude(Lanes value) {
    return Lanes(hn::Abs(value.raw));
}

// Highway's approximate reciprocals have only 12 bits on x86, so these are the exact instructions.
HWY_INLINE Lanes reciprocal(Lanes value) {
    return Lanes(hn::Div(Lanes(1).raw, value.raw));
}

HWY_INLINE Lanes root(Lanes value) {
    return Lanes(hn::Sqrt(value.raw));
}

/// Good to 2e-7. The exponent is kept within float32's range. Highway's Exp takes twice as long.
HWY_INLINE Lanes powerOfTwo(Lanes exponent) {
    const hn::RebindToSigned<FloatTag> integers;
    const Lanes kept = lesser(greater(exponent, -126.0F), 126.0F);
    const auto whole = hn::NearestInt(kept.raw);
    const Lanes x = kept - Lanes(hn::ConvertTo(FloatTag(), whole));
    const Lanes power =
        ((((x * 0.00132647269F + 0.00967151266F) * x + 0.0555073374F) * x + 0.240222421F) * x + 0.693146978F) * x +
        1.0F;
    return Lanes(hn::BitCast(FloatTag(), hn::Add(hn::BitCast(integers, power.raw), hn::ShiftLeft<23>(whole))));
}

HWY_INLINE Lanes logarithm(Lanes value) {
    return Lanes(hn::Log(FloatTag(), value.raw));
}

HWY_INLINE int lowestBit(std::uint32_t bits) {
    return std::countr_zero(bits);
}

/// Two vectors that go through each formula together. Tracing a ray is one long chain of steps that wait for each
/// other, and the processor works on one vector while the other waits.
struct LanePair {
    static constexpr int count = 2 * Lanes::count;

    LanePair() = default;
    HWY_INLINE LanePair(Lanes lower, Lanes upper) : low(lower), high(upper) {}
    HWY_INLINE LanePair(float value) : low(value), high(value) {}

    static HWY_INLINE LanePair load(const float* from) { return {Lanes::load(from), Lanes::load(from + Lanes::count)}; }
    HWY_INLINE std::array<float, count> values() const {
        std::array<float, count> all;
        low.store(all.data());
        high.store(all.data() + Lanes::count);
        return all;
    }
    static HWY_INLINE LanePair ramp() { return {Lanes::ramp(), Lanes::ramp() + Lanes::count}; }

    HWY_INLINE LanePair operator+(LanePair other) const { return {low + other.low, high + other.high}; }
    HWY_INLINE LanePair operator-(LanePair other) const { return {low - other.low, high - other.high}; }
    HWY_INLINE LanePair operator*(LanePair other) const { return {low * other.low, high * other.high}; }

    Lanes low, high;
};

HWY_INLINE LanePair lesser(LanePair a, LanePair b) {
    return {lesser(a.low, b.low), lesser(a.high, b.high)};
}

HWY_INLINE LanePair greater(LanePair a, LanePair b) {
    return {greater(a.low, b.low), greater(a.high, b.high)};
}

HWY_INLINE LanePair ifLess(LanePair a, LanePair b, LanePair then, LanePair otherwise) {
    return {ifLess(a.low, b.low, then.low, otherwise.low), ifLess(a.high, b.high, then.high, otherwise.high)};
}

HWY_INLINE bool anyLess(LanePair a, LanePair b) {
    return !hn::AllFalse(FloatTag(), hn::Or(hn::Lt(a.low.raw, b.low.raw), hn::Lt(a.high.raw, b.high.raw)));
}

HWY_INLINE LanePair roundedDown(LanePair value) {
    return {roundedDown(value.low), roundedDown(value.high)};
}

HWY_INLINE LanePair magnitude(LanePair value) {
    return {magnitude(value.low), magnitude(value.high)};
}

HWY_INLINE LanePair reciprocal(LanePair value) {
    return {reciprocal(value.low), reciprocal(value.high)};
}

HWY_INLINE LanePair root(LanePair value) {
    return {root(value.low), root(value.high)};
}

HWY_INLINE LanePair powerOfTwo(LanePair value) {
    return {powerOfTwo(value.low), powerOfTwo(value.high)};
}

HWY_INLINE LanePair logarithm(LanePair value) {
    return {logarithm(value.low), logarithm(value.high)};
}

template <class Real>
HWY_INLINE Real inverseRoot(Real value) {
    return reciprocal(root(value));
}

template <class Real>
HWY_INLINE Real rootOfPositive(Real value) {
    return root(greater(value, Real(0)));
}

template <class Real>
HWY_INLINE Real rootOfFraction(Real value) {
    return rootOfPositive(value);
}

template <class Real>
HWY_INLINE Real atMostOne(Real value) {
    return lesser(value, Real(1));
}

/// The cells of a patch, or the sub-rays that are traced together. There are at most 16.
using Cells = std::conditional_t<(Lanes::count < 16), LanePair, Lanes>;

HWY_INLINE bool anyLessInPatch(Cells a, Cells b) {
    return anyLess(a, b);
}
