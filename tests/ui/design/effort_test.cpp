// What the window costs: how soon it follows an edit, and that it does nothing when nothing is asked.
#include <malloc.h>

#include <QElapsedTimer>
#include <QTimer>
#include <ctime>

#include "app/base/errors.h"
#include "app/scene/transforms.h"
#include "tests/support/accuracy.h"
#include "tests/support/faulty_projector.h"
#include "tests/support/random.h"
#include "tests/ui/window_fixture.h"

namespace phantomscope::test {
namespace {

class EffortTest : public WindowTest {
protected:
    void setDensity(double density) {
        editor().document().setField(app::fieldOf(&app::Shape::density), 2, app::Numbers{density});
    }

    /// An edit, an undo or a redo, of any kind that the window has.
    void editAtRandom(Random& random) {
        const auto below = [&](std::size_t count) {
            return static_cast<std::size_t>(random.uniform(0, 0.999) * static_cast<double>(count));
        };
        const std::size_t first = below(shapes().size());
        editor().selection().select(app::indicesFrom(first, std::min(1 + below(3), shapes().size() - first)));
        const auto moved = [&](app::Shape& shape) {
            app::move(shape, {random.uniform(-9, 9), 0, random.uniform(-9, 9)});
        };
        const auto setAnyNumber = [&] {
            const auto section = std::array{app::Section::Shape, app::Section::Scanner, app::Section::Trajectory,
                                            app::Section::Exposure}[below(4)];
            const app::Field& field = app::fieldsOf(section)[below(app::fieldsOf(section).size())];
            if (field.kind == app::FieldKind::Choice) {
                editor().document().setField(field, first, std::string(field.names[below(field.names.size())]));
            } else if (field.kind == app::FieldKind::Real) {
                auto numbers = std::get<app::Numbers>(field.get(scene(), first));
                numbers[below(numbers.size())] += random.uniform(-3, 3) * field.step;
                editor().document().setField(field, first, numbers, below(2) * 7);
            }
        };
        const auto dragAndLetGo = [&] {
            app::Shapes dragged = app::shapesAt(shapes(), editor().selection().shapes());
            std::ranges::for_each(dragged, moved);
            editor().document().draft(app::ShapeEdit::replacing(editor().selection().shapes(), dragged));
            below(2) == 0 ? editor().document().keepDraft("Move") : editor().document().dropDraft();
        };
        const std::array<std::function<void()>, 9> acts{
            setAnyNumber,
            setAnyNumber,
            dragAndLetGo,
            [&] { editor().editSelected(moved, "Move", 8); },
            [&] { choose(shapes().size() < 12 ? "Duplicate" : "Delete"); },
            [&] { editor().reorderSelected(below(shapes().size() + 1)); },
            [&] { editor().document().history().undo(); },
            [&] {
                editor().document().history().setIndex(editor().document().history().index() +
                                                       static_cast<int>(below(5)) - 2);
            },
            [&] { editor().document().history().redo(); }};
        try {
            acts.at(below(acts.size()))();
        } catch (const app::InputError&) {
            return;  // A refusal changes nothing, and that is tested too.
        }
    }
};

TEST_F(EffortTest, AnIdleWindowUsesNoCpuInAnyWorkspace) {
    for (const Qt::Key workspace : {Qt::Key_F5, Qt::Key_F6, Qt::Key_F7}) {
        press(workspace);
        const auto idleFor = [](int milliseconds) {
            QEventLoop loop;
            QTimer::singleShot(milliseconds, &loop, &QEventLoop::quit);
            const std::clock_t before = std::clock();
            loop.exec();
            return 1000.0 * static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC;
        };
        waitForPicture();
        // A busy machine may take a while over the last repaints.
        waitFor([&] { return idleFor(200) < 10; });
        EXPECT_LT(idleFor(1000), 5) << "milliseconds of CPU in a second";
    }
}

TEST_F(EffortTest, HiddenPanesComputeNothing) {
    static std::atomic<int> projections;
    openWindow({std::make_unique<FaultyProjector>(
        [](const gpu::Detector&, const gpu::StopCheck&) { return ++projections > 0; })});
    waitForPicture();
    const auto expectNoWork = [&](double density) {
        waitForPicture();
        projections = 0;
        setDensity(density);
        EXPECT_TRUE(window().isSettled());
        waitForPicture();
        EXPECT_EQ(projections, 0);
    };
    press(Qt::Key_F6);
    expectNoWork(0.3);

    // Behind the reconstruction's tab, with the other panes closed.
    press(Qt::Key_F7);
    for (const char* dock : {"space", "slices", "ray", "sinogram"}) find<QDockWidget>(dock).hide();
    reveal(find<ui::ReconstructionPane>());
    waitForPicture();
    projections = 0;
    setDensity(0.4);
    waitForPicture();
    EXPECT_EQ(projections, 0);

    press(Qt::Key_F5);
    EXPECT_TRUE(drawsReference(scene(), 0));
    EXPECT_GT(projections, 0);
}

TEST_F(EffortTest, TenThousandRandomEditsAndUndosEndWhereTheyBeganWithoutGrowing) {
    app::Scene start = scene();
    start.scanner.detector = {96, 76, {2.54, 2.54}, 1};
    editor().open(start, {});
    Random random(2026);
    std::vector<std::size_t> heapBytes;
    int steps = 0;
    for (int round = 0; round < (optimised ? 20 : 4); ++round) {
        for (int edit = 0; edit < 500; ++edit) {
            editAtRandom(random);
            if (edit % 100 == 0) QApplication::processEvents();
        }
        const app::Scene edited = scene();
        const int last = editor().document().history().index();
        steps += last;
        editor().document().history().setIndex(0);
        ASSERT_EQ(scene(), start) << "round " << round;
        editor().document().history().setIndex(last);
        ASSERT_EQ(scene(), edited) << "round " << round;
        editor().document().history().setIndex(0);
        waitForPicture();
#if __GLIBC_PREREQ(2, 33)
        const auto heap = mallinfo2();
#else
        const auto heap = mallinfo();
#endif
        heapBytes.push_back(heap.uordblks + heap.hblkhd);
    }
    EXPECT_FALSE(editor().ownDocument().isModified());
    EXPECT_GT(steps, 100 * static_cast<int>(heapBytes.size()));
    if (!optimised) return;
    // The least of several rounds, since pictures in flight come and go. The first ones fill the caches.
    const std::size_t early = std::ranges::min(std::span(heapBytes).subspan(4, 4));
    const std::size_t late = std::ranges::min(std::span(heapBytes).last(4));
    fmt::print("Heap: {} KiB early, {} KiB late\n", early >> 10U, late >> 10U);
    EXPECT_LT(late, early + (std::size_t{1} << 20U));
}

}  // namespace
}  // namespace phantomscope::test
