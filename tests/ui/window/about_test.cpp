#include <QLabel>
#include <QTextBrowser>

#include "tests/ui/window_fixture.h"

namespace phantomscope::test {
namespace {

using AboutTest = WindowTest;

TEST_F(AboutTest, GivesTheVersionAndTheLicences) {
    std::string version;
    std::string licences;
    withDialog([this] { choose("About Phantomscope"); },
               [&](QWidget& dialog) {
                   version = find<QLabel>("version", &dialog).text().toStdString();
                   licences = find<QTextBrowser>({}, &dialog).toPlainText().simplified().toStdString();
                   dialog.close();
               });
    EXPECT_THAT(version, testing::HasSubstr("Phantomscope " PHANTOMSCOPE_VERSION));
    EXPECT_THAT(licences, testing::HasSubstr("Qt LGPL 3 The Qt Company"));
}

}  // namespace
}  // namespace phantomscope::test
