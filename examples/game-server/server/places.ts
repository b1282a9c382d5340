// Where the data and the program are.
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { CHECKOUT } from "./reprise.js";

export const PROGRAM = process.env.REPRISE ?? fileURLToPath(new URL("build/reprise", CHECKOUT));

export function dataFolder(given?: string): string {
  return resolve(given ?? fileURLToPath(new URL("../../data", import.meta.url)));
}

export const registerFile = (folder: string): string => join(folder, "reprise.db");

export const desyncsFolder = (folder: string): string => join(folder, "desyncs");
