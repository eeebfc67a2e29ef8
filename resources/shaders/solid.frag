#version 330 core

// Casts this pixel's ray through one solid, and shades it as lit glass: clear face on, and denser toward its rim.

uniform samplerBuffer planes;  // A unit normal and an offset in mm, in the solid's own axes.

in vec3 point;
in vec3 direction;
flat in vec3 halfAxes;
flat in vec3 light;
flat in vec4 tint;
flat in float topScale;
flat in ivec3 kindAndPlanes;

out vec4 colour;

const int ball = 0, cube = 1, taperedWall = 2;  // As ShaderSurface in space_renderer.cpp.

vec3 start, ray;
float enter = -1e9, leave = 1e9;
vec3 front, back;  // The normals there.

void enterAt(float t, vec3 normal) {
    if (t > enter) { enter = t; front = normal; }
}

void leaveAt(float t, vec3 normal) {
    if (t < leave) { leave = t; back = normal; }
}

void keepBelow(vec3 normal, float limit) {
    float rate = dot(normal, ray);
    float t = (limit - dot(normal, start)) / (abs(rate) < 1e-7 ? 1e-7 : rate);
    if (rate <= -1e-7) enterAt(t, normal); else leaveAt(t, normal);
}

// Keeps the inside of x² + y² = (middle + slope z)².
void keepInsideWall(float middle, float slope) {
    float radius = middle + slope * start.z, growth = slope * ray.z;
    float a = dot(ray.xy, ray.xy) - growth * growth;
    a = abs(a) < 1e-9 ? 1e-9 : a;
    float b = dot(start.xy, ray.xy) - radius * growth;
    float discriminant = b * b - a * (dot(start.xy, start.xy) - radius * radius);
    float root = sign(discriminant) * sqrt(abs(discriminant));
    // A ray steeper than the wall crosses it once, and the other root belongs to the mirrored cone.
    for (int side = -1; side <= 1; side += 2) {
        if (a < 0.0 && float(side) * growth > 0.0) continue;
        float t = (float(side) * root - b) / a;
        vec3 hit = start + t * ray;
        vec3 normal = vec3(hit.xy, -slope * (middle + slope * hit.z));
        if (side < 0) enterAt(t, normal); else leaveAt(t, normal);
    }
}

void main() {
    ray = normalize(direction);
    start = point - dot(point, ray) * ray;
    int kind = kindAndPlanes.x;
    if (kind == ball) {
        float inside = 1.0 - dot(start, start);
        float t = sign(inside) * sqrt(abs(inside));
        enterAt(-t, start - t * ray);
        leaveAt(t, start + t * ray);
    } else {
        for (int axis = kind == cube ? 0 : 2; axis < 3; ++axis) {
            keepBelow(mat3(1.0)[axis], 1.0);
            keepBelow(-mat3(1.0)[axis], 1.0);
        }
        if (kind == taperedWall) keepInsideWall((1.0 + topScale) / 2.0, (topScale - 1.0) / 2.0);
    }
    for (int index = kindAndPlanes.y; index < kindAndPlanes.z; ++index) {
        vec4 plane = texelFetch(planes, index);
        keepBelow(plane.xyz * halfAxes, plane.w);
    }

    // The chord goes negative outside the solid, so its slope says how much of the pixel is covered.
    float chord = clamp(leave - enter, -4.0, 4.0);
    chord *= abs(chord);
    float cover = clamp(chord / (fwidth(chord) + 1e-9), 0.0, 1.0);
    if (cover <= 0.0) discard;

    vec3 view = normalize(ray * halfAxes);
    vec3 normal = normalize(front / halfAxes);
    float facing = abs(dot(normal, view));
    float behind = abs(dot(normalize(back / halfAxes), view));
    float rim = pow(1.0 - min(facing, 1.0), 2.0) + 0.35 * (1.0 - behind);
    float opacity = cover * min(tint.a * (1.0 + 2.2 * rim), 0.92);
    float lit = 0.42 + 0.68 * max(dot(normal, light), 0.0);
    float gleam = 0.3 * cover * min(3.0 * tint.a, 1.0) * pow(max(dot(normal, normalize(light - view)), 0.0), 40.0);
    colour = vec4(tint.rgb * lit * opacity, opacity) + gleam * vec4(1.0, 1.0, 1.0, 1.0 - opacity);
}
