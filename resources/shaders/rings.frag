uniform float width;

flat in vec4 tint;
in vec2 place;
out vec4 fragment;

void main() {
    float radii = max(length(place), 1e-6);
    float perPixel = length(vec2(dot(place, dFdx(place)), dot(place, dFdy(place)))) / radii;
    float pixels = abs(radii - 1.0) / max(perPixel, 1e-6);
    float alpha = clamp(width * pixelRatio / 2.0 + 0.5 - pixels, 0.0, 1.0) * tint.a * opacity;
    fragment = vec4(tint.rgb * alpha, alpha);
}
