flat in vec4 tint;
in vec3 world;
out vec4 fragment;

void main() {
    float alpha = tint.a * opacity;
    fragment = vec4(tint.rgb * lighting(normalize(cross(dFdx(world), dFdy(world)))) * alpha, alpha);
}
