// Other tools' phantoms and geometries, through the window.
#include <QApplication>
#include <QClipboard>
#include <QPlainTextEdit>

#include "app/base/text_file.h"
#include "app/io/convert.h"
#include "app/io/import.h"
#include "tests/ui/window_fixture.h"

namespace phantomscope::test {
namespace {

using testing::HasSubstr;

class ExchangeTest : public WindowTest {
protected:
    /// Opens a dialog with `act`, lets `adjust` make choices in it, and accepts it.
    void through(const std::function<void()>& act, const std::function<void(QWidget&)>& adjust) {
        withDialog(act, [&](QWidget& dialog) {
            adjust(dialog);
            dynamic_cast<QDialog&>(dialog).accept();
            dialog.close();
        });
    }

    void open(const std::string& path, const std::function<void(QWidget&)>& adjust) {
        through([&] { window().files().open(ui::toQt(path)); }, adjust);
    }

    void pick(QWidget& dialog, const QString& choice, int index) {
        auto& box = find<QComboBox>(choice, &dialog);
        box.setCurrentIndex(index);
        Q_EMIT box.activated(index);
        waitForPreview(dialog);
    }

    std::string remarkOf(QWidget& dialog) {
        return find<QPlainTextEdit>("remark", &dialog).toPlainText().toStdString();
    }
};

TEST_F(ExchangeTest, AnImportShowsItsScaleAndRulesAndNeverTakesOverItsFile) {
    const std::string text = "{ \"<b>\" [Sphere: r=3] rho=1 }\n{ [Box: x=1 dx=1 dy=1 dz=1] rho=1.5 }\n";
    editor().document().setField(app::fieldOf(&app::Trajectory::views), 0, app::Numbers{90});
    editor().document().history().setClean();
    open(folder.write("Phantom", text), [this](QWidget& dialog) {
        auto& scale = find<ui::NumberField>("Scale", &dialog);
        EXPECT_EQ(scale.value(), 10);
        EXPECT_TRUE(find<QComboBox>("Overlap", &dialog).isVisible());
        EXPECT_FALSE(find<QComboBox>("Centres", &dialog).isVisible());
        EXPECT_THAT(remarkOf(dialog), HasSubstr("2 shapes, about 60 × 60 × 60 mm"));
        const QImage before = find<QLabel>("picture", &dialog).pixmap().toImage();
        Q_EMIT scale.edited(5, 0);
        pick(dialog, "Overlap", 1);
        EXPECT_NE(find<QLabel>("picture", &dialog).pixmap().toImage(), before);
    });
    ASSERT_EQ(shapes().size(), 2);
    EXPECT_EQ(shapes()[0].halfAxesMm[0], 15);
    EXPECT_EQ(shapes()[1].density, 0.5);
    EXPECT_EQ(scene().scanner.trajectory.views, 90);
    pickFile("Save", folder / "mine");
    EXPECT_EQ(app::readText(folder / "Phantom"), text);
    EXPECT_EQ(app::loadScene(folder / "mine.json"), scene());
}

TEST_F(ExchangeTest, ALibraryOffersItsModelsAndSaysWhyOneIsRefused) {
    const std::string head = ";\nComponents : 1;\nTimeSteps : 1;\nObject : ";
    const std::string path =
        folder.write("library.dat", "Model : 1" + head + "gaussian 1 0 0 0 .5 .5 .5 0 0 0;\nModel : 2" + head +
                                        "ellipsoid 2 .1 0 0 .5 .5 .5 0 0 0;\n");
    open(path, [this](QWidget& dialog) {
        EXPECT_EQ(find<QComboBox>("Model", &dialog).currentIndex(), 1);
        pick(dialog, "Model", 0);
        EXPECT_THAT(find<QLabel>("error", &dialog).text().toStdString(), HasSubstr("gaussian"));
        pick(dialog, "Model", 1);
    });
    EXPECT_EQ(shapes().at(0).centerMm, (app::Triple{0, 8, 0}));
}

TEST_F(ExchangeTest, ABrokenPhantomNamesItsLineAndChangesNothing) {
    const app::Scene before = scene();
    open(folder.write("bad.pha", "{ [Sphere: r=3] rho=1 }\n{ [Sphere: r="), [this](QWidget& dialog) {
        EXPECT_THAT(find<QLabel>("error", &dialog).text().toStdString(), HasSubstr("line 2"));
    });
    EXPECT_EQ(scene(), before);
}

TEST_F(ExchangeTest, APastedTableAddsItsShapes) {
    QApplication::clipboard()->setText("1\t.5\t.25\t.1\t.1\t0\t0\t90\t0\t0\r\n");
    through([this] { choose("Paste"); }, [this](QWidget& dialog) { pick(dialog, "Centres", 1); });
    ASSERT_EQ(shapes().size(), 11);
    EXPECT_EQ(shapes()[10].centerMm, (app::Triple{8, 0, 0}));
    EXPECT_EQ(shapes()[10].halfAxesMm, (app::Triple{40, 20, 8}));
}

TEST_F(ExchangeTest, AGeometryIsOneUndoableEdit) {
    const app::Scene before = scene();
    open(folder.write("angles.txt", "0\n10\n35\n"),
         [this](QWidget& dialog) { EXPECT_THAT(remarkOf(dialog), HasSubstr("3 views")); });
    EXPECT_THAT(scene().scanner.trajectory.anglesDeg, testing::ElementsAre(0, 10, 35));
    EXPECT_EQ(scene().phantom, before.phantom);
    editor().document().history().undo();
    EXPECT_EQ(scene(), before);
}

TEST_F(ExchangeTest, AGeometryThatLeavesItsUnitOrBeamOpenWaitsForTheChoice) {
    const auto chosen = [this](const std::string& text, const QString& choice) {
        open(folder.write("geometry.txt", text), [&](QWidget& dialog) {
            EXPECT_THAT(find<QLabel>("error", &dialog).text().toStdString(),
                        testing::EndsWith("say which with “" + choice.toStdString() + "”."));
            pick(dialog, choice, 2);
        });
        return scene().scanner;
    };
    EXPECT_THAT(chosen("0\n1.5707963267948966\n", "Angle unit").trajectory.anglesDeg, testing::ElementsAre(0, 90));
    EXPECT_EQ(chosen("0 -1 0 0 0 0 2 0 0 0 0 2\n1 0 0 0 0 0 0 2 0 0 0 2\n", "Beam").beam, app::Beam::Parallel);
}

TEST_F(ExchangeTest, AFileWithUnionOpensOnlyOnceItsRuleIsChosen) {
    open(folder.write("union.pha", "{ [Sphere: r=4] rho=1 }\n{ [Sphere: x=2 r=4] rho=2 union=-1 }\n"),
         [this](QWidget& dialog) {
             EXPECT_THAT(find<QLabel>("error", &dialog).text().toStdString(), HasSubstr("union="));
             EXPECT_EQ(find<QComboBox>("Overlap", &dialog).currentIndex(), -1);
             pick(dialog, "Overlap", 0);
         });
    EXPECT_EQ(shapes().size(), 2);
}

TEST_F(ExchangeTest, ExportReachesEveryFormatAndShowsARefusal) {
    int index = 0;
    for (const app::ConvertTarget& target : app::convertTargets().subspan(1)) {
        if (target.format == app::ConvertFormat::Stl) continue;  // It is the last, and writes a series.
        const std::string path = folder / (std::string(target.name) + std::string(target.extension));
        app::PhantomRules rules;
        const auto answer = [&](QWidget& dialog) {
            pick(dialog, "Format", index++);
            if (target.format == app::ConvertFormat::Forbild) {
                EXPECT_THAT(find<QLabel>("error", &dialog).text().toStdString(), HasSubstr("rtk"));
                pick(dialog, "Overlap", 1);
                rules.overlap = app::ForbildOverlap::Rtk;
            }
            EXPECT_THAT(remarkOf(dialog), HasSubstr("only the"));
            withDialog([&] { dynamic_cast<QDialog&>(dialog).accept(); },
                       [&](QWidget& files) { answerFileDialog(files, path); });
            dialog.close();
        };
        withDialog([this] { choose("Export for Another Tool…"); }, answer);
        EXPECT_TRUE(app::readText(path) == app::convertScene(scene(), target, rules, path).text) << target.name;
    }
}

}  // namespace
}  // namespace phantomscope::test
