// The golden replays, and the final hash that the native program finds for each.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { repriseJson, root } from "../../viewer/test/browser.mjs";

const folder = join(root, "tests/golden");

export const golden = readdirSync(folder)
  .filter((name) => name.endsWith(".replay"))
  .map((name) => {
    const path = join(folder, name);
    const { stateHash } = repriseJson("check", path);
    assert.match(stateHash, /^[0-9a-f]{16}$/);
    return { name, path, bytes: readFileSync(path), stateHash };
  });
