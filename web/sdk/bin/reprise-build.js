#!/usr/bin/env node
import process from "node:process";
import { main } from "../dist/build/command.js";

process.exitCode = await main(process.argv.slice(2));
