layout(location = 0) in vec3 corner;
layout(location = 1) in vec4 colour;
layout(location = 2) in vec4 joints[2];
layout(location = 4) in vec4 weights[2];

uniform samplerBuffer palettes;  // for each copy and joint, the three rows of a matrix into the world
uniform float jointCount;

flat out vec4 tint;
out vec3 world;

void main() {
    world = vec3(0.0);
    for (int influence = 0; influence < 8; influence++) {
        float weight = weights[influence / 4][influence % 4];
        if (weight == 0.0) continue;
        int row = 3 * (gl_InstanceID * int(jointCount) + int(joints[influence / 4][influence % 4]));
        mat3x4 rows = mat3x4(texelFetch(palettes, row), texelFetch(palettes, row + 1), texelFetch(palettes, row + 2));
        world += weight * (vec4(corner, 1.0) * rows);
    }
    tint = colour;
    gl_ClipDistance[0] = cut - world.y;
    gl_Position = toClip(world);
}
