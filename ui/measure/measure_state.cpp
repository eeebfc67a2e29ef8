#include "ui/measure/measure_state.h"

#include "app/base/errors.h"
#include "app/scene/scene_model.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::ui {

MeasureState::MeasureState(Editor& editor, const ReconstructionState& reconstruction, app::Backend backend)
    : editor_(editor), reconstruction_(reconstruction), projector_({backend}), reader_(backend) {
    connect(&editor, &Editor::sceneChanged, this, &MeasureState::request);
    connect(&editor.gantry(), &Gantry::moved, this, &MeasureState::request);
    connect(&reconstruction, &ReconstructionState::choicesChanged, this, &MeasureState::request);
    connect(&editor, &Editor::shapesRearranged, this, [this] { edge_.reset(); });
    connect(&editor, &Editor::sceneReplaced, this, [this] {
        read_.clear();
        select(std::nullopt);
        setDrawn(true);
        setShowsMtf(false);
    });
    connect(&worker_, &LatestJobWorker::failed, this, [this](const QString& message) {
        read_.clear();
        mtf_.clear();
        trouble_ = message;
        Q_EMIT readingsChanged();
    });
}

void MeasureState::setDrawn(bool drawn) {
    if (std::exchange(isDrawn_, drawn) != drawn) Q_EMIT selectionChanged();
}

void MeasureState::setTool(Tool tool) {
    if (tool >= Tool::Ruler) setDrawn(true);
    if (std::exchange(tool_, tool) != tool) Q_EMIT toolChanged();
}

void MeasureState::select(std::optional<std::size_t> measurement) {
    if (std::exchange(selected_, measurement) != measurement) Q_EMIT selectionChanged();
}

void MeasureState::remove(const app::Indices& places) {
    app::Measurements kept;
    for (std::size_t index = 0; index < measurements().size(); ++index) {
        if (std::ranges::count(places, index) == 0) kept.push_back(measurements()[index]);
    }
    select(std::nullopt);
    editor_.document().setMeasurements(std::move(kept), tr("Delete Measurements"));
}

void MeasureState::setShowsMtf(bool shown) {
    showsMtf_ = shown;
    const app::Indices& selected = editor_.selection().shapes();
    edge_ = shown && selected.size() == 1 && app::hasMeasurableEdge(editor_.scene(), selected.front())
                ? editor_.selection().first()
                : std::nullopt;
    mtf_.clear();
    asked_.wantsMtf = !shown;
    request();
}

std::vector<app::Reading> MeasureState::readings() const {
    std::vector<app::Reading> all;
    for (std::size_t index = 0; index < measurements().size(); ++index) {
        const app::Measurement& now = measurements()[index];
        const bool isKnown = app::needsValues(now) && index < read_.size() && read_[index].name == now.name &&
                             read_[index].type == now.type;
        all.push_back(isKnown ? readings_[index] : app::readingOf(now, nullptr));
    }
    return all;
}

void MeasureState::request() {
    const app::Scene& scene = editor_.scene();
    Question question{asked_.session, scene.measurements, {}, showsMtf_, edge_};
    if (scene.measurements.empty() && !showsMtf_) {
        if (std::exchange(asked_, {}) == Question()) return;
        worker_.cancel();
        trouble_.clear();
        Q_EMIT readingsChanged();
        return;
    }
    const SliceChoices& choices = reconstruction_.choices();
    const Recipe recipe{choices.how(),
                        choices.fromStack && reconstruction_.hasStack() ? reconstruction_.stack() : std::nullopt,
                        choices.values};
    const Session* old = question.session.get();
    if (old == nullptr || old->recipe != recipe || old->scene->scanner != scene.scanner ||
        old->scene->exposure != scene.exposure || old->scene->phantom != scene.phantom)
        question.session = std::make_shared<Session>(Session{std::make_shared<const app::Scene>(scene), recipe});
    const auto isOnDetector = [](const app::Measurement& one) { return one.on.kind == app::PictureKind::Detector; };
    if (std::ranges::any_of(scene.measurements, isOnDetector) || app::hasMotion(scene.phantom.shapes))
        question.position = editor_.gantry().position();
    if (question == asked_) return;
    asked_ = question;
    worker_.submit([this, question](const gpu::StopCheck& stop) { return answer(question, stop); });
    Q_EMIT readingsChanged();
}

LatestJobWorker::Delivery MeasureState::answer(const Question& question, const gpu::StopCheck& stop) {
    Session& session = *question.session;
    const Recipe& recipe = session.recipe;
    if (!session.measurer) {
        app::MethodOptions how = recipe.how;
        how.mostVoxelsASide = voxelsAcrossField(projector_.current().onDevice());
        session.measurer.emplace(session.scene, how,
                                 [&session](const app::Diagnostic& note) { session.notes << sentenceOf(note); });
    }
    app::Measurer& measurer = *session.measurer;
    std::vector<app::Reading> readings;
    std::vector<app::MtfCurve> curves;
    QString trouble;
    const auto measure = [&](const app::GivenStack& stack) {
        app::Measurer::Sources sources{projector_, question.position,
                                       recipe.stack ? recipe.stack->requestFor(session.scene) : app::Request(), stack,
                                       recipe.stack ? recipe.values.given() : app::GivenValues()};
        sources.request.interrupted = stop;
        const auto showEarly = [&](const std::vector<app::Reading>& some) {
            const auto show = [this, some, measurements = question.measurements] {
                read_ = measurements;
                readings_ = some;
                Q_EMIT readingsChanged();
            };
            QMetaObject::invokeMethod(this, show, Qt::QueuedConnection);
        };
        readings = measurer.read(question.measurements, sources, showEarly);
        if (!question.wantsMtf) return;
        showEarly(readings);
        try {
            if (!session.mtfOfEdges.contains(question.edge))
                session.mtfOfEdges[question.edge] = measurer.mtf(question.edge, sources);
            curves = session.mtfOfEdges[question.edge];
        } catch (const app::InputError& error) {
            trouble = sentenceOf(error) + " ";
        }
    };
    recipe.stack ? reader_.use(*recipe.stack, session.scene->scanner, stop, measure) : measure({});
    return [this, measurements = question.measurements, readings, curves,
            text = QString(trouble + session.notes.join(' '))] {
        read_ = measurements;
        readings_ = readings;
        mtf_ = curves;
        trouble_ = text;
        Q_EMIT readingsChanged();
    };
}

}  // namespace phantomscope::ui
