// Spectra as lists of photons: a tube's, what a sheet lets through, and the figures that describe one.
#pragma once

#include <vector>

#include "app/physics/materials.h"

namespace phantomscope::app {

struct PhotonBin {
    double kev;
    double count;
};

/// In order of rising energy.
using Photons = std::vector<PhotonBin>;

/// The unfiltered spectrum of a tungsten anode, by H. Ebel's model, in photons per mAs and steradian. The continuum is
/// in bins of 1 keV from 1 keV on, and the K lines are at their own energies.
Photons tubePhotons(double tubeKv, double anodeDeg);

/// What passes through so many g/cm³ × mm of a material.
Photons behind(Photons photons, const Composition& composition, double densityTimesMm);

double totalOf(const Photons& photons);
double meanKevOf(const Photons& photons);

/// The thickness of aluminium that halves the air kerma, and the further thickness that halves it again.
struct HalfValueLayers {
    double firstMm, secondMm;
};

HalfValueLayers halfValueLayersOf(const Photons& photons);

}  // namespace phantomscope::app
