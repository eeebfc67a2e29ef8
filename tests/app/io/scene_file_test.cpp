#include "app/io/scene/scene_file.h"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "app/base/errors.h"
#include "app/base/text_file.h"
#include "app/io/import.h"
#include "app/io/scene/scene_overrides.h"
#include "tests/support/scratch_folder.h"

namespace phantomscope::app {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;
namespace fs = std::filesystem;

/// A scene of one shape, with more keys in the shape and at the top level.
std::string sceneText(std::string_view inShape = "", std::string_view atTop = "") {
    return fmt::format(R"({{"format": "phantomscope-scene", "version": 1,
        "phantom": {{"shapes": [{{"density": 2, "half_axes_mm": [1, 2, 3]{}}}]}}{}}})",
                       inShape, atTop);
}

class SceneFile : public testing::Test {
protected:
    Scene load(const std::string& text) { return loadScene(folder.write("scene.json", text)); }

    void expectRefused(const std::string& text, const std::string& cause) {
        EXPECT_THAT([&] { load(text); }, ThrowsMessage<InputError>(AllOf(HasSubstr("scene.json"), HasSubstr(cause))));
    }

    static void expectOverrideRefused(const std::string& assignment, const std::string& cause) {
        EXPECT_THAT(
            [&] {
                withOverrides(loadScene("preset:head"), {&assignment, 1});
            },
            ThrowsMessage<InputError>(HasSubstr(cause)))
            << assignment;
    }

    test::ScratchFolder folder;
};

TEST_F(SceneFile, VersionOneOpensWhole) {
    const Scene expected{
        .phantom = {"Prüfkörper <b>\"1\"</b>",
                    Overlap::Add,
                    {{"Body", ShapeType::Ellipsoid, true, 1.05, {1, -2, 3.5}, {60, 40, 50}, {10, 20, -30}},
                     {"Off", ShapeType::Ellipsoid, false, -0.25, {}, {5, 5, 5}, {}}}},
        .scanner = {Beam::Cone, 600, 400, {101, 75, {1.5, 2}, 3}, {90, 15, -540, 40, -30, 2}},
        .exposure = {0.019, 0, 42}};
    EXPECT_EQ(loadScene("data/version-1.json"), expected);
}

TEST_F(SceneFile, OmittedFieldsTakeTheirDefaults) {
    const Scene scene = load(sceneText());
    EXPECT_EQ(scene.phantom.shapes.at(0), (Shape{.name = "Ellipsoid 1", .density = 2, .halfAxesMm = {1, 2, 3}}));
    EXPECT_EQ(scene.scanner, (Scanner{Beam::Cone, 1000, 230, {960, 768, {0.254, 0.254}, 10}, {720, 0, 360, 0, 0, 1}}));
    EXPECT_EQ(scene.exposure, (Exposure{0.02, 0, 1}));
}

TEST_F(SceneFile, ReadsAsPeopleSaveIt) {
    const std::string saved = "\xEF\xBB\xBF// mine\r\n" +
                              sceneText(R"(, /* why */ "type": "ELLIPSOID", "clip_planes": [])",
                                        ",\r\n\"scanner\": {\"beam\": \"Cone\", \"detector\": {\"rows\": 768.0}}") +
                              "\r\n// end";
    EXPECT_EQ(load(saved), load(sceneText()));
}

TEST_F(SceneFile, KeepsEveryNumberExactly) {
    std::mt19937_64 random(1);
    const auto any = [&] { return std::pow(10, std::uniform_real_distribution(-6.0, 7.0)(random)); };
    Scene scene{.exposure = {1e300, 0, (std::int64_t{1} << 53) - 1}};
    for (int i = 0; i < 500; ++i) {
        scene.phantom.shapes.push_back({.name = "a\n\"\\\t日本",
                                        .density = -any(),
                                        .centerMm = {any(), -0.0, 5e-324},
                                        .halfAxesMm = {any(), 1e-6, 1e7}});
    }
    saveScene(scene, folder / "saved.json");
    const Scene loaded = loadScene(folder / "saved.json");
    EXPECT_EQ(loaded, scene);
    EXPECT_TRUE(std::signbit(loaded.phantom.shapes[0].centerMm[1]));
}

TEST_F(SceneFile, NoShapesIsValid) {
    saveScene({}, folder / "empty.json");
    EXPECT_EQ(loadScene(folder / "empty.json"), Scene{});
}

TEST_F(SceneFile, ErrorsNameThePlaceAndTheCause) {
    expectRefused("", "empty");
    expectRefused("[1, 2]", "not a scene");
    expectRefused(R"({"format": "phantomscope-leson"})", R"(; it has "phantomscope-leson")");
    expectRefused("{\n  \"format\": “a”}", R"(line 2, near "\"format\": “":)");
    expectRefused("{\"a\": [1,\n  ]}", R"(line 2, near "]":)");
    expectRefused(sceneText(", ,"), "line 2");
    expectRefused(sceneText(R"(, "center_mm": [1e999, 0, 0])"), "line 2");
    expectRefused(std::string("\xFF\xFE{\0", 4), "UTF-8");
    expectRefused(sceneText(", \"name\": \"Sch\xE4"
                            "del\""),
                  "UTF-8");
    expectRefused(sceneText(R"(, "centre_mm": 1)"),
                  R"("phantom.shapes.0.centre_mm" is unknown; the nearest known key is "center_mm")");
    expectRefused(sceneText("", R"(, "scanner": {"trajectory": {"arc": 1}})"), R"(key is "arc_deg")");
    expectRefused(sceneText(R"(, "density": 3)"), R"("phantom.shapes.0.density" is repeated)");
    expectRefused(sceneText(R"(, "center_mm": [1, 2])"), "center_mm is a list of 2, but must be a list of 3 numbers");
    expectRefused(sceneText(R"(, "center_mm": [1, "2", 3])"), "center_mm.1 is the text");
    expectRefused(sceneText(R"(, "enabled": 1)"), "true or false");
    expectRefused(sceneText(R"(, "type": "sphere")"), "one of: ellipsoid");
    expectRefused(sceneText("", R"(, "scanner": null)"), "scanner is null");
    expectRefused(R"({"format": "phantomscope-scene", "version": 2, "new": 1})", "version 2");
    expectRefused(R"({"format": "phantomscope-scene", "version": 1})", "phantom.shapes is missing");
    expectRefused(R"({"format": "phantomscope-scene", "version": 1, "phantom": {"shapes": [{"density": 1}]}})",
                  "phantom.shapes.0.half_axes_mm is missing");
}

TEST_F(SceneFile, LimitsAreNamed) {
    expectRefused(std::string(100'000, '['), "limit of 32 levels");
    std::string shapes = R"({"phantom": {"shapes": [{})";
    for (std::size_t i = 0; i < maxShapes; ++i) shapes += ",{}";
    expectRefused(shapes + "]}}", "limit of 200000");
    fs::resize_file(folder.write("huge.json", "{"), maxTextBytes + 1);
    EXPECT_THAT([&] { loadScene(folder / "huge.json"); }, ThrowsMessage<InputError>(HasSubstr("256 MB")));

    expectOverrideRefused("phantom.shapes.1.half_axes_mm.2=0", "half_axes_mm must be from 1e-06 to 10000000 mm, not 0");
    expectOverrideRefused("scanner.detector.subsamples=33", "from 1 to 32");
    expectOverrideRefused("scanner.detector.rows=7.5", "whole number");
    expectOverrideRefused(R"(scanner.detector={"rows": 16384, "columns": 4097})", "limit of 67108864 cells");
    expectOverrideRefused("scanner.trajectory.passes=7", "multiple of its passes");
    expectOverrideRefused("scanner.axis_to_detector_mm=-1", "from 0 to");
    expectOverrideRefused("exposure.attenuation_per_mm=0", "above 0");
}

TEST_F(SceneFile, ClipPlanesAndListsOpenWholeAndSurviveSaving) {
    const Scene scene = loadScene("data/version-1-poses.json");
    EXPECT_EQ(scene.phantom.shapes.at(0),
              (Shape{"Cone 1", ShapeType::Cone, true, 2, {}, {9, 8, 7}, {}, 0.25, {{0, 1, 2, -3}}}));
    EXPECT_THAT(scene.scanner.trajectory.poses,
                testing::ElementsAre(ListedPose{-2, 0, 0, -100, 1, 2, 0, 1, 0, 0, 0, 1}));
    Scene angles = scene;
    angles.scanner.trajectory = {.anglesDeg = {0.1, -5}};
    for (const Scene& saved : {scene, angles}) {
        saveScene(saved, folder / "saved.json");
        EXPECT_EQ(loadScene(folder / "saved.json"), saved);
    }
}

TEST_F(SceneFile, BadListsAreRefusedWithTheirPlace) {
    const std::string plane = R"({"normal": [1, 0, 0], "offset_mm": 0})";
    const std::string pose =
        R"({"source_mm": [9, 0, 0], "detector_center_mm": [0, 0, 0], "right": [0, 1, 0], "up": [0, )";
    std::string planes = plane;
    for (int count = 1; count < 17; ++count) planes += "," + plane;
    expectOverrideRefused("phantom.shapes.0.clip_planes=[" + planes + "]", "the limit is 16");
    expectOverrideRefused(R"(phantom.shapes.0.clip_planes=[{"normal": [0, 0, 0], "offset_mm": 0}])",
                          "clip_planes.0 cannot be used");
    expectOverrideRefused(R"(phantom.shapes.0.clip_planes=[{"normal": [0, 0, 1]}])", "clip_planes.0 has no offset_mm");
    expectOverrideRefused("phantom.shapes.0.top_scale=1.5", "from 0 to 1");
    expectOverrideRefused("scanner.trajectory.angles_deg=[]", "is empty");
    expectOverrideRefused(R"(scanner.trajectory.angles_deg=[1, "2"])", "angles_deg.1 is the text");
    expectOverrideRefused("scanner.trajectory.poses=[" + pose + "1, 1]}]", "not perpendicular");
    expectOverrideRefused(R"(scanner.trajectory={"angles_deg": [0], "poses": [)" + pose + "0, 1]}]}", "keep one");
    expectOverrideRefused(R"(scanner={"beam": "parallel", "trajectory": {"poses": [)" + pose + "0, 1]}]}}",
                          "has no direction");
    expectOverrideRefused("scanner.source_to_axis_mm=-1000", "use a negative arc_deg");
}

TEST_F(SceneFile, OverridesApplyInOrderAndAreCheckedTogether) {
    const std::vector<std::string> overrides{"scanner.trajectory.passes=7",
                                             "scanner.trajectory.views=700",
                                             "phantom.shapes.2.density=9",
                                             "phantom.shapes.2.density=0.5",
                                             "phantom.shapes.0.center_mm.1=-4",
                                             "phantom.shapes.1.enabled=false",
                                             "phantom.name=2024",
                                             "scanner.beam=CONE"};
    Scene expected = loadScene("preset:head");
    expected.scanner.trajectory = {.views = 700, .passes = 7};
    expected.phantom.shapes[2].density = 0.5;
    expected.phantom.shapes[0].centerMm[1] = -4;
    expected.phantom.shapes[1].enabled = false;
    expected.phantom.name = "2024";
    EXPECT_EQ(withOverrides(loadScene("preset:head"), overrides), expected);

    expectOverrideRefused("scanner.detector.rows", "PATH=VALUE");
    expectOverrideRefused("scanner.detectr.rows=3", R"(nearest known key is "detector")");
    expectOverrideRefused("phantom.shapes.10.density=1", "has 10 entries");
    expectOverrideRefused("phantom.shapes.0.density=0,5", R"(the text "0,5")");
    expectOverrideRefused("phantom.shapes.0.density.x=1", "is one value");
}

TEST_F(SceneFile, SavingKeepsLinksAndPermissions) {
    folder.write("real.json", "old");
    fs::permissions(folder / "real.json", fs::perms::owner_read | fs::perms::owner_write);
    fs::create_symlink("real.json", folder / "link.json");
    saveScene({}, folder / "link.json");
    EXPECT_TRUE(fs::is_symlink(folder / "link.json"));
    EXPECT_EQ(loadScene(folder / "real.json"), Scene{});
    EXPECT_EQ(fs::status(folder / "real.json").permissions(), fs::perms::owner_read | fs::perms::owner_write);
    EXPECT_THAT(folder.names(), testing::ElementsAre("link.json", "real.json"));
}

TEST_F(SceneFile, NothingIsSavedThatCouldNotBeOpened) {
    folder.write("scene.json", "old");
    EXPECT_THROW(saveScene({.scanner = {.sourceToAxisMm = 0}}, folder / "scene.json"), InputError);
    EXPECT_EQ(readText(folder / "scene.json"), "old");
}

}  // namespace
}  // namespace phantomscope::app
