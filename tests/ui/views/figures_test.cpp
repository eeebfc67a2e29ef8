// Pictures, drawings and tables for papers.
#include <QApplication>
#include <QClipboard>
#include <QDialogButtonBox>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QPushButton>
#include <QSpinBox>
#include <QXmlStreamReader>

#include "app/base/text_file.h"
#include "tests/support/accuracy.h"
#include "tests/support/faulty_projector.h"
#include "tests/ui/picture_measures.h"
#include "tests/ui/window_fixture.h"

namespace phantomscope::test {
namespace {

using testing::HasSubstr;

class FiguresTest : public WindowTest {
protected:
    /// Returns the error that the dialog shows.
    std::string save(const QString& pane, const std::string& name, const std::function<void(QWidget&)>& adjust = {}) {
        waitForPicture();
        std::string error;
        const auto answer = [&](QWidget& dialog) {
            find<QComboBox>("pane", &dialog).setCurrentText(pane);
            find<QSpinBox>("width", &dialog).setValue(1200);
            if (adjust) adjust(dialog);
            withDialog([&] { find<QDialogButtonBox>({}, &dialog).button(QDialogButtonBox::Save)->click(); },
                       [&](QWidget& files) { answerFileDialog(files, folder / name); });
            error = find<QLabel>("error", &dialog).text().toStdString();
            dialog.close();
        };
        withDialog([this] { choose("Export Figure…"); }, answer);
        return error;
    }

    QImage load(const std::string& name) { return QImage(ui::toQt(folder / name)); }

    /// Along a row.
    static int longestBlackRun(const QImage& picture, const QRect& within) {
        int longest = 0;
        for (int y = within.top(); y <= within.bottom(); ++y) {
            for (int x = within.left(), run = 0; x <= within.right(); ++x) {
                run = qGray(picture.pixel(x, y)) < 96 ? run + 1 : 0;
                longest = std::max(longest, run);
            }
        }
        return longest;
    }
};

TEST_F(FiguresTest, EveryPaneSavesAtTheChosenSizeWithItsGeometry) {
    type("angle", "30");
    type("phantom.name", "<b>\"K&R\"</b>");
    for (const QString pane : {"Detector", "Profile", "3D view", "Sagittal slice", "Three slices"}) {
        const std::string name = pane.toStdString() + ".png";
        EXPECT_EQ(save(pane, name, [&](QWidget& dialog) { find<QSpinBox>("height", &dialog).setValue(777); }), "");
        const QImage picture = load(name);
        ASSERT_EQ(picture.size(), QSize(1200, 777)) << name;
        QImage white(picture.size(), picture.format());
        white.fill(Qt::white);
        EXPECT_GT(changedBox(white, picture, 1).width(), 800) << name;
        const QJsonDocument metadata = QJsonDocument::fromJson(picture.text("Description").toUtf8());
        EXPECT_EQ(metadata["version"].toInt(), 1);
        EXPECT_EQ(metadata["phantom"]["name"].toString(), "<b>\"K&R\"</b>");
        EXPECT_EQ(metadata["scanner"]["source_to_axis_mm"].toDouble(), 1000);
        if (!pane.contains("lice")) {
            EXPECT_NEAR(metadata["view"]["source_mm"][1].toDouble(), 500, 1e-9);
        }
    }
}

TEST_F(FiguresTest, TheScaleBarIsTrueToThePicture) {
    editor().open({.phantom = {.shapes = {{.halfAxesMm = {90, 20, 20}}}}}, {});
    const auto without = [](const char* text) {
        return [text](QWidget& dialog) {
            for (QCheckBox* box : dialog.findChildren<QCheckBox*>()) box->setChecked(!box->text().contains(text));
        };
    };
    save("Axial slice", "with.png");
    save("Axial slice", "without.png", without("Sca"));
    save("Axial slice", "no-colours.png", without("Colour"));
    const QImage with = load("with.png");
    const QRect plate = changedBox(load("without.png"), with, 1).toRect();
    // The ellipse is the longest white run through the picture's middle.
    int ellipsePixels = 0;
    for (int y = with.height() / 3; y < with.height() * 2 / 3; ++y) {
        int first = with.width() / 2;
        int last = first;
        while (first > 0 && qGray(with.pixel(first - 1, y)) > 127) --first;
        while (last < with.width() && qGray(with.pixel(last, y)) > 127) ++last;
        ellipsePixels = std::max(ellipsePixels, last - first);
    }
    EXPECT_NEAR(longestBlackRun(with, plate), ellipsePixels * 20.0 / 180, 2);
    EXPECT_NE(load("no-colours.png"), with);
}

TEST_F(FiguresTest, AProfileIsATableAndADrawing) {
    type("phantom.name", "a <b> & c");
    save("Profile", "profile.csv");
    const QStringList lines = ui::toQt(app::readText(folder / "profile.csv")).split('\n', Qt::SkipEmptyParts);
    ASSERT_EQ(lines.size(), 961);
    EXPECT_EQ(lines[0], "u_mm,line_integral");
    EXPECT_EQ(lines[601].section(',', 0, 0), "30.607");
    const int row = window().state().view.cursor().y();
    EXPECT_NEAR(lines[601].section(',', 1).toDouble(),
                viewOf(scene(), editor().gantry().position()).referenceAt(600, row), 0.0025);

    save("Profile", "profile.svg");
    QXmlStreamReader svg(QByteArray::fromStdString(app::readText(folder / "profile.svg")));
    qsizetype mostPoints = 0;
    QString description;
    while (!svg.atEnd()) {
        if (svg.readNext() != QXmlStreamReader::StartElement) continue;
        mostPoints = std::max(mostPoints, svg.attributes().value("points").count(','));
        if (svg.name() == u"desc") description = svg.readElementText();
    }
    EXPECT_FALSE(svg.hasError()) << svg.errorString().toStdString();
    EXPECT_EQ(mostPoints, 960);
    EXPECT_EQ(QJsonDocument::fromJson(description.toUtf8())["phantom"]["name"].toString(), "a <b> & c");
}

TEST_F(FiguresTest, NoFigureIsMadeFromACoarsePreview) {
    openWindow({std::make_unique<FaultyProjector>([](const gpu::Detector& detector, const gpu::StopCheck& stop) {
        while (detector.subsamples > 1) {
            gpu::throwIfStopped(stop);
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
        return true;
    })});
    waitFor([this] { return window().state().view.live().frame().coarse; });
    for (const QString pane : {"Detector", "3D view"}) {
        withDialog([this] { choose("Export Figure…"); },
                   [&](QWidget& dialog) {
                       find<QComboBox>("pane", &dialog).setCurrentText(pane);
                       find<QPushButton>("copy", &dialog).click();
                       EXPECT_THAT(find<QLabel>("error", &dialog).text().toStdString(), HasSubstr("not there yet"));
                       dialog.close();
                   });
    }
}

TEST_F(FiguresTest, AWrongEndingIsRefused) {
    EXPECT_THAT(save("Detector", "figure.svg"), HasSubstr("end the name in .png"));
    EXPECT_THAT(folder.names(), testing::IsEmpty());
}

TEST_F(FiguresTest, ThePaneLastUsedGoesToTheClipboard) {
    find<ui::SliceView>("slice y").setFocus();
    press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
    EXPECT_EQ(QApplication::clipboard()->image().width(), 2000);
    EXPECT_THAT(window().statusBar()->currentMessage().toStdString(), HasSubstr("Coronal slice"));
}

}  // namespace
}  // namespace phantomscope::test
