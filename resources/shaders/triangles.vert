layout(location = 0) in vec3 position;
layout(location = 1) in vec4 colour;
layout(location = 2) in vec4 fromEdges;  // a lane is 0 along an edge that gets a line
layout(location = 3) in vec2 place;      // in the texture

flat out vec4 tint;
out vec3 world;
out vec3 edgeGaps;
out vec2 texturePlace;

void main() {
    tint = colour;
    world = position;
    texturePlace = place;
    edgeGaps = fromEdges.xyz;
    gl_ClipDistance[0] = cut - position.y;
    gl_Position = toClip(position);
}
