#!/usr/bin/env node
import { existsSync } from "node:fs";

// Only a checkout has the build script; an installed package comes built.
const buildScript = new URL("ensure-built.js", import.meta.url);
if (existsSync(buildScript)) await import(buildScript.href);
await import(new URL("../dist/src/cli/main.js", import.meta.url).href);
