#include "app/base/diagnostic.h"

#include <gtest/gtest.h>

#include "app/base/errors.h"

namespace phantomscope::test {
namespace {

TEST(Diagnostic, OnlyItsOwnOptionsAreReworded) {
    const app::Diagnostic advice =
        app::diagnostic("{} has {:>3} views; check {}", "--order.raw {}", 7, app::Option::Dtype);
    EXPECT_EQ(advice.text(), "--order.raw {} has   7 views; check --dtype");
    EXPECT_EQ(advice.text([](const app::Settings&) { return "X"; }), "--order.raw {} has   7 views; check X");
    EXPECT_TRUE(advice.names(app::Option::Dtype));
    EXPECT_FALSE(advice.names(app::Option::Order));
}

TEST(Diagnostic, NoCharacterOfAUsersTextIsTakenForAnOption) {
    const std::string name("a\0\1b", 4);
    const app::Diagnostic advice = app::diagnostic("{}{}{}{}", name, app::Option::Dtype, app::Option::Order, name);
    EXPECT_EQ(advice.text(), name + "--dtype--order" + name);
}

TEST(Diagnostic, KeepsItsOptionsWhenAPlaceIsPutBeforeIt) {
    try {
        app::located([] { return "a.txt"; },
                     [] { throw app::InputError("use {}", app::setting(app::Option::AngleUnit, "deg", "rad")); });
        FAIL() << "nothing was thrown";
    } catch (const app::InputError& error) {
        EXPECT_STREQ(error.what(), "a.txt: use --angle-unit deg or --angle-unit rad");
        EXPECT_TRUE(error.diagnostic().names(app::Option::AngleUnit));
    }
}

TEST(Diagnostic, FlagsCanBePastedIntoAShell) {
    EXPECT_EQ(app::asFlags({app::assigning("scanner.detector.cell_mm", "[1,2]"), app::switchedOn(app::Option::Force),
                            app::setting(app::Option::Geometry, "my scan.xml")}),
              R"(--set scanner.detector.cell_mm='[1,2]' --force --geometry "my scan.xml")");
}

}  // namespace
}  // namespace phantomscope::test
