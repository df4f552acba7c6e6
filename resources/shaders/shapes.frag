in vec4 tint;
out vec4 fragment;

void main() {
    fragment = vec4(tint.rgb * tint.a, tint.a);
}
