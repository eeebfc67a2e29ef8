#version 330 core

uniform float opacity;

in vec2 place;
out vec4 colour;

vec4 shadeAt(vec2 place, mat2 pixel);

void main() {
    colour = shadeAt(place, mat2(dFdx(place), dFdy(place))) * opacity;
}
