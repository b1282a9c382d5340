import { PlaySession } from "../../play/session.ts";
import type { CreateScene, StartPlay } from "../../scene.ts";
import { playable } from "./player.ts";
import { View } from "./view.ts";

export const createScene: CreateScene = (root, game) => new View(root, game.as("mossvale"));

export const startPlay: StartPlay = (root, host) => new PlaySession(root, host, playable);
