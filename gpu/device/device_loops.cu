// The card as the `Loops` of iterative/voxel_pair.h.
#include "gpu/device/parallel_copy.h"
#include "gpu/device/warp.cuh"
#include "gpu/iterative/sart.h"

namespace phantomscope::gpu {
namespace device {
namespace {

constexpr int loopThreads = 256;
/// Sums are spread over this many totals, so that few warps wait for one another.
constexpr int totalCount = 256;

unsigned blocksFor(std::size_t count) {
    return static_cast<unsigned>((count + loopThreads - 1) / loopThreads);
}

__device__ std::int64_t threadPlace() {
    return std::int64_t{blockIdx.x} * loopThreads + threadIdx.x;
}

/// A whole warp must call it.
__device__ void addToTotals(glm::vec2 sums, glm::dvec2* totals) {
    for (int distance = lanes / 2; distance > 0; distance /= 2)
        sums += glm::vec2(__shfl_down_sync(allLanes, sums.x, distance), __shfl_down_sync(allLanes, sums.y, distance));
    if (threadIdx.x % lanes != 0 || sums == glm::vec2()) return;
    atomicAdd(&totals[blockIdx.x % totalCount].x, sums.x);
    atomicAdd(&totals[blockIdx.x % totalCount].y, sums.y);
}

template <class Work>
__global__ void runEach(std::int64_t count, Work work) {
    if (threadPlace() < count) work(threadPlace());
}

template <class Term>
__global__ void sumEach(std::int64_t count, Term term, glm::dvec2* totals) {
    addToTotals(threadPlace() < count ? term(threadPlace()) : glm::vec2(), totals);
}

template <class Work>
__global__ void runEachVoxel(glm::ivec3 size, Work work) {
    const int inSlab = blockIdx.x * loopThreads + threadIdx.x;
    if (inSlab < size.y * size.z)
        work({blockIdx.y, inSlab / size.z, inSlab % size.z}, std::int64_t{blockIdx.y} * size.y * size.z + inSlab);
}

/// A warp takes 4 columns of 8 rows, so that it keeps close together both on the detector and on the sheet.
template <class Work>
__global__ void runEachRay(SheetBatch batch, Work work, float* scattered, glm::dvec2* totals) {
    const Detector& detector = batch.detector;
    const ViewRays& view = batch.views[blockIdx.z];
    const int column = blockIdx.x * (loopThreads / 8) + threadIdx.x / 8;
    const int row = blockIdx.y * 8 + threadIdx.x % 8;
    glm::vec2 sums{};
    if (column < detector.columns && row < detector.rows) {
        const CellRay ray = view.rayTo(detector, static_cast<float>(column), static_cast<float>(row));
        const Warp warp(ray, view, batch.sheets, batch.voxelMm);
        const float value = work(ray, warp, view.image * detector.cells() + row * detector.columns + column, sums);
        if (value != 0)
            warp.forEachCell([&](std::int64_t cell, float weight) { atomicAdd(scattered + cell, weight * value); });
    }
    addToTotals(sums, totals);
}

/// The two voxels of a cell that is no wider than one, with weights of 0 outside the volume.
struct VoxelTwins {
    int first, second;
    float firstWeight, secondWeight;

    __device__ VoxelTwins(float from, float size, int voxels) {
        const float lower = floorf(from);
        const int voxel = static_cast<int>(lower);
        const float share = __saturatef(__fdividef(lower + 1 - from, size));
        firstWeight = static_cast<unsigned>(voxel) < voxels ? share : 0;
        secondWeight = static_cast<unsigned>(voxel + 1) < voxels ? 1 - share : 0;
        first = min(max(voxel, 0), voxels - 1);
        second = min(max(voxel + 1, 0), voxels - 1);
    }
};

__global__ void shearCells(SheetBatch batch, const float* __restrict__ voxels, float* sheets) {
    const Sheet sheet = batch.sheets[blockIdx.y];
    const int cell = blockIdx.x * loopThreads + threadIdx.x;
    if (cell >= sheet.cells()) return;
    const SheetAxis &across = sheet.across, &up = sheet.up;
    const int column = cell / up.cells, row = cell % up.cells;
    const bool isNarrow = across.size <= 1 && up.size <= 1;
    float sum = 0;
    for (int slab = sheet.firstSlab; slab < sheet.endSlab; ++slab) {
        const auto slabs = static_cast<float>(slab - sheet.lastReached);
        const float* inSlab = voxels + slab * sheet.stride;
        if (isNarrow) {
            const float width = across.sizeIn(slabs), height = up.sizeIn(slabs);
            const VoxelTwins a(across.startIn(slabs) + column * width, width, across.voxels);
            const VoxelTwins b(up.startIn(slabs) + row * height, height, up.voxels);
            const auto stride = static_cast<int>(up.stride);
            const auto along = [&](const float* line) {
                return b.firstWeight * line[b.first * stride] + b.secondWeight * line[b.second * stride];
            };
            sum += a.firstWeight * along(inSlab + a.first * across.stride) +
                   a.secondWeight * along(inSlab + a.second * across.stride);
        } else {
            forEachVoxelOf(across, slabs, column, [&](int line, float share) {
                forEachVoxelOf(up, slabs, row, [&](int voxel, float weight) {
                    sum += share * weight * inSlab[line * across.stride + voxel * up.stride];
                });
            });
        }
    }
    sheets[sheet.firstCell + cell] = sum;
}

struct GatherSheets {
    SheetBatch batch;
    const float* __restrict__ sheets;
    float* voxels;

    __device__ void operator()(const glm::ivec3& voxel, std::int64_t place) const {
        float sum = 0;
        for (int index = 0; index < batch.sheetCount; ++index) {
            const Sheet& sheet = batch.sheets[index];
            const int slab = partAlong(voxel, sheet.axis);
            if (slab < sheet.firstSlab || slab >= sheet.endSlab) continue;
            const auto slabs = static_cast<float>(slab - sheet.lastReached);
            const SheetAxis up = sheet.up;
            const float* cells = sheets + sheet.firstCell;
            const float perVoxel = __fdividef(1, up.sizeIn(slabs));
            const float from = (static_cast<float>(partAlong(voxel, up.axis)) - up.startIn(slabs)) * perVoxel;
            const float first = floorf(from), to = from + perVoxel;
            const int line = partAlong(voxel, sheet.across.axis);
            // Most voxels cover no more than four rows, and lie inside the sheet.
            if (first >= 0 && to <= first + 4 && first + 4 <= up.cells) {
                const float past = to - first;
                const glm::vec4 weights(fminf(past, 1) - (from - first), __saturatef(past - 1), __saturatef(past - 2),
                                        __saturatef(past - 3));
                forEachCellOf(sheet.across, slabs, line, [&](int column, float share) {
                    const float* rows = cells + (column * up.cells + static_cast<int>(first));
                    sum += share * glm::dot(weights, glm::vec4(rows[0], rows[1], rows[2], weights.w > 0 ? rows[3] : 0));
                });
            } else {
                forEachOverlap(from, to, up.cells, [&](int row, float weight) {
                    forEachCellOf(sheet.across, slabs, line, [&](int column, float share) {
                        sum += share * weight * cells[column * up.cells + row];
                    });
                });
            }
        }
        voxels[place] += sum;
    }
};

class DeviceLoops {
public:
    template <class T>
    using Array = DeviceArray<T>;

    explicit DeviceLoops(int device) : stream_(device) { totals_.reserve(totalCount); }

    Array<float> zeros(std::size_t count) {
        Array<float> array;
        clear(array.reserve(count), count);
        return array;
    }

    template <class T>
    Array<T> copyOf(const std::vector<T>& values) {
        Array<T> array;
        array.upload(values, stream_);
        return array;
    }

    void copy(float* to, const float* from, std::size_t count) {
        stream_.activate();
        stream_.finish("project voxels");
        copyAnywhere(to, from, count * sizeof(float), stream_.device());
    }

    void clear(float* values, std::size_t count) {
        stream_.activate();
        if (count > 0) check(cudaMemsetAsync(values, 0, count * sizeof(float), stream_.get()), "clear an array");
    }

    template <class Work>
    void forEach(std::size_t count, const Work& work) {
        launch(runEach<Work>, blocksFor(count), count, work);
        stream_.finish("work on voxels");
    }

    template <class Term>
    glm::dvec2 sum(std::size_t count, const Term& term) {
        return totalOf([&] { launch(sumEach<Term>, blocksFor(count), count, term, totals_.get()); });
    }

    template <class Work>
    void forEachVoxel(const glm::ivec3& size, const Work& work) {
        launch(runEachVoxel<Work>, dim3(blocksFor(static_cast<std::size_t>(size.y) * size.z), size.x), size, work);
    }

    template <class Work>
    glm::dvec2 forEachRay(const SheetBatch& batch, const Work& work, float* scattered) {
        if (scattered != nullptr) clear(scattered, batch.cells);
        const dim3 blocks(dividedUp(batch.detector.columns, loopThreads / 8), dividedUp(batch.detector.rows, 8),
                          batch.viewCount);
        return totalOf([&] { launch(runEachRay<Work>, blocks, batch, work, scattered, totals_.get()); });
    }

    void shear(const SheetBatch& batch, const float* voxels, float* sheets, const StopCheck& stop) {
        throwIfStopped(stop);
        if (batch.sheetCount > 0)
            launch(shearCells, dim3(blocksFor(batch.mostCells), batch.sheetCount), batch, voxels, sheets);
    }

    void addTransposedShear(const SheetBatch& batch, const float* sheets, float* voxels, const StopCheck& stop) {
        throwIfStopped(stop);
        forEachVoxel(batch.size, GatherSheets{batch, sheets, voxels});
    }

private:
    template <class... Parameters, class... Arguments>
    void launch(void (*kernel)(Parameters...), dim3 blocks, const Arguments&... arguments) {
        stream_.activate();
        kernel<<<blocks, loopThreads, 0, stream_.get()>>>(arguments...);
        checkLaunch("launch the voxel projector");
    }

    template <class Launch>
    glm::dvec2 totalOf(Launch launchSums) {
        std::vector<glm::dvec2> totals(totalCount);
        clear(reinterpret_cast<float*>(totals_.get()), totalCount * sizeof(glm::dvec2) / sizeof(float));
        launchSums();
        download(totals_.get(), std::span(totals), stream_);
        return std::accumulate(totals.begin(), totals.end(), glm::dvec2());
    }

    Stream stream_;
    DeviceArray<glm::dvec2> totals_;
};

}  // namespace
}  // namespace device

std::unique_ptr<VoxelProjector> makeCudaVoxelProjector(const VoxelScan& scan, int device) {
    return std::make_unique<VoxelPair<device::DeviceLoops>>(scan, device);
}

std::unique_ptr<IterativeSolver> makeCudaSolver(const IterativeSetup& setup, int device) {
    return std::make_unique<Sart<device::DeviceLoops>>(setup, device);
}

}  // namespace phantomscope::gpu
