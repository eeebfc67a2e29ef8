#include "app/commands/add_module.h"

#include "app/base/errors.h"
#include "app/io/phantoms/overlap_rules.h"
#include "app/scene/fields.h"

namespace phantomscope::app {

std::size_t addModuleTo(Scene& scene, Module module, double nearZMm, const NoteHandler& note) {
    if (scene.phantom.overlap == Overlap::Add) {
        Restated restated = asReplacing(scene.phantom);
        if (!restated.isExact)
            throw InputError(
                "a module displaces what it lies in, and this phantom's shapes add where they overlap in part; set its "
                "overlap to replace first");
        scene.phantom = std::move(restated.phantom);
        if (scene.phantom.shapes.size() > 1)
            note("the shapes now replace one another, with the densities that they showed");
    }
    const std::size_t first = addModule(scene.phantom, module, nearZMm);
    if (module == Module::Materials && !scene.exposure.hasSpectrum()) {
        scene.exposure.spectrum.type = SpectrumType::Tube;
        note(fmt::format("the beam is now that of a tube at {:g} kV, so that the materials matter",
                         scene.exposure.spectrum.tubeKv));
    }
    checkTogether(scene);
    return first;
}

}  // namespace phantomscope::app
