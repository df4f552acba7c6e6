uniform float size;

flat in vec4 tint;
out vec4 fragment;

// A disc with a dark rim, which shows on any ground.
void main() {
    float inside = (size / 2.0 + 0.5 - length(gl_PointCoord - 0.5) * (size + 2.0)) * pixelRatio;
    float alpha = clamp(inside + 0.5, 0.0, 1.0) * tint.a * opacity;
    float rim = min(1.4, size / 7.0) * pixelRatio;
    fragment = vec4(tint.rgb * mix(0.2, 1.0, clamp(inside + 0.5 - rim, 0.0, 1.0)) * alpha, alpha);
}
