#include "ui/widgets/theme.h"

#include <QApplication>
#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QProxyStyle>
#include <QStyleOption>
#include <QSvgRenderer>

namespace phantomscope::ui {
namespace {

QByteArray resource(const QString& path) {
    QFile file(":/" + path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

/// Fusion, with flat check boxes that show in both palettes, and sliders that jump to a click.
class Style final : public QProxyStyle {
public:
    Style() : QProxyStyle("Fusion") {}

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* result) const override {
        if (hint == SH_Slider_AbsoluteSetButtons) return Qt::LeftButton;
        if (hint == SH_DialogButtonBox_ButtonsHaveIcons) return 0;
        if (hint == SH_ComboBox_Popup || hint == SH_EtchDisabledText) return 0;
        return QProxyStyle::styleHint(hint, option, widget, result);
    }

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        const bool round = element == PE_IndicatorRadioButton;
        if (!round && element != PE_IndicatorCheckBox && element != PE_IndicatorItemViewItemCheck) {
            QProxyStyle::drawPrimitive(element, option, painter, widget);
            return;
        }
        const QPalette& palette = option->palette;
        const bool on = option->state.testFlag(State_On);
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->translate(QRectF(option->rect).center());
        painter->scale(option->rect.width() / 14.0, option->rect.width() / 14.0);
        painter->setPen(on ? palette.color(QPalette::Link) : palette.color(QPalette::PlaceholderText));
        if (element != PE_IndicatorItemViewItemCheck && option->state.testFlag(State_HasFocus)) {
            painter->setPen(QPen(palette.color(QPalette::Text), 1.5));
        }
        painter->setBrush(on ? palette.link() : palette.base());
        painter->drawRoundedRect(QRectF(-6.5, -6.5, 13, 13), round ? 7 : 3, round ? 7 : 3);
        painter->setPen(QPen(Qt::white, round ? 5 : 1.8, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        if (option->state.testFlag(State_NoChange)) painter->fillRect(QRectF(-3.5, -1, 7, 2), palette.text());
        if (on && round) painter->drawPoint(QPointF());
        if (on && !round) painter->drawPolyline(QPolygonF({{-3.2, 0.2}, {-1, 2.6}, {3.3, -2.6}}));
        painter->restore();
    }
};

class IconEngine final : public QIconEngine {
public:
    explicit IconEngine(QByteArray svg) : svg_(std::move(svg)) {}

    QIconEngine* clone() const override { return new IconEngine(svg_); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State /*state*/) override {
        const QColor colour = QApplication::palette().color(
            mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active, QPalette::Text);
        QSvgRenderer(QByteArray(svg_).replace("currentColor", colour.name().toLatin1())).render(painter, rect);
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap result(size);
        result.fill(Qt::transparent);
        QPainter painter(&result);
        paint(&painter, result.rect(), mode, state);
        return result;
    }

    QList<QSize> availableSizes(QIcon::Mode /*mode*/, QIcon::State /*state*/) override {
        return {{32, 32}, {128, 128}};
    }

private:
    QByteArray svg_;
};

QPalette paletteOf(bool dark) {
    const auto pick = [dark](QRgb inLight, QRgb inDark) { return QColor(dark ? inDark : inLight); };
    QPalette palette(pick(0xFCFCFD, 0x30343C), pick(0xF3F4F6, 0x24272D));
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, pick(0x1E2229, 0xE3E6EB));
        palette.setColor(QPalette::Disabled, role, pick(0xA2A8B2, 0x6A707B));
    }
    palette.setColor(QPalette::Base, pick(0xFFFFFF, 0x1A1C21));
    palette.setColor(QPalette::ToolTipBase, palette.color(QPalette::Base));
    palette.setColor(QPalette::AlternateBase, pick(0xE6E8EC, 0x15171B));  // Behind the detector.
    palette.setColor(QPalette::Mid, pick(0xD5D9DF, 0x393E47));
    palette.setColor(QPalette::Dark, pick(0xB4BAC4, 0x555C68));
    palette.setColor(QPalette::PlaceholderText, pick(0x626A77, 0x9AA1AD));
    palette.setColor(QPalette::BrightText, pick(0xC0271D, 0xFF8A80));  // Errors.
    palette.setColor(QPalette::Highlight, pick(0x2668C9, 0x2F63B0));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, pick(0x3D82E8, 0x4C93FA));
    palette.setColor(QPalette::LinkVisited, pick(0x9A5B00, 0xF0B95B));  // Warnings.
    return palette;
}

double textScale = 1;

void applyStyleSheet() {
    const auto rule = [](const char* selector, double size) {
        return QString("%1 { font-size: %2pt; }\n")
            .arg(selector)
            .arg(size * textScale * QFontInfo(QApplication::font()).pointSizeF());
    };
    qApp->setStyleSheet(resource("style.qss") + rule(R"(QLabel[role="prose"])", 1.22) +
                        (textScale == 1 ? "" : rule("*", 1) + rule(R"(QLabel[role="headline"])", 1.4)));
}

}  // namespace

void applyTheme(Theme theme) {
    // Asked once, before our own palette hides the desktop's.
    static const bool systemIsDark = [] {
        const bool dark = QApplication::palette().color(QPalette::Window).lightness() < 128;
        QApplication::setStyle(new Style);
        return dark;
    }();
    // A style sheet copies the palette's colours when it is set, so it is set afresh.
    qApp->setStyleSheet({});
    QApplication::setPalette(paletteOf(theme == Theme::System ? systemIsDark : theme == Theme::Dark));
    applyStyleSheet();
}

void scaleText(double factor) {
    if (std::exchange(textScale, factor) != factor) applyStyleSheet();
}

QIcon themedIcon(const QString& name) {
    return QIcon(new IconEngine(resource("icons/" + name + ".svg")));
}

}  // namespace phantomscope::ui
