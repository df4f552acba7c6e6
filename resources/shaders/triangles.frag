uniform bool lit;
uniform bool ruled;
uniform vec4 edgeColour;

flat in vec4 tint;
in vec3 world;
in vec3 edgeGaps;
out vec4 fragment;

// Lines fade as their triangle shrinks, so that a distant level does not turn to soot.
float edgeCover() {
    vec3 perPixel = max(fwidth(edgeGaps), 1e-6) * pixelRatio;
    vec3 cover = clamp(1.15 - edgeGaps / perPixel, 0.0, 1.0) * clamp(0.12 / perPixel, 0.25, 1.0);
    return max(cover.x, max(cover.y, cover.z));
}

float ruleCover() {
    vec2 perPixel = max(fwidth(world.xz), 1e-6) * pixelRatio;
    vec2 cover = clamp(1.0 - abs(fract(world.xz + 0.5) - 0.5) / perPixel, 0.0, 1.0);
    return max(cover.x, cover.y) * clamp(1.0 - 6.0 * max(perPixel.x, perPixel.y), 0.0, 1.0);
}

void main() {
    vec4 colour = tint;
    if (lit) {
        vec3 normal = normalize(cross(dFdx(world), dFdy(world)));
        float rule = ruled ? ruleCover() * step(0.5, normal.y) : 0.0;
        colour.rgb *= gl_FrontFacing ? lighting(normal) * (1.0 - 0.11 * rule) : 0.3;
    }
    colour.a *= opacity;
    float edge = edgeCover() * edgeColour.a;
    float alpha = mix(colour.a, 1.0, edge);
    fragment = vec4(mix(colour.rgb * colour.a, edgeColour.rgb, edge), alpha);
}
