#version 330 core

uniform mat4 clipFromWorld;

layout(location = 0) in vec3 pointMm;
layout(location = 1) in vec2 placeOfPoint;

out vec2 place;

void main() {
    place = placeOfPoint;
    gl_Position = clipFromWorld * vec4(pointMm, 1.0);
}
