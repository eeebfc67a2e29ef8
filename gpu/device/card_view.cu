#include "gpu/card_view.h"
#include "gpu/device/device_law.h"

#include <thrust/iterator/transform_iterator.h>
#include <cub/device/device_reduce.cuh>

namespace phantomscope::gpu {
namespace device {
namespace {

constexpr int viewThreads = 256;

__device__ std::size_t placeOfThread() {
    return std::size_t{blockIdx.x} * viewThreads + threadIdx.x;
}

struct SurveyOfCell {
    __host__ __device__ CellSurvey operator()(float cell) const {
        return {cell, cell, cell > 0 ? cell : HUGE_VALF, {cell, -HUGE_VALF, 1}};
    }
};

struct MergeSurveys {
    __host__ __device__ CellSurvey operator()(CellSurvey all, const CellSurvey& other) const {
        all.ceiling.add(other.ceiling);
        return {all.sum + other.sum, fminf(all.lowest, other.lowest), fminf(all.leastPositive, other.leastPositive),
                all.ceiling};
    }
};

struct Correction {
    const float *flat, *dark;
    const std::uint8_t* isDead;
    LawView law;
    float least;
    std::size_t first, end;
    unsigned* counts;  ///< Of starved cells, and of those whose flat field is too dark.
};

__global__ void subtractCells(std::size_t count, float* cells, const float* dark) {
    if (const std::size_t cell = placeOfThread(); cell < count) cells[cell] -= dark[cell];
}

__global__ void correctCells(std::size_t count, float* cells, Correction with) {
    const std::size_t cell = placeOfThread();
    if (cell >= count || with.isDead[cell] != 0) return;
    const double range = with.flat[cell] - with.dark[cell];
    if (!(range > 0)) atomicAdd(&with.counts[1], 1);
    if (cells[cell] <= 0 && cell >= with.first && cell < with.end) atomicAdd(&with.counts[0], 1);
    cells[cell] = static_cast<float>(with.law.lineIntegralOf(range, cells[cell] > 0 ? cells[cell] : with.least));
}

__global__ void fillCells(std::size_t count, float* cells, const CellFill* fills) {
    if (placeOfThread() >= count) return;
    const CellFill fill = fills[placeOfThread()];
    cells[fill.cell] = cells[fill.before] + fill.share * (cells[fill.after] - cells[fill.before]);
}

__global__ void pickCells(std::size_t count, const float* cells, const std::uint32_t* places, float* picked) {
    if (placeOfThread() < count) picked[placeOfThread()] = cells[places[placeOfThread()]];
}

class DeviceView final : public CardView {
public:
    DeviceView(std::size_t cells, int device) : stream_(device), count_(cells) {}

    void load(const float* cells) override { copy(cells_, cells); }

    void setFields(const float* flat, const float* dark) override {
        copy(flat_, flat);
        copy(dark_, dark);
    }

    void setDeadCells(std::span<const CellFill> fills, std::size_t secondRound) override {
        stream_.activate();
        std::vector<std::uint8_t> isDead(count_);
        for (const CellFill& fill : fills) isDead[fill.cell] = 1;
        isDead_.upload(isDead, stream_);
        fills_.upload(fills, stream_);
        firstFills_ = secondRound;
        secondFills_ = fills.size() - secondRound;
    }

    void subtractDark() override { launch(subtractCells, count_, cells_.get(), dark_.get()); }

    std::int64_t toLineIntegrals(const BeamLaw& law, float least, std::size_t first, std::size_t end) override {
        stream_.activate();
        unsigned counts[2] = {};
        launch(correctCells, count_, cells_.get(),
               Correction{flat_.get(), dark_.get(), isDead_.get(), law_.sent(law, stream_), least, first, end,
                          counts_.upload(counts, stream_)});
        launch(fillCells, firstFills_, cells_.get(), fills_.get());
        launch(fillCells, secondFills_, cells_.get(), fills_.get() + firstFills_);
        download(counts_.get(), std::span<unsigned>(counts), stream_);
        return counts[1] > 0 ? std::int64_t{-1} : counts[0];
    }

    CellSurvey survey(std::size_t first, std::size_t end) override {
        stream_.activate();
        const auto input = thrust::make_transform_iterator(cells_.get() + first, SurveyOfCell{});
        std::size_t bytes = 0;
        const auto reduce = [&](void* memory) {
            check(cub::DeviceReduce::Reduce(memory, bytes, input, survey_.reserve(1), end - first, MergeSurveys{},
                                            CellSurvey{}, stream_.get()),
                  "examine a view");
        };
        reduce(nullptr);  // Only sets `bytes`.
        reduce(scratch_.reserve(bytes));
        CellSurvey result;
        download(survey_.get(), std::span(&result, 1), stream_);
        return result;
    }

    void pick(std::span<const std::uint32_t> cells, std::span<float> view) override {
        if (cells.empty()) return;
        stream_.activate();
        launch(pickCells, cells.size(), cells_.get(), places_.upload(cells, stream_), picked_.reserve(cells.size()));
        std::vector<float> picked(cells.size());
        download(picked_.get(), std::span(picked), stream_);
        for (std::size_t index = 0; index < cells.size(); ++index) view[cells[index]] = picked[index];
    }

    std::span<const float> cells() override {
        stream_.activate();
        stream_.finish("correct a view");
        return {cells_.get(), count_};
    }

private:
    void copy(DeviceArray<float>& to, const float* from) {
        stream_.activate();
        check(cudaMemcpyAsync(to.reserve(count_), from, count_ * sizeof(float), cudaMemcpyDefault, stream_.get()),
              "copy a view");
    }

    template <class Kernel, class... Arguments>
    void launch(Kernel kernel, std::size_t count, Arguments... arguments) {
        if (count == 0) return;
        stream_.activate();
        kernel<<<(count + viewThreads - 1) / viewThreads, viewThreads, 0, stream_.get()>>>(count, arguments...);
        checkLaunch("correct a view");
    }

    Stream stream_;
    std::size_t count_;
    std::size_t firstFills_ = 0, secondFills_ = 0;
    DeviceLaw law_;
    DeviceArray<float> cells_, flat_, dark_, picked_;
    DeviceArray<std::uint8_t> isDead_;
    DeviceArray<CellFill> fills_;
    DeviceArray<std::uint32_t> places_;
    DeviceArray<unsigned> counts_;
    DeviceArray<CellSurvey> survey_;
    DeviceArray<std::byte> scratch_;
};

}  // namespace
}  // namespace device

std::unique_ptr<CardView> makeCardView(std::size_t cells, int device) {
    return std::make_unique<device::DeviceView>(cells, device);
}

}  // namespace phantomscope::gpu
