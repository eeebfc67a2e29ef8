#pragma once

#include <QString>
#include <functional>

#include "app/commands/request.h"
#include "app/io/images/open_stack.h"
#include "app/scan/backend.h"

namespace phantomscope::ui {

/// The patterns for a file dialog's filter.
inline constexpr auto stackPatterns =
    "*.npy *.tif *.tiff *.mha *.mhd *.h5 *.hdf5 *.hdf *.nxs *.nx *.mat *.raw *.bin *.proj";

/// Where someone's projections are, and how to read them.
struct TheirStack {
    QString path;
    app::RawLayout layout;
    QString views = ":";  ///< A range, written as for --views.
    /// In place of a file: a scene whose projections get planted mistakes.
    std::shared_ptr<const app::Scene> example;
    std::uint64_t revision = 0;  ///< Another one means that the files must be opened again.

    bool operator==(const TheirStack&) const = default;
    static TheirStack exampleOf(const app::Scene& scene);
    bool isExample() const { return example != nullptr; }
    /// Takes the whole scan if the files hold just that many views, as they may once they or the scan have changed.
    void suitViewsTo(const app::Scanner& scanner);
    /// The request for a command on these views of the scene.
    app::Request requestFor(std::shared_ptr<const app::Scene> scene) const;
    /// Throws InputError.
    app::ViewSelection viewsIn(const app::Trajectory& trajectory) const;
};

/// Keeps a stack open from one job to the next. One thread at a time may use it.
class StackReader {
public:
    /// The backend is for projecting an example.
    explicit StackReader(app::Backend backend) : backend_(backend) {}

    /// Calls `work` with the stack, in the form that the commands take. If that fails, the next call opens it again.
    void use(const TheirStack& stack, const app::Scanner& scanner, const gpu::StopCheck& stop,
             const std::function<void(const app::GivenStack&)>& work);

private:
    std::shared_ptr<app::ViewSource> open(const TheirStack& stack, const app::Scanner& scanner);

    app::Backend backend_;
    gpu::StopCheck stop_;  ///< It stops the job at hand.
    std::shared_ptr<app::ViewSource> source_;
    std::uint64_t revision_ = 0;
    app::Scanner scanner_;
};

}  // namespace phantomscope::ui
