import { html } from "../dom.ts";

/** Whether a replay takes the place of those open, or goes beside the first. */
export type Placing = "open" | "compare";

/** Makes the whole window a place to drop files. With a replay open, its right half compares. */
export function listenForDrops(
  canCompare: () => boolean,
  dropped: (transfer: DataTransfer, placing: Placing) => void,
): HTMLElement {
  const halves = { open: html("div", {}, "Open"), compare: html("div", {}, "Compare") };
  const overlay = html("div", { class: "drop", hidden: "" }, halves.open, halves.compare);
  const placing = ({ clientX }: DragEvent): Placing =>
    canCompare() && clientX > innerWidth / 2 ? "compare" : "open";

  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    overlay.hidden = false;
    halves.compare.hidden = !canCompare();
    for (const [name, half] of Object.entries(halves)) {
      half.classList.toggle("chosen", name === placing(event));
    }
  });
  addEventListener("dragleave", ({ relatedTarget }) => {
    if (relatedTarget === null) overlay.hidden = true;
  });
  addEventListener("drop", (event) => {
    overlay.hidden = true;
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    dropped(event.dataTransfer, placing(event));
  });
  return overlay;
}
