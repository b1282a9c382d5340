// The parts that every screen is made of.
import "./kit.css";

export * from "./controls.tsx";
export * from "./dialog.tsx";
export * from "./icon.tsx";
export * from "./layout.tsx";
export { notify } from "./notices.tsx";
export * from "./pages.tsx";
export * from "./tiles.tsx";
export * from "./words.ts";
