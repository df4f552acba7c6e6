// Plain colour. Software GL would pay for every branch of the triangles' shader, taken or not.
flat in vec4 tint;
out vec4 fragment;

void main() {
    fragment = tint;
}
