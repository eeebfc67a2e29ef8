// Jobs under faults. The formats themselves are read back by other libraries in tests/app/cli/.
#include "app/scan/export.h"

#include <gmock/gmock.h>

#include <atomic>

#include "app/base/errors.h"
#include "app/base/text_file.h"
#include "app/io/import.h"
#include "app/scan/backend.h"
#include "app/scan/doctor.h"
#include "app/scan/projections.h"
#include "tests/support/faulty_projector.h"
#include "tests/support/scratch_folder.h"

namespace phantomscope::test {
namespace {

using testing::ElementsAre;

class Export : public testing::Test {
protected:
    void run(const std::string& name, gpu::Projector& projector, const app::JobControl& control = {}) {
        const app::Projections scan(scene, views);
        app::ExportPlan plan = app::planExport(scan, folder / name, gpu::Precision::Single);
        for (const auto& file : plan.existingFiles()) plan.replaceable.insert(file);
        app::runExport(scan, plan, projector, control);
    }

    ScratchFolder folder;
    app::Scene scene{.phantom = {.shapes = {app::Shape{}}}};
    app::ViewSelection views = app::selectViews(scene.scanner.trajectory, "0:6");
};

TEST_F(Export, AFailingGpuLeavesTheOldFileWhole) {
    for (const char* name : {"scan.raw", "scan.npy", "scan.tif"}) {
        folder.write(name, "old");
        int calls = 0;
        FaultyProjector projector([&](auto&, auto&) { return ++calls < 4 ? true : throw gpu::GpuError("lost"); });
        EXPECT_THROW(run(name, projector), gpu::GpuError);
        EXPECT_EQ(app::readText(folder / name), "old");
    }
    EXPECT_THAT(folder.names(), ElementsAre("scan.npy", "scan.raw", "scan.tif"));
}

TEST_F(Export, StartsAgainOnTheCpuUnlessCudaWasAskedFor) {
    int calls = 0;
    const auto failSometimes = [&](auto&, auto&) {
        return ++calls % 4 != 0 ? true : throw gpu::GpuError("out of memory");
    };
    std::string notes;
    const auto runOn = [&](app::Backend backend) {
        app::FallbackProjector projector(
            {backend}, [&](const app::Diagnostic& note) { notes += note.text(); },
            std::make_unique<FaultyProjector>(failSometimes));
        projector.run([&](gpu::Projector& chosen) { run("scan.raw", chosen); });
    };
    EXPECT_THROW(runOn(app::Backend::Cuda), gpu::GpuError);
    EXPECT_THAT(folder.names(), testing::IsEmpty());
    runOn(app::Backend::Auto);
    EXPECT_EQ(notes, "starting again on the CPU, because out of memory");
    EXPECT_EQ(std::filesystem::file_size(folder / "scan.raw"), sizeof(float) * 6 * 960 * 768);
}

TEST_F(Export, StoppingKeepsOnlyWholeFiles) {
    std::atomic<bool> stop = false;
    const app::JobControl control{[&](std::size_t done, std::size_t) { stop = done >= 2; },
                                  [&] { return stop.load(); }};
    EXPECT_THROW(run("v##.proj", *gpu::makeCpuProjector(gpu::Precision::Single), control), gpu::Cancelled);
    EXPECT_THAT(folder.names(), ElementsAre("v00.proj", "v01.proj"));
    EXPECT_EQ(std::filesystem::file_size(folder / "v01.proj"), 960 * 768 * 4);
}

TEST_F(Export, StoppingLeavesAnOldSeriesAsItWas) {
    for (const char digit : std::string("012345")) folder.write(std::string("v") + digit + ".proj", "old");
    std::atomic<bool> stop = false;
    const app::JobControl control{[&](std::size_t done, std::size_t) { stop = done >= 2; },
                                  [&] { return stop.load(); }};
    EXPECT_THROW(run("v#.proj", *gpu::makeCpuProjector(gpu::Precision::Single), control), gpu::Cancelled);
    EXPECT_EQ(folder.names().size(), 6);
    for (const std::string& name : folder.names()) EXPECT_EQ(app::readText(folder / name), "old");
}

TEST_F(Export, ASeriesStartsAgainOnTheCpuUnderTheSameNames) {
    int calls = 0;
    std::unique_ptr<gpu::Projector> projector = std::make_unique<FaultyProjector>(
        [&](auto&, auto&) { return ++calls < 4 ? true : throw gpu::GpuError("lost"); });
    const app::Projections scan(scene, views);
    const app::ExportPlan plan = app::planExport(scan, folder / "v#.proj", gpu::Precision::Single);
    app::FallbackProjector({app::Backend::Auto}, {}, std::move(projector)).run([&](gpu::Projector& chosen) {
        app::runExport(scan, plan, chosen, {});
    });
    EXPECT_EQ(folder.names().size(), 6);
}

TEST_F(Export, AFileThatAppearsMeanwhileStaysAndGetsNoCompanions) {
    for (const auto& [name, theirs] : {std::pair("a.mhd", "a.mhd"), {"b.mhd", "b.xml"}, {"c#.proj", "c4.proj"}}) {
        FaultyProjector projector(
            [this, other = theirs](auto&, auto&) { return !folder.write(other, "theirs").empty(); });
        EXPECT_THROW(run(name, projector), app::InputError);
        EXPECT_EQ(app::readText(folder / theirs), "theirs");
    }
    EXPECT_THAT(folder.names(), ElementsAre("a.mhd", "b.xml", "c4.proj"));
}

TEST_F(Export, ProgressRisesToTheTotalAcrossBothPassesOfAPicture) {
    std::vector<std::size_t> seen;
    run("v#.png", *gpu::makeCpuProjector(gpu::Precision::Single),
        {[&](std::size_t done, std::size_t) { seen.push_back(done); }});
    EXPECT_TRUE(std::ranges::is_sorted(seen));
    EXPECT_EQ(seen.back(), 6);
}

TEST(Doctor, CatchesAKernelThatNeverRan) {
    FaultyProjector idle([](auto&, auto&) { return false; });
    const app::BackendCheck check = app::checkProjector(idle);
    EXPECT_EQ(check.verdict, app::Verdict::Failed);
    EXPECT_THAT(check.detail, testing::HasSubstr("unwritten"));
}

TEST(Doctor, CatchesValuesThatAreSlightlyWrong) {
    FaultyProjector wrong([&](auto&, auto&) {
        wrong.setModel(app::modelOf(app::loadScene("preset:head").phantom));
        return true;
    });
    const app::BackendCheck check = app::checkProjector(wrong);
    EXPECT_EQ(check.verdict, app::Verdict::Failed);
    EXPECT_GT(check.maxError, check.bound);
}

}  // namespace
}  // namespace phantomscope::test
