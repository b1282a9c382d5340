// The forest behind the level: layers of trees that slide by more slowly the further off they are.
import { type Area, Brush, noise } from "../../play/brush.ts";

const STRIP = { width: 640, height: 400 };

interface Layer {
  readonly colour: string;
  readonly trees: number;
  readonly girth: number;
  /** The share of the camera's movement that it follows. */
  readonly pace: number;
}

const LAYERS: readonly Layer[] = [
  { colour: "#3c7069", trees: 15, girth: 7, pace: 0.12 },
  { colour: "#2c5a58", trees: 8, girth: 13, pace: 0.28 },
  { colour: "#1f4446", trees: 4, girth: 24, pace: 0.5 },
];

function tree(brush: Brush, { colour, girth }: Layer, number: number): void {
  const roll = (salt: number): number => noise(number, girth, salt);
  const half = girth * (0.4 + 0.3 * roll(0));
  const lean = 24 * roll(1) - 12;
  const foot = STRIP.height;
  brush.polygon(colour, lean - half * 0.8, 0, lean + half * 0.8, 0, half, foot, -half, foot);
  brush.polygon(colour, -half, foot - 130, half, foot - 130, half * 2.4, foot, -half * 2.4, foot);
  for (let bough = 0; bough < 4; ++bough) {
    const y = 60 + bough * 52 + roll(2 + bough) * 36;
    const x = (bough % 2 === 0 ? 1 : -1) * (half + 14 + girth * roll(6 + bough) * 1.5);
    brush.line(colour, { x: 0, y }, { x, y: y - 24 }, Math.ceil(girth / 6));
    for (let tuft = 0; tuft < 7; ++tuft) {
      const across = (roll(20 + bough * 7 + tuft) - 0.5) * (22 + girth);
      const up = roll(60 + bough * 7 + tuft) * 12;
      brush.oval(colour, x + across, y - 24 - up, 6 + girth / 4, 3 + girth / 8);
      if (tuft < 3) brush.rect(colour, x + across, y - 26, 1, 8 + 2 * up);
    }
  }
}

function strip(layer: Layer): Brush {
  const brush = Brush.offscreen(STRIP.width, STRIP.height);
  // Painted three times over, so that what leaves one edge comes in at the other.
  for (const shift of [-STRIP.width, 0, STRIP.width]) {
    for (let i = 0; i < layer.trees; ++i) {
      const x = shift + ((i + 0.7 * noise(i, layer.girth, 99)) * STRIP.width) / layer.trees;
      if (x < -100 || x > STRIP.width + 100) continue;
      brush.at({ x, y: 0 }, () => {
        tree(brush, layer, i);
      });
    }
    for (let x = 0; x < STRIP.width; x += 16) {
      const height = 76 - layer.girth + 22 * noise(x, layer.girth);
      brush.oval(layer.colour, shift + x, STRIP.height, 22, height);
    }
  }
  return brush;
}

export class Backdrop {
  private readonly strips = LAYERS.map((layer) => ({ pace: layer.pace, picture: strip(layer) }));

  /** Paints the whole canvas, in its own coordinates. */
  draw(brush: Brush, view: Area, levelHeight: number, tick: number): void {
    const { context } = brush;
    const sky = context.createLinearGradient(0, 0, 0, view.height);
    sky.addColorStop(0, "#2b5658");
    sky.addColorStop(0.7, "#5f9680");
    context.fillStyle = sky;
    context.fillRect(0, 0, view.width, view.height);

    const climbed = Math.max(0, levelHeight - view.y - view.height);
    for (const { pace, picture } of this.strips) {
      const top = view.height - STRIP.height + climbed * pace * 0.5;
      const y = Math.round(Math.min(top, Math.max(0, view.height - STRIP.height)));
      const first = -Math.round(view.x * pace) % STRIP.width;
      for (let x = first > 0 ? first - STRIP.width : first; x < view.width; x += STRIP.width) {
        brush.stamp(picture, x, y);
        if (y > 0) context.drawImage(picture.canvas, 0, 0, STRIP.width, 1, x, 0, STRIP.width, y);
      }
    }
    fireflies(brush, view, tick);
  }
}

function fireflies(brush: Brush, view: Area, tick: number): void {
  const wrap = (value: number, span: number): number => ((value % span) + span) % span;
  for (let i = 0; i < 22; ++i) {
    const phase = tick / 50 + i * 1.7;
    const x = wrap(noise(i, 1) * view.width - view.x * 0.7 + 9 * Math.sin(phase / 2), view.width);
    const y = wrap(noise(i, 2) * view.height - view.y * 0.7 - tick / 14, view.height);
    brush.faded(0.35 + 0.35 * Math.sin(phase), () => {
      brush.rect("#e8f7b0", x, y, 1, 1);
    });
  }
}
