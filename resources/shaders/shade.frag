#version 330 core

uniform sampler2D lineIntegrals;  // Row 0 is the detector's top row.
uniform sampler2D colourMap;      // 256 by 1.
uniform int taps;                 // Samples along each side of a pixel, so that small things survive zooming out.
uniform bool transmission;
uniform float meanPerMm[33];      // The attenuation over the line integral, at even steps of the latter's square root.
uniform float thickestMm;         // The line integral of the last of them.
uniform float darkness;           // A transmission below this is a count of 0.
uniform float black;
uniform float perWidth;           // One over the grey window's width.

// `place` is in texture coordinates, and the columns of `pixel` are one pixel's sides in them.
vec4 shadeAt(vec2 place, mat2 pixel) {
    float value = 0.0;
    for (int j = 0; j < taps; ++j) {
        for (int i = 0; i < taps; ++i) {
            value += textureLod(lineIntegrals, place + pixel * ((vec2(i, j) + 0.5) / float(taps) - 0.5), 0.0).r;
        }
    }
    value /= float(taps * taps);
    if (transmission) {
        float along = 32.0 * sqrt(clamp(value / thickestMm, 0.0, 1.0));
        int knot = min(int(along), 31);
        value = exp(-mix(meanPerMm[knot], meanPerMm[knot + 1], along - float(knot)) * value);
    }
    if (transmission && value < darkness) value = 0.0;
    float shade = clamp((value - black) * perWidth, 0.0, 1.0);
    return texelFetch(colourMap, ivec2(int(shade * 255.0 + 0.5), 0), 0);
}
