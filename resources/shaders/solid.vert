#version 330 core

// One instance is the box around one solid. The fragment shader finds the solid in it.

uniform mat4 clipFromWorld;
uniform vec3 towardLight;
uniform vec4 eye;  // A point with w = 1, or the direction toward the viewer with w = 0.

layout(location = 0) in vec3 corner;
layout(location = 1) in vec4 centerAndKind;
layout(location = 2) in vec4 firstAxis;  // A unit vector, and the half axis along it.
layout(location = 3) in vec4 secondAxis;
layout(location = 4) in vec4 thirdAxis;
layout(location = 5) in vec4 tintOfSolid;
layout(location = 6) in vec4 details;  // The top's scale, and the first and the end of its clip planes.

out vec3 point;      // In the solid's own frame, scaled by its half axes.
out vec3 direction;  // Of the ray, in that frame.
flat out vec3 halfAxes;
flat out vec3 light;  // Toward it, in the solid's own axes.
flat out vec4 tint;
flat out float topScale;
flat out ivec3 kindAndPlanes;

void main() {
    mat3 axes = mat3(firstAxis.xyz, secondAxis.xyz, thirdAxis.xyz);
    halfAxes = vec3(firstAxis.w, secondAxis.w, thirdAxis.w);
    point = 1.06 * corner;  // With room for a smooth edge.
    vec3 pointMm = centerAndKind.xyz + axes * (point * halfAxes);
    direction = ((pointMm * eye.w - eye.xyz) * axes) / halfAxes;
    light = towardLight * axes;
    tint = tintOfSolid;
    topScale = details.x;
    kindAndPlanes = ivec3(centerAndKind.w, details.yz);
    gl_Position = clipFromWorld * vec4(pointMm, 1.0);
}
