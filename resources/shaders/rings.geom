// A square on the ground, with room for the ring's line and its soft edge.
layout(points) in;
layout(triangle_strip, max_vertices = 4) out;

uniform float radius;
uniform float width;
uniform bool isFlat;

in vec3 centre[];
in vec4 ringColour[];
flat out vec4 tint;
out vec2 place;  // from the centre, in radii

void main() {
    float metresPerPixel = 2.0 * abs(toClip(centre[0]).w) / (projection[1][1] * screen.y);
    float foreshortening = max(abs(isFlat ? view[2][2] : view[1][2]), 0.25);
    float reach = radius + (width * pixelRatio / 2.0 + 0.5) * metresPerPixel / foreshortening;
    for (int corner = 0; corner < 4; corner++) {
        vec2 offset = (vec2(corner & 1, corner >> 1) * 2.0 - 1.0) * reach;
        tint = ringColour[0];
        place = offset / radius;
        gl_ClipDistance[0] = cut - centre[0].y;
        gl_Position = toClip(centre[0] + (isFlat ? vec3(offset, 0.0) : vec3(offset.x, 0.0, offset.y)));
        EmitVertex();
    }
}
