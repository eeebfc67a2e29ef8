#pragma once

#include "app/commands/measure.h"
#include "ui/learn/reconstruction_state.h"

namespace phantomscope::ui {

/// What a drag with the left button does in a 2D pane. From `Ruler` on, they are in the order of MeasurementType.
enum class Tool : std::uint8_t { Select, Level, Ruler, Angle, Profile, Circle, Rectangle };

/// The tool in hand, and the readings of the scene's measurements, which it keeps up to date.
class MeasureState : public QObject {
    Q_OBJECT

public:
    MeasureState(Editor& editor, const ReconstructionState& reconstruction, app::Backend backend);

    Editor& editor() const { return editor_; }
    const app::Measurements& measurements() const { return editor_.scene().measurements; }
    Tool tool() const { return tool_; }
    void setTool(Tool tool);
    /// Whether the measurements are drawn on the pictures. Taking up a tool shows them again.
    bool isDrawn() const { return isDrawn_; }
    void setDrawn(bool drawn);
    std::optional<std::size_t> selected() const { return selected_ < measurements().size() ? selected_ : std::nullopt; }
    void select(std::optional<std::size_t> measurement);
    void remove(const app::Indices& places);

    /// One for each measurement. They lack their values until those have come, and are the last ones meanwhile.
    std::vector<app::Reading> readings() const;
    bool showsMtf() const { return showsMtf_; }
    /// From the edge of the selected shape, if it has one that serves.
    void setShowsMtf(bool shown);
    const std::vector<app::MtfCurve>& mtf() const { return mtf_; }
    /// Why readings are missing, or what is wrong with their reconstruction.
    const QString& trouble() const { return trouble_; }
    bool isSettled() const { return worker_.isIdle(); }

Q_SIGNALS:
    void toolChanged();
    void selectionChanged();
    void readingsChanged();

private:
    /// All that the pictures depend on.
    struct Recipe {
        app::MethodOptions how;
        std::optional<TheirStack> stack;
        StackValues values;

        bool operator==(const Recipe&) const = default;
    };
    /// Only the worker's thread touches what is not const.
    struct Session {
        const std::shared_ptr<const app::Scene> scene;
        const Recipe recipe;
        std::optional<app::Measurer> measurer;
        QStringList notes;
        std::map<std::optional<std::size_t>, std::vector<app::MtfCurve>> mtfOfEdges;
    };
    struct Question {
        std::shared_ptr<Session> session;
        app::Measurements measurements;
        app::ScanPosition position;
        bool wantsMtf = false;
        std::optional<std::size_t> edge;

        bool operator==(const Question&) const = default;
    };

    void request();
    LatestJobWorker::Delivery answer(const Question& question, const gpu::StopCheck& stop);

    Editor& editor_;
    const ReconstructionState& reconstruction_;
    Tool tool_ = Tool::Select;
    std::optional<std::size_t> selected_;
    bool showsMtf_ = false;
    bool isDrawn_ = true;
    std::optional<std::size_t> edge_;
    Question asked_;
    app::Measurements read_;
    std::vector<app::Reading> readings_;
    std::vector<app::MtfCurve> mtf_;
    QString trouble_;
    app::FallbackProjector projector_;
    StackReader reader_;
    LatestJobWorker worker_;
};

}  // namespace phantomscope::ui
