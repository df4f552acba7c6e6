layout(location = 0) in vec3 position;
layout(location = 1) in vec4 colour;

out vec3 centre;
out vec4 ringColour;

void main() {
    centre = position;
    ringColour = colour;
}
