// Materials, the Beam panel and motion, in the real window.
#include <QDialogButtonBox>
#include <QListView>
#include <QPlainTextEdit>
#include <QTreeWidget>

#include "app/io/import.h"
#include "app/shapes/pick.h"
#include "tests/ui/window_fixture.h"
#include "ui/design/editors/material_button.h"
#include "ui/design/editors/shape_list_model.h"

namespace phantomscope::test {
namespace {

using testing::HasSubstr;

class PhysicsWindowTest : public WindowTest {
protected:
    void openPreset(const std::string& name) {
        app::Scene preset = app::loadScene("preset:" + name);
        app::Detector& detector = preset.scanner.detector;
        detector = {120, 96, {8 * detector.cellMm[0], 8 * detector.cellMm[0]}, 2};
        editor().open(std::move(preset), {});
        waitForPicture();
    }

    void clickMaterial() { find<ui::MaterialButton>("shape.material").click(); }

    void search(QWidget& picker, const QString& words) {
        QTest::keyClicks(&find<QLineEdit>("material search", &picker), words);
        QTest::keyClick(&find<QLineEdit>("material search", &picker), Qt::Key_Return);
    }

    void pickMaterial(const QString& words) {
        withDialog([&] { clickMaterial(); }, [&](QWidget& picker) { search(picker, words); });
    }

    static void clickButton(QWidget& within, const QString& text) {
        for (QPushButton* button : within.findChildren<QPushButton*>()) {
            if (button->text().remove('&') == text) return button->click();
        }
        FAIL() << "no button " << text.toStdString();
    }

    std::string textOf(const QString& label) { return find<QLabel>(label).text().toStdString(); }
};

TEST_F(PhysicsWindowTest, ThePickerFillsInTheDensityAndCtNumbersCanBeTyped) {
    openPreset("head-tissues");
    editor().selection().select({8});
    pickMaterial("teflon");
    EXPECT_EQ(shapes()[8].material, "ptfe");
    EXPECT_EQ(shapes()[8].density, 2.2);
    pickMaterial("CaCO3");
    EXPECT_EQ(shapes()[8].material, "CaCO3");
    EXPECT_EQ(shapes()[8].density, 2.2);

    type("shape.density", "350 HU");
    EXPECT_NEAR(app::densityAt(*editor().model(), app::vectorOf(shapes()[8].centerMm)), 1.35, 1e-12);
    EXPECT_EQ(find<ui::NumberField>("ct number").value(), 350);
    EXPECT_EQ(textOf("slice matter"), "350 HU, CaCO3");
    const QModelIndex row = find<ui::ShapeListModel>().index(8);
    EXPECT_EQ(row.data(ui::ShapeListModel::valueRole).toString(), "350 HU");
    EXPECT_EQ(row.data(ui::ShapeListModel::materialRole).toString(), "CaCO3");
    waitForPicture();
    EXPECT_TRUE(drawsReference(scene(), 0));
}

TEST_F(PhysicsWindowTest, AMixtureIsDefinedAndTravelsWithACopiedShape) {
    openPreset("head-tissues");
    editor().selection().select({7});
    withDialog([&] { clickMaterial(); },
               [&](QWidget& picker) {
                   withDialog([&] { clickButton(picker, "New Mixture…"); },
                              [&](QWidget& dialog) { clickButton(dialog, "OK"); });
                   clickButton(picker, "Choose");
               });
    EXPECT_EQ(shapes()[7].material, "10 mg/ml iodine in blood");
    EXPECT_NEAR(shapes()[7].density, 1.07, 1e-12);
    const double density = app::densityAt(*editor().model(), app::vectorOf(shapes()[7].centerMm));
    EXPECT_NEAR(app::huOf(density), 53 + 230, 30);

    choose("Copy");
    openPreset("head-tissues");
    choose("Paste");
    EXPECT_EQ(scene().phantom.materials.size(), 1);
    EXPECT_NEAR(editor().model()->solids.back().density, density, 1e-9);
}

TEST_F(PhysicsWindowTest, AnInsertsMaterialOffersToConvertAPhantomThatAdds) {
    const app::Scene before = scene();
    editor().selection().select({7});
    const auto giveBone = [&](QMessageBox::StandardButton answer) {
        return withMessage([&] { Q_EMIT find<ui::MaterialButton>("shape.material").chosen("bone"); }, answer);
    };
    EXPECT_THAT(giveBone(QMessageBox::Cancel).toStdString(), HasSubstr("displace"));
    EXPECT_EQ(scene(), before);
    giveBone(QMessageBox::Yes);
    EXPECT_EQ(scene().phantom.overlap, app::Overlap::Replace);
    EXPECT_EQ(app::densityAt(scene().phantom, app::vectorOf(shapes()[7].centerMm)), 1.85);
    for (const std::size_t shape : {1, 2, 3, 4, 5, 9}) {
        const gpu::Vec3 centerMm = app::vectorOf(shapes()[shape].centerMm);
        EXPECT_NEAR(app::densityAt(scene().phantom, centerMm), app::densityAt(before.phantom, centerMm), 1e-12)
            << shape;
    }
    clickButton(window(), "Use a Tube");
    EXPECT_EQ(scene().exposure.spectrum.type, app::SpectrumType::Tube);
    editor().document().history().setIndex(0);
    EXPECT_EQ(scene(), before);
    choose("New");
    EXPECT_EQ(scene().phantom.overlap, app::Overlap::Replace);
}

TEST_F(PhysicsWindowTest, ThePictureAndTheFiguresFollowTheVoltage) {
    openPreset("head-tissues");
    auto& voltage = find<ui::NumberField>("exposure.spectrum.tube_kv");
    reveal(voltage);
    const double meanKev = std::stod(textOf("Mean energy"));
    const double layerMm = std::stod(textOf("Half-value layer"));
    drag(voltage, {-90, 0});
    EXPECT_NEAR(scene().exposure.spectrum.tubeKv, 90, 2);
    EXPECT_EQ(editor().document().history().count(), 1);
    EXPECT_LT(std::stod(textOf("Mean energy")), meanKev - 5);
    EXPECT_LT(std::stod(textOf("Half-value layer")), layerMm - 1);
    EXPECT_EQ(find<ui::PlotWidget>("The beam's spectrum").plot().curves.size(), 2);
    waitForPicture();
    EXPECT_TRUE(drawsReference(scene(), 0));
    window().state().view.set(&ui::Look::quantity, app::Quantity::Transmission);
    EXPECT_TRUE(drawsReference(scene(), 0));

    type("exposure.energy_window_kev.0", "100");
    EXPECT_THAT(errorsShown(), HasSubstr("holds no photons"));
    type("filter 0", "-1");
    EXPECT_THAT(errorsShown(), HasSubstr("thickness_mm"));
    clickButton(window(), "Add a filter");
    EXPECT_EQ(scene().exposure.spectrum.filters.size(), 2);
    withDialog([&] { clickButton(window(), "Open a Spectrum…"); },
               [&](QWidget& dialog) { answerFileDialog(dialog, folder.write("beam.txt", "40 1\n80 1\n")); });
    EXPECT_THAT(textOf("Mean energy"), testing::StartsWith("60.0"));
}

TEST_F(PhysicsWindowTest, MovingShapesMoveInEveryPaneAndTheRayListsMaterials) {
    openPreset("thorax");
    const std::size_t tumour = shapes().size() - 1;
    editor().gantry().setAngle(60);
    const gpu::Vec3 movedMm = app::vectorOf(shapes()[tumour].centerMm) + gpu::Vec3(0, 6, 8);
    EXPECT_LT(glm::distance(app::vectorOf(editor().shapesInView()[tumour].centerMm), movedMm), 1e-9);
    editor().crosshair().moveTo(movedMm + gpu::Vec3(0, 0, 9));
    EXPECT_THAT(textOf("slice matter"), HasSubstr("soft-tissue"));
    waitForPicture();
    EXPECT_TRUE(drawsReference(scene(), 60));
    editor().gantry().setAngle(180);
    EXPECT_THAT(textOf("slice matter"), HasSubstr("lung"));

    window().workspaces().show(ui::Workspace::Learn);
    reveal(find<QLabel>("ray total"));
    waitForPicture();
    QStringList terms;
    for (const QLabel* label : find<QWidget>("ray terms").findChildren<QLabel*>()) terms << label->text();
    EXPECT_TRUE(terms.contains("lung")) << terms.join('|').toStdString();
    EXPECT_TRUE(find<ui::PlotWidget>("Spectrum along the ray").isVisible());
    const QPoint cell = window().state().view.cursor();
    const double whole = window().state().live.read({cell.x(), cell.x() + 1, cell.y(), cell.y() + 1}).at(0);
    EXPECT_NEAR(std::stod(textOf("ray total")), whole, 0.02 * whole);
}

}  // namespace
}  // namespace phantomscope::test
