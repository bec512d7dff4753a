// Plays the actions on stdin under a seed, and prints their rewards: replay.ts TASK SEED.

import { text } from "node:stream/consumers";
import { play } from "./arena.js";

const [task, seed] = process.argv.slice(2);
const actions = (await text(process.stdin)).trim().split(/\s+/).map(Number);
await play({ task, seed, agent: "replay", batchSize: 33 }, () => ({
  act: ({ count }) => ({ actions: actions.splice(0, count) }),
  learn: (rewards) => console.log(rewards.join("\n")),
}));
