#include "ui/widgets/window_words.h"

#include <QObject>
#include <QStringList>

#include "app/base/errors.h"
#include "app/scene/fields.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {
namespace {

/// The label of the control that sets an option. It is empty if the window has none.
QString controlFor(app::Option option) {
    using enum app::Option;
    switch (option) {
        case Accept:
            return QObject::tr("Accept");
        case AngleUnit:
            return QObject::tr("Angle unit");
        case BigEndian:
            return QObject::tr("Byte order");
        case Centers:
            return QObject::tr("Centres");
        case Dark:
            return QObject::tr("Dark field");
        case Dtype:
            return QObject::tr("Numbers");
        case Flat:
            return QObject::tr("Flat field");
        case ForbildOverlap:
            return QObject::tr("Overlap");
        case Geometry:
            return QObject::tr("Open or Import…");
        case HeaderBytes:
            return QObject::tr("Header bytes");
        case Input:
            return QObject::tr("Values…");
        case Model:
            return QObject::tr("Model");
        case Filter:
            return QObject::tr("Filter");
        case Iterations:
            return QObject::tr("Iterations");
        case Method:
            return QObject::tr("Method");
        case Order:
            return QObject::tr("Order");
        case PerView:
            return QObject::tr("A pose for each view");
        case PhantomAxes:
            return QObject::tr("Axes");
        case Projections:
            return QObject::tr("Open a Stack…");
        case Scale:
            return QObject::tr("Scale");
        case Spectrum:
            return QObject::tr("Open a Spectrum…");
        case Set:
            return QObject::tr("Scanner");
        case To:
            return QObject::tr("Format");
        case Tolerance:
            return QObject::tr("Tolerance");
        case Views:
            return QObject::tr("The scene's views");
        case AllowIncomplete:
            return QObject::tr("Allow artefacts");
        case Center:
            return QObject::tr("Centre");
        case Size:
            return QObject::tr("Pixels a side");
        case Slice:
            return QObject::tr("Slice thickness");
        case Voxel:
            return QObject::tr("Pixel size");
        case Backend:
        case Force:
        case Inserts:
        case Mtf:
        case Samples:
        case TvWeight:
            break;
    }
    return {};
}

QString labelOfField(const std::string& path) {
    for (const auto section : {app::Section::Scanner, app::Section::Detector, app::Section::Trajectory,
                               app::Section::Exposure, app::Section::Spectrum}) {
        for (const app::Field& field : app::fieldsOf(section)) {
            if (path == fmt::format("{}.{}", app::pathOf(section, 0), field.key)) return toQt(field.label);
        }
    }
    return toQt(path);
}

QString phraseFor(const app::Setting& setting) {
    const QString label = setting.field.empty() ? controlFor(setting.option) : labelOfField(setting.field);
    if (label.isEmpty()) return toQt(app::asFlags({setting}));
    // Where there are several values, the control itself offers them.
    if (setting.values.size() != 1 || setting.option == app::Option::AllowIncomplete)
        return QObject::tr("“%1”").arg(label);
    const QString value = toQt(setting.values.front());
    if (!setting.field.empty()) return QObject::tr("the scanner's “%1” at %2").arg(label, value);
    if (app::traitsOf(setting.option).kind == app::ValueKind::Path)
        return QObject::tr("“%1” on “%2”").arg(label, value);
    return QObject::tr("“%1” set to %2").arg(label, value);
}

std::string asControls(const app::Settings& settings) {
    QStringList phrases;
    for (const app::Setting& setting : settings) {
        // Where it goes with another, it is of the pane, which always shows an incomplete reconstruction.
        if (setting.option != app::Option::AllowIncomplete || settings.size() == 1) phrases << phraseFor(setting);
    }
    return phrases.join(QObject::tr(" and ")).toStdString();
}

}  // namespace

QString sentenceOf(const app::Diagnostic& diagnostic) {
    const QString text = toQt(diagnostic.text(asControls));
    return text.left(1).toUpper() + text.mid(1) + (text.endsWith('.') ? "" : ".");
}

QString sentenceOf(const std::exception& error) {
    const auto* diagnosed = dynamic_cast<const app::DiagnosedError*>(&error);
    return sentenceOf(diagnosed != nullptr ? diagnosed->diagnostic() : app::Diagnostic(error.what()));
}

}  // namespace phantomscope::ui
