// Makes dist/prelude.txt, the start of every bundle, so that stdlib's 185 packages need not be
// installed with this one. It declares `__reprise`, which holds the exports of src/prelude.
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const { outputFiles, metafile } = buildSync({
  absWorkingDir: root,
  entryPoints: ["dist/prelude/index.js"],
  bundle: true,
  format: "iife",
  globalName: "__reprise",
  target: "es2022",
  minify: true,
  lineLimit: 500,
  legalComments: "none",
  metafile: true,
  write: false,
});
const code = outputFiles[0].text;

// stdlib's licence is Apache 2.0, followed in some packages by the notices of the code they port.
const require = createRequire(import.meta.url);
const END = "limitations under the License.";
const names = Object.keys(metafile.inputs).flatMap((path) => path.match(/@stdlib\/[^/]+/) ?? []);
const licences = [...new Set(names)]
  .sort()
  .map((name) =>
    readFileSync(join(dirname(require.resolve(`${name}/package.json`)), "LICENSE"), "utf8"),
  );
const apache = licences[0].slice(0, licences[0].indexOf(END) + END.length);
const notices = new Set(
  licences.flatMap((text) =>
    text
      .slice(text.indexOf(END) + END.length)
      .split(/^(?=\* \S+ <http)/m)
      .slice(1)
      .map((notice) => notice.trim()),
  ),
);
const credit = `Math is from stdlib <https://stdlib.io>, Copyright (c) The Stdlib Authors, under the Apache
License 2.0 <https://www.apache.org/licenses/LICENSE-2.0>. It ports code under these notices:

${[...notices].join("\n\n")}`;

writeFileSync(join(root, "dist/prelude.txt"), `/*!\n${credit}\n*/\n${code}`);
writeFileSync(join(root, "dist/THIRD-PARTY.txt"), `${credit}\n\n${apache}\n`);
copyFileSync(join(root, "../../LICENSE"), join(root, "dist/LICENSE"));
// What is left would import packages that are not installed.
rmSync(join(root, "dist/prelude"), { recursive: true });
