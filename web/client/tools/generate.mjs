// Usage: node tools/generate.mjs [PROTO_FOLDER]
// Writes src/generated from the .proto files. Stock generators type proto3 JSON with every field
// optional. Reprise always writes defaults, and these types say so.
// @ts-check
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

/**
 * The parts of google/protobuf/descriptor.proto that are read here.
 * @typedef {{ name: string, jsonName: string, type: string, typeName?: string, label: string,
 *   oneofIndex?: number }} Field
 * @typedef {{ name: string, field?: Field[], nestedType?: Message[] }} Message
 * @typedef {{ name: string, value: { name: string }[] }} Enum
 * @typedef {{ name: string, package: string, messageType: Message[], enumType?: Enum[],
 *   sourceCodeInfo: { location: { path?: number[], leadingComments?: string }[] } }} ProtoFile
 */

const protoFolder = process.argv[2] ?? fileURLToPath(new URL("../../../proto", import.meta.url));
const outFolder = new URL("../src/generated/", import.meta.url);

// Field numbers of descriptor.proto, by which comments are found.
const [MESSAGE, ENUM, FIELD] = [4, 5, 2];

/** @param {Field} field @param {Message} parent @returns {string} */
function typeOf(field, parent) {
  const name = field.typeName?.split(".").at(-1);
  const mapValue = parent.nestedType?.find((nested) => nested.name === name)?.field?.[1];
  if (mapValue) return `{ [key: string]: ${typeOf(mapValue, parent)} }`;

  let type = name ?? "number";
  if (field.type.endsWith("64")) type = "Int64";
  if (field.type === "TYPE_BOOL") type = "boolean";
  if (/STRING|BYTES/.test(field.type) || field.typeName === ".google.protobuf.Timestamp") {
    type = "string";
  }
  return field.label === "LABEL_REPEATED" ? `${type}[]` : type;
}

/** @param {ProtoFile} file */
function declarations(file) {
  const comments = new Map(
    file.sourceCodeInfo.location.map((at) => [at.path?.join(), at.leadingComments]),
  );
  /** @param {string} indent @param {number[]} path */
  const comment = (indent, ...path) => {
    const text = comments.get(path.join())?.trim().replace(/\s+/g, " ").replaceAll("*/", "* /");
    return text ? `${indent}/** ${text} */\n` : "";
  };

  const messages = file.messageType.map((message, m) => {
    const fields = (message.field ?? []).map((field, f) => {
      const member = field.jsonName + (field.oneofIndex === undefined ? "" : "?");
      return `${comment("  ", MESSAGE, m, FIELD, f)}  ${member}: ${typeOf(field, message)};\n`;
    });
    const body = fields.length > 0 ? `{\n${fields.join("")}}` : "{ [key: string]: never }";
    return `${comment("", MESSAGE, m)}export type ${message.name} = ${body};\n`;
  });
  const enums = (file.enumType ?? []).map(({ name, value }, e) => {
    const values = value.map((each) => `"${each.name}"`).join(" | ");
    return `${comment("", ENUM, e)}export type ${name} = ${values};\n`;
  });
  return [`import type { Int64 } from "../json.js";\n`, ...messages, ...enums].join("\n");
}

/** @param {string} name @param {string} text */
function write(name, text) {
  writeFileSync(new URL(`${name}.ts`, outFolder), `// Written by tools/generate.mjs.\n${text}`);
}

const buf = createRequire(import.meta.url).resolve("@bufbuild/buf/bin/buf");
const image = execFileSync(process.execPath, [buf, "build", protoFolder, "-o", "-#format=json"], {
  encoding: "utf8",
  maxBuffer: Infinity,
});
/** @type {ProtoFile[]} */
const files = JSON.parse(image).file;

rmSync(outFolder, { recursive: true, force: true });
mkdirSync(outFolder, { recursive: true });

let index = "";
let games = "";
for (const file of files) {
  if (file.name === "reprise/v1/replay.proto") write("replay", declarations(file));
  const folder = /^reprise\.games\.(\w+)\./.exec(file.package)?.[1];
  if (folder === undefined) continue;
  const space = folder.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  write(space, declarations(file));
  index += `import type * as ${space} from "./${space}.js";\nexport type { ${space} };\n`;
  const members = ["Save", "Setup", "State", "Command", "Event"].map((m) => `${m}: ${space}.${m}`);
  games += `  "${folder.replaceAll("_", "-")}": { ${members.join("; ")} };\n`;
}
write(
  "games",
  `${index}\n/** The built-in games' messages. */\nexport interface Games {\n${games}}\n`,
);
