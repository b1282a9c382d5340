import { Sitting } from "../../play/sitting.ts";
import type { CreateScene, StartPlay } from "../../scene.ts";
import { playable } from "./player.ts";
import { View } from "./view.ts";

export const createScene: CreateScene = (root, game) => new View(root, game.as("mossvale"));

export const startPlay: StartPlay = (root, host) => new Sitting(root, host, playable);
