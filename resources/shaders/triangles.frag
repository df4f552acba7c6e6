uniform bool lit;
uniform bool textured;
uniform sampler2D picture;
uniform vec4 ruling;  // an origin, and a spacing that is 0 for none
uniform vec4 edgeColour;
uniform vec4 sectionColour;

flat in vec4 tint;
in vec3 world;
in vec3 edgeGaps;
in vec2 texturePlace;
out vec4 fragment;

// Lines fade as their triangle shrinks, so that a distant level does not turn to soot.
float edgeCover() {
    vec3 perPixel = max(fwidth(edgeGaps), 1e-6) * pixelRatio;
    vec3 cover = clamp(1.0 - edgeGaps / perPixel, 0.0, 1.0) * clamp(0.12 / perPixel, 0.25, 1.0);
    return max(cover.x, max(cover.y, cover.z));
}

float ruleCover(vec3 normal) {
    bool facingZ = view[2][2] == 1.0;
    vec3 offset = (world - ruling.xyz) / ruling.w;
    vec2 squares = facingZ ? offset.xy : offset.xz;
    vec2 perPixel = max(fwidth(squares), 1e-6) * pixelRatio;
    vec2 cover = clamp(1.0 - abs(fract(squares + 0.5) - 0.5) / perPixel, 0.0, 1.0);
    float fading = clamp(1.15 - 3.5 * max(perPixel.x, perPixel.y), 0.0, 1.0);
    return max(cover.x, cover.y) * fading * step(0.5, facingZ ? normal.z : normal.y);
}

// The line along which the cut-away slices a surface.
float sectionCover() {
    return clamp(2.2 - (cut - world.y) / max(fwidth(world.y) * pixelRatio, 1e-6), 0.0, 1.0);
}

void main() {
    vec4 colour = tint;
    if (textured) colour.rgb *= texture(picture, texturePlace).rgb;
    vec3 normal = normalize(cross(dFdx(world), dFdy(world)));
    if (lit) colour.rgb *= lighting(normal);
    if (ruling.w > 0.0) colour.rgb *= 1.0 - 0.16 * ruleCover(normal);
    colour.a *= opacity;
    float edge = edgeCover() * edgeColour.a;
    float alpha = mix(colour.a, 1.0, edge);
    fragment = vec4(mix(colour.rgb * colour.a, edgeColour.rgb, edge), alpha);
    fragment = mix(fragment, vec4(sectionColour.rgb, 1.0), sectionCover() * sectionColour.a);
}
