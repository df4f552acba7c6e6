uniform vec4 top;
uniform vec4 bottom;

in float height;
out vec4 fragment;

void main() {
    fragment = mix(bottom, top, height);
}
