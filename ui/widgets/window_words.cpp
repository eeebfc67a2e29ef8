#include "ui/widgets/window_words.h"

#include <QMap>
#include <QRegularExpression>

#include "app/scene/fields.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {
namespace {

QString labelOfPath(const QString& path) {
    for (const auto section :
         {app::Section::Scanner, app::Section::Detector, app::Section::Trajectory, app::Section::Exposure}) {
        for (const app::Field& field : app::fieldsOf(section)) {
            if (path == toQt(app::pathOf(section, 0)) + "." + toQt(field.key)) return toQt(field.label);
        }
    }
    return path;
}

}  // namespace

QString inWindowWords(const QString& message) {
    static const QMap<QString, QString> controls{{"--views", QObject::tr("The scene's views")},
                                                 {"--dtype", QObject::tr("Numbers")},
                                                 {"--big-endian", QObject::tr("Byte order")},
                                                 {"--header-bytes", QObject::tr("Header bytes")},
                                                 {"--order", QObject::tr("Order")},
                                                 {"--tolerance", QObject::tr("Tolerance")},
                                                 {"--input", QObject::tr("Values…")},
                                                 {"--flat", QObject::tr("Flat field")},
                                                 {"--dark", QObject::tr("Dark field")},
                                                 {"--to", QObject::tr("Format")},
                                                 {"--forbild-overlap", QObject::tr("Overlap")},
                                                 {"--angle-unit", QObject::tr("Angle unit")},
                                                 {"--centers", QObject::tr("Centres")},
                                                 {"--scale", QObject::tr("Scale")},
                                                 {"--set scanner.beam", QObject::tr("Beam")},
                                                 {"--model", QObject::tr("Model")}};
    static const QRegularExpression parts(R"("(?:[^"\\]|\\.)*"|--set ([\w.]+)=|--[a-z-]+)"
                                          R"(|say which with (--angle-unit|--centers|--set scanner\.beam)[^"]*$)");
    QString result;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& part : parts.globalMatch(message)) {
        result += message.sliced(done, part.capturedStart() - done);
        done = part.capturedEnd();
        if (part.hasCaptured(1)) {
            result += QObject::tr("the scanner's “%1” at ").arg(labelOfPath(part.captured(1)));
        } else if (part.hasCaptured(2)) {
            result += QObject::tr("say which under “%1”.").arg(controls[part.captured(2)]);
        } else {
            result += controls.contains(part.captured()) ? "“" + controls[part.captured()] + "”" : part.captured();
        }
    }
    return result + message.sliced(done);
}

}  // namespace phantomscope::ui
