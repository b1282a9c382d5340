// A canvas that fills its frame, enlarged by a whole number of the device's pixels.
import { type Area, Brush, clamp, type Point } from "./brush.ts";

export interface Size {
  readonly width: number;
  readonly height: number;
}

export class Screen {
  readonly brush: Brush;
  /** CSS pixels to one pixel of the world. */
  scale = 1;
  private readonly observer: ResizeObserver;

  /** It shows about `wanted` of the world, and more along one side if the frame is longer. */
  constructor(
    private readonly frame: HTMLElement,
    private readonly wanted: Size,
    grain: number,
    repaint: () => void,
  ) {
    this.brush = Brush.offscreen(wanted.width, wanted.height, grain);
    this.brush.canvas.style.cssText = "position:absolute;left:0;top:0;image-rendering:pixelated";
    frame.prepend(this.brush.canvas);
    this.fit();
    this.observer = new ResizeObserver(() => {
      this.fit();
      repaint();
    });
    this.observer.observe(frame);
  }

  /** The part of a world that shows with `focus` in the middle, or as near as its edges allow. */
  viewOf(world: Size, focus: Point): Area {
    const { width, height } = this.brush.canvas;
    const edge = (middle: number, shown: number, whole: number): number =>
      Math.round(shown > whole ? (whole - shown) / 2 : clamp(middle - shown / 2, 0, whole - shown));
    return {
      x: edge(Math.round(focus.x), width, world.width),
      y: edge(Math.round(focus.y), height, world.height),
      width,
      height,
    };
  }

  dispose(): void {
    this.observer.disconnect();
  }

  private fit(): void {
    const width = this.frame.clientWidth * devicePixelRatio;
    const height = this.frame.clientHeight * devicePixelRatio;
    if (width === 0 || height === 0) return;
    const room = Math.min(width / this.wanted.width, height / this.wanted.height);
    const zoom = Math.max(1, Math.round(room));
    const { canvas } = this.brush;
    this.scale = zoom / devicePixelRatio;
    canvas.width = Math.ceil(width / zoom);
    canvas.height = Math.ceil(height / zoom);
    canvas.style.width = `${String(canvas.width * this.scale)}px`;
    canvas.style.height = `${String(canvas.height * this.scale)}px`;
  }
}
