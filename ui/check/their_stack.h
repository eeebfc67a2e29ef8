#pragma once

#include <QString>
#include <functional>

#include "app/io/images/open_stack.h"
#include "ui/render/side_projector.h"

namespace phantomscope::ui {

/// For a file dialog's filter.
inline constexpr auto stackPatterns = "*.npy *.tif *.tiff *.mha *.mhd *.raw *.proj";

/// Where someone's projections are, and how to read them.
struct TheirStack {
    QString path;
    app::RawLayout layout;
    QString views = ":";  ///< As --views.
    /// In place of a file: a scene whose projections get planted mistakes.
    std::shared_ptr<const app::Scene> example;
    std::uint64_t revision = 0;  ///< Another one means that the files must be opened again.

    bool operator==(const TheirStack&) const = default;
    static TheirStack exampleOf(const app::Scene& scene);
    bool isExample() const { return example != nullptr; }
    /// Takes the whole scan if the files hold just that many views, as they may once they or the scan have changed.
    void suitViewsTo(const app::Scanner& scanner);
    /// Throws InputError.
    app::ViewSelection viewsIn(const app::Trajectory& trajectory) const;
};

/// Keeps a stack open, with a projector, from one job to the next. One thread at a time may use it.
class StackReader {
public:
    struct Opened {
        app::Scene scene;  ///< With the detector that a MetaImage states.
        app::ViewSource& source;
        gpu::Projector& projector;
    };

    /// A comparison is there to find a wrong geometry. A reconstruction is held to the one that the stack records.
    enum class Purpose : std::uint8_t { Reconstruct, Compare };

    explicit StackReader(app::Backend backend, Purpose purpose = Purpose::Reconstruct)
        : backend_(backend), purpose_(purpose), projector_(backend) {}

    /// Returns why the stack could not be used, or nothing. Cancelled passes through.
    QString use(const TheirStack& stack, const app::Scene& scene, const app::ViewSelection& views,
                const gpu::StopCheck& stop, const std::function<void(const Opened&)>& work);

private:
    void requireRecordedGeometry(const TheirStack& stack, const app::Scene& scene, const app::ViewSelection& views);

    app::Backend backend_;
    Purpose purpose_;
    gpu::StopCheck stop_;  ///< That of the job at hand.
    SideProjector projector_;
    std::unique_ptr<app::ViewSource> source_;
    std::uint64_t revision_ = 0;
    app::Scanner scanner_;
};

}  // namespace phantomscope::ui
