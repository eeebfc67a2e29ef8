#include "app/compare/correction.h"

#include "app/compare/unwritten.h"

namespace phantomscope::app::diagnosis {
namespace {

View undoneValuesOf(const MistakenScan& scan, const Mistakes& mistakes, const ViewPair& pair,
                    const LoadedFaults& faults) {
    const gpu::UndoValues step{pair.theirs.data(),
                               pair.ours.data(),
                               mistakes.has(CauseId::Transmission),
                               mistakes[Parameter::AddedValue],
                               1 / scan.gainOf(mistakes),
                               faults.offsets.data(),
                               faults.extraGains.data()};
    const bool changes = step.takesLogarithm || step.offset != 0 || step.perGain != 1 || step.offsets != nullptr ||
                         step.extraGains != nullptr;
    return changes ? madeLike(pair.theirs, step) : pair.theirs;
}

}  // namespace

ViewPair pairAsFound(MistakenScan& scan, const SelectedView& view, const View& stored, bool noisy) {
    return {scan.image(scan.forced(), view, noisy), scan.arranged(scan.forced(), stored)};
}

ViewPair withValuesUndone(const MistakenScan& scan, const Mistakes& mistakes, const ViewPair& asRead) {
    return {asRead.ours, undoneValuesOf(scan, mistakes, {asRead.ours, scan.arranged(mistakes, asRead.theirs)}, {})};
}

Undone undo(const MistakenScan& scan, const Mistakes& mistakes, const ViewPair& asRead, double bound) {
    ViewPair pair{asRead.ours, scan.arranged(mistakes, asRead.theirs)};
    const LoadedFaults faults = scan.load(mistakes.cells, pair.ours.size());
    if (faults.sound.data() != nullptr) pair.theirs = masked(pair.theirs, faults.sound);

    const bool intensities = mistakes.has(CauseId::Transmission);
    const double gain = scan.gainOf(mistakes);
    // Behind much matter, a count of zero is a true one.
    const double leastDue = intensities ? 0.01 * mistakes.brightness() : std::abs(gain) * bound;
    const std::uint64_t unwritten = leaveOutUnwritten(
        pair, {pair.ours.data(), intensities, gain, mistakes[Parameter::AddedValue], mistakes.brightness(), leastDue},
        bound);
    return {{pair.ours, undoneValuesOf(scan, mistakes, pair, faults)}, unwritten};
}

}  // namespace phantomscope::app::diagnosis
