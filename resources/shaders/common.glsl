// Put before every shader.
#version 330 core

uniform mat4 view;
uniform mat4 projection;
uniform vec2 screen;      // in device pixels
uniform float pixelRatio;
uniform float cut;        // nothing above this height is drawn
uniform float bias;       // metres towards the eye
uniform float opacity;

// Nearer by `bias`, and by a share of the distance that outweighs rounding, but on the same pixel.
vec4 toClip(vec3 world) {
    vec3 seen = (view * vec4(world, 1.0)).xyz;
    float away = max(length(seen), 1e-6);
    float nearer = bias > 0.0 ? bias + 0.002 * away : 0.0;
    bool parallel = projection[3][3] == 1.0;
    seen += parallel ? vec3(0.0, 0.0, nearer) : -seen * min(nearer / away, 0.5);
    return projection * vec4(seen, 1.0);
}

// A sun fixed in the world, so that walls keep their tone, a sky, and a little light from the eye.
float lighting(vec3 normal) {
    const vec3 sun = vec3(0.50, 0.82, 0.28);
    vec3 towardsEye = vec3(view[0][2], view[1][2], view[2][2]);
    return 0.47 + 0.23 * dot(normal, sun) + 0.14 * normal.y + 0.24 * max(dot(normal, towardsEye), 0.0);
}
