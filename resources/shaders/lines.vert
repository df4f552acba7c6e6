layout(location = 0) in vec3 position;
layout(location = 1) in vec4 colour;

out vec4 endColour;
out float underCut;

void main() {
    endColour = colour;
    underCut = cut - position.y;
    gl_Position = toClip(position);
}
