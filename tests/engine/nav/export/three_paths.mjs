// Usage: node three_paths.mjs MESH.glb PAIRS, in a folder whose node_modules has three and three-pathfinding.
// Prints the number of groups, and for each pair whether a path was found.
import { readFileSync } from "node:fs";
import { Vector3 } from "three";
import { GLTFLoader } from "three/examples/jsm/loaders/GLTFLoader.js";
import { Pathfinding } from "three-pathfinding";

const [meshFile, pairsFile] = process.argv.slice(-2);
const gltf = await new GLTFLoader().parseAsync(new Uint8Array(readFileSync(meshFile)).buffer, "");
const zone = Pathfinding.createZone(gltf.scene.getObjectByName("navmesh").geometry);
const finder = new Pathfinding();
finder.setZoneData("level", zone);

const reached = readFileSync(pairsFile, "utf8").trim().split("\n").map((line) => {
  const numbers = line.split(" ").map(Number);
  const [start, goal] = [0, 3].map((at) => new Vector3().fromArray(numbers, at));
  return finder.findPath(start, goal, "level", finder.getGroup("level", start, true)) !== null;
});
console.log(JSON.stringify({ groups: zone.groups.length, reached }));
