#pragma once

#include "ui/measure/measure_state.h"

#include <QTableWidget>

namespace phantomscope::ui {

/// The readings, a row to a measurement. A name can be edited, and Delete removes the selected rows.
class MeasureTable : public QTableWidget {
    Q_OBJECT

public:
    explicit MeasureTable(MeasureState& state);

    app::Indices selectedRows() const;
    /// All of it, with tabs between the cells, as a spreadsheet takes it.
    QString text() const;

Q_SIGNALS:
    /// The user has gone to this one.
    void chosen(std::size_t measurement);

protected:
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    std::vector<std::vector<std::string>> cells() const {
        return app::tableOf(state_.measurements(), state_.readings(), state_.editor().showsHu());
    }
    void refresh();

    MeasureState& state_;
    bool refreshing_ = false;
};

}  // namespace phantomscope::ui
