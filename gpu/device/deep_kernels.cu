// Cells with too many layers for one launch. Each of their sub-rays is traced in float64 by one thread, which stops
// after a fixed number of steps and goes on in the next launch.
#include "gpu/device/cell_math.cuh"
#include "gpu/device/kernels.h"

namespace phantomscope::gpu::device {
namespace {

constexpr int blockSize = 128;

__global__ void advanceRays(TileBatch batch, int view, DeepCells cells, bool starts) {
    const int subRays = batch.grid.subsamples * batch.grid.subsamples;
    const int index = blockIdx.x * blockSize + threadIdx.x;
    if (index >= cells.count * subRays) return;
    const int column = cells.indices[index / subRays] % batch.detector.columns;
    const int row = cells.indices[index / subRays] / batch.detector.columns;
    const ViewFrame& frame = batch.frames[view];
    const Shadow* shadows = batch.shadows + static_cast<std::size_t>(view) * batch.model.solidCount;
    const std::uint32_t* inColumn = batch.maskOfColumn(view, column / tileColumns);
    const std::uint32_t* inRow = batch.maskOfRow(view, row / tileRows);

    const exact::Ray line = exact::subRayOf(frame, batch.detector, column, row, index % subRays);
    DeepRay ray = starts ? DeepRay{exact::LineIntegral(line, batch.hasSpectrum() ? 0 : everyMaterial), batch.maskWords}
                         : cells.rays[index];
    for (int step = 0; step < limit::stepsOfADeepRay && !ray.finished; ++step) {
        if (ray.bits != 0) {
            const int bit = solidsPerWord - 1 - __clz(ray.bits);
            ray.bits ^= 1U << bit;
            const int solid = ray.word * solidsPerWord + bit;
            if (shadows[solid].box.meets({column, column + 1, row, row + 1}))
                ray.integral.meet(batch.model, frame, solid);
        } else if (ray.word > 0) {
            --ray.word;
            ray.bits = inColumn[ray.word] & inRow[ray.word];
        } else {
            ray.finished = !ray.integral.finishRound();
            ray.word = batch.maskWords;
            if (!ray.finished || !batch.hasSpectrum()) continue;
            ray.pathsMm[ray.material] = static_cast<float>(ray.integral.value());
            ray.finished = ++ray.material == batch.materials;
            ray.integral = exact::LineIntegral(line, ray.material);
        }
    }
    cells.rays[index] = ray;
    if (!ray.finished) *cells.anyUnfinished = 1;
}

__global__ void writeMeans(DeepCells cells, int subRays, float* image) {
    const int cell = blockIdx.x * blockSize + threadIdx.x;
    if (cell >= cells.count) return;
    double sum = 0;
    for (int subRay = 0; subRay < subRays; ++subRay) sum += cells.rays[cell * subRays + subRay].integral.value();
    image[cells.indices[cell]] = static_cast<float>(sum / subRays);
}

__global__ void writeAttenuations(DeepCells cells, int subRays, EnergyNodes nodes, int materials, float* image) {
    const int cell = blockIdx.x * blockSize + threadIdx.x;
    if (cell >= cells.count) return;
    MaterialPaths<float> paths(~0U >> (maxMaterials - materials));
    IntensitySum<float> sum;
    for (int subRay = 0; subRay < subRays; ++subRay) {
        for (int material = 0; material < materials; ++material)
            paths.mm[material] = cells.rays[cell * subRays + subRay].pathsMm[material];
        sum.add(attenuationBehind<false, float>(nodes, paths, nullptr).value, 1);
    }
    image[cells.indices[cell]] = sum.mean();
}

}  // namespace

void launchDeepRays(const TileBatch& batch, int view, const DeepCells& cells, bool starts, const Stream& stream) {
    check(cudaMemsetAsync(cells.anyUnfinished, 0, sizeof(int), stream.get()), "launch the projector");
    const int rays = cells.count * batch.grid.subsamples * batch.grid.subsamples;
    advanceRays<<<dividedUp(rays, blockSize), blockSize, 0, stream.get()>>>(batch, view, cells, starts);
    checkLaunch("launch the projector");
}

void launchDeepMeans(const TileBatch& batch, int view, const DeepCells& cells, const Stream& stream) {
    const int blocks = dividedUp(cells.count, blockSize);
    const int subRays = batch.grid.subsamples * batch.grid.subsamples;
    float* image = batch.images + view * batch.detector.cells();
    if (batch.hasSpectrum()) {
        writeAttenuations<<<blocks, blockSize, 0, stream.get()>>>(cells, subRays, batch.nodes, batch.materials, image);
    } else {
        writeMeans<<<blocks, blockSize, 0, stream.get()>>>(cells, subRays, image);
    }
    checkLaunch("launch the projector");
}

}  // namespace phantomscope::gpu::device
