uniform float width;
uniform bool dashed;

flat in vec4 tint;
in vec2 place;
out vec4 fragment;

void main() {
    float alpha = clamp(width * pixelRatio / 2.0 + 0.5 - abs(place.y), 0.0, 1.0) * tint.a * opacity;
    if (dashed) alpha *= step(fract(place.x / (10.0 * pixelRatio)), 0.6);
    fragment = vec4(tint.rgb * alpha, alpha);
}
