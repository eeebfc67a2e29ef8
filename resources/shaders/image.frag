#version 330 core

uniform sampler2D lineIntegrals;  // Row 0 is the detector's top row.
uniform sampler2D colourMap;      // 256 by 1.
uniform vec2 topLeft;             // The detector's corner, in gl_FragCoord's pixels.
uniform vec2 perPixel;            // Texture coordinates for one pixel; y is negative.
uniform int taps;                 // Samples along each side of a pixel, so that small things survive zooming out.
uniform bool transmission;
uniform float attenuationPerMm;
uniform float darkness;           // A transmission below this is a count of 0.
uniform float black;
uniform float perWidth;           // One over the grey window's width.
uniform vec4 backdrop;

out vec4 colour;

void main() {
    vec2 place = (gl_FragCoord.xy - topLeft) * perPixel;
    if (any(lessThan(place, vec2(0.0))) || any(greaterThanEqual(place, vec2(1.0)))) {
        colour = backdrop;
        return;
    }
    float value = 0.0;
    for (int j = 0; j < taps; ++j) {
        for (int i = 0; i < taps; ++i) {
            value += textureLod(lineIntegrals, place + ((vec2(i, j) + 0.5) / float(taps) - 0.5) * perPixel, 0.0).r;
        }
    }
    value /= float(taps * taps);
    if (transmission) value = exp(-attenuationPerMm * value);
    if (transmission && value < darkness) value = 0.0;
    float shade = clamp((value - black) * perWidth, 0.0, 1.0);
    colour = texelFetch(colourMap, ivec2(int(shade * 255.0 + 0.5), 0), 0);
}
