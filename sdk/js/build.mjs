// Fills dist/ for `npm pack`. The source is web/js/client/, where the web client loads it as it is.

import { execFileSync, execSync } from "node:child_process";
import { cpSync, existsSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";

const at = (path) => fileURLToPath(new URL(path, import.meta.url));
// Standard output is left to npm, which prints the package's file name there.
const inRoot = { cwd: at("../.."), stdio: ["ignore", process.stderr, process.stderr] };
const node = (...command) => execFileSync(process.execPath, command, inRoot);

if (!existsSync(at("../../node_modules/typescript"))) {
  execSync("npm ci --ignore-scripts --no-audit --no-fund --include=dev --no-dry-run", inRoot);
}
node("web/types/generate.mjs");

rmSync(at("dist"), { recursive: true, force: true });
for (const part of ["js/client", "types/api.d.ts", "types/generated"]) {
  cpSync(at(`../../web/${part}`), at(`dist/${part}`), { recursive: true });
}
node(
  ...["node_modules/typescript/bin/tsc", at("dist/js/client/index.js")],
  ...["--allowJs", "--declaration", "--emitDeclarationOnly", "--strict", "--noCheck"],
  ...["--target", "es2023", "--module", "nodenext"],
);
