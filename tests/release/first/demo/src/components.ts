// The game's own fields. Playbench reads these declarations for their defaults and ranges, and never runs them.
import { bool, defineComponent, defineResource, f32 } from "@origingame/engine";

export const Tuning = defineResource("Tuning", {
  chase: f32(3, { min: 0, max: 8, unit: "m/s", doc: "How fast a guard runs.", tunable: true }),
  scurry: f32(2.8, { min: 0, max: 8, unit: "m/s", doc: "How fast an imp runs.", tunable: true }),
  reach: f32(1.3, { min: 0.5, max: 4, unit: "m", doc: "How near a foe must be to strike.", tunable: true }),
});

export const Game = defineResource("Game", {
  alarm: bool(false, { doc: "The bell has been rung." }),
});

export const Hero = defineComponent("Hero", {
  hp: f32(100, { min: 0, max: 100, doc: "Health." }),
  pace: f32(2, { min: 0, max: 8, unit: "m/s", doc: "He sneaks until the alarm, and then runs." }),
});

export const Foe = defineComponent("Foe", {
  hp: f32(40, { min: 0, max: 100, doc: "Health. An imp flees when it is low." }),
});
