#include "ui/window/manual.h"

#include <QAbstractTextDocumentLayout>
#include <QDialog>
#include <QDir>
#include <QHBoxLayout>
#include <QListWidget>
#include <QRegularExpression>
#include <QScreen>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>

namespace phantomscope::ui {
namespace {

/// Follows links between the pages, and to their headings, for which Qt's Markdown has no anchors.
class ManualPage final : public QTextBrowser {
public:
    ManualPage() {
        setObjectName("manual");
        setOpenLinks(false);
        setFrameShape(QFrame::NoFrame);
    }

    void open(const QString& page, const QString& heading) {
        QFile file(":/docs/" + page);
        if (!file.open(QIODevice::ReadOnly)) return;
        setMarkdown(QString::fromUtf8(file.readAll()));
        document()->setDocumentMargin(18);
        for (QTextFrame* frame : document()->rootFrame()->childFrames()) {
            auto* table = qobject_cast<QTextTable*>(frame);
            if (table == nullptr) continue;
            QTextTableFormat format = table->format();
            format.setBorderCollapse(true);
            format.setBorderBrush(palette().mid());
            format.setCellPadding(4);
            table->setFormat(format);
        }
        for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
            const QString anchor = block.text().toLower().replace(' ', '-').remove(QRegularExpression("[^\\w-]"));
            if (block.blockFormat().headingLevel() > 0 && anchor == heading)
                return verticalScrollBar()->setValue(
                    qRound(document()->documentLayout()->blockBoundingRect(block).top()));
        }
    }

    QVariant loadResource(int /*type*/, const QUrl& name) override {
        const QImage picture(":/docs/" + name.fileName());
        const int room = qRound((viewport()->width() - 60) * devicePixelRatioF());
        QImage shown = picture.width() > room ? picture.scaledToWidth(room, Qt::SmoothTransformation) : picture;
        shown.setDevicePixelRatio(devicePixelRatioF());
        return shown;
    }
};

QString titleOfPage(const QString& page) {
    QFile file(":/docs/" + page);
    return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readLine()).mid(2).trimmed() : page;
}

}  // namespace

void showManual(QWidget* window, const QString& page) {
    auto* dialog = new QDialog(window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(QObject::tr("Manual"));
    auto* text = new ManualPage;
    auto* list = new QListWidget;
    list->setAccessibleName(QObject::tr("Pages"));
    list->setFixedWidth(15 * dialog->fontMetrics().height());
    list->setSpacing(2);
    // Those for the window come first.
    QStringList pages{"window.md", "design.md", "measure.md", "check.md", "learn.md", "teaching.md"};
    pages << QDir(":/docs").entryList({"*.md"});
    pages.removeDuplicates();
    for (const QString& name : pages) list->addItem(titleOfPage(name));
    auto* row = new QHBoxLayout(dialog);
    row->setContentsMargins({});
    row->setSpacing(0);
    row->addWidget(list);
    row->addWidget(text, 1);

    QObject::connect(list, &QListWidget::currentRowChanged, text,
                     [text, pages](int index) { text->open(pages.value(index), {}); });
    QObject::connect(text, &QTextBrowser::anchorClicked, text, [text, list, pages](const QUrl& link) {
        const qsizetype index = link.path().isEmpty() ? list->currentRow() : pages.indexOf(link.fileName());
        if (index < 0) return;
        list->setCurrentRow(static_cast<int>(index));
        text->open(pages[index], link.fragment());
    });
    dialog->resize((QSize(76, 52) * dialog->fontMetrics().height()).boundedTo(window->screen()->availableSize() * 0.9));
    dialog->show();
    list->setCurrentRow(static_cast<int>(pages.indexOf(page)));
}

}  // namespace phantomscope::ui
