#version 330 core

uniform vec2 topLeft;   // The detector's corner, in gl_FragCoord's pixels.
uniform vec2 perPixel;  // Texture coordinates for one pixel; y is negative.

out vec4 colour;

vec4 shadeAt(vec2 place, mat2 pixel);

void main() {
    vec2 place = (gl_FragCoord.xy - topLeft) * perPixel;
    if (any(lessThan(place, vec2(0.0))) || any(greaterThanEqual(place, vec2(1.0)))) discard;
    colour = shadeAt(place, mat2(perPixel.x, 0.0, 0.0, perPixel.y));
}
