// Usage: node run.mjs MODULE.wasm
import { readFile } from "node:fs/promises";

const { instance } = await WebAssembly.instantiate(await readFile(process.argv[2]));
const { win_millionths, digest } = instance.exports;

console.log(`the attacker wins ${win_millionths(2, 8, 8)} games in a million`);
console.log("digests", [0, 1, 2].map((problem) => digest(problem) >>> 0).join(" "));
