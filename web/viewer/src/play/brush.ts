// Pixel art from simple shapes. Every edge falls on a whole pixel, so nothing is ever smoothed.

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Area extends Point {
  readonly width: number;
  readonly height: number;
}

/** A number from 0 up to 1 that depends on nothing but its arguments, to scatter decoration by. */
export function noise(a: number, b: number, salt = 0): number {
  let mixed = Math.imul(a, 0x2c1b3c6d) ^ Math.imul(b, 0x297a2d39) ^ Math.imul(salt + 1, 0x6f4a91e5);
  mixed = Math.imul(mixed ^ (mixed >>> 15), 0x45d9f3b5);
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0x119de1f3);
  return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(value, most));
}

/** The point `distance` from `origin`, at an angle clockwise from east. */
export function towards(origin: Point, angle: number, distance: number): Point {
  return { x: origin.x + Math.cos(angle) * distance, y: origin.y + Math.sin(angle) * distance };
}

// Three by five, with one octal digit for each row.
const GLYPHS: Readonly<Record<string, number>> = {
  "0": 0o75557,
  "1": 0o26227,
  "2": 0o71747,
  "3": 0o71317,
  "4": 0o55711,
  "5": 0o74717,
  "6": 0o74757,
  "7": 0o71122,
  "8": 0o75757,
  "9": 0o75717,
  "+": 0o02720,
  "-": 0o00700,
  "!": 0o22202,
};

export class Brush {
  readonly context: CanvasRenderingContext2D;

  /** `grain` is the side of the squares that curves and slopes are built from. */
  constructor(
    readonly canvas: HTMLCanvasElement,
    private readonly grain = 1,
  ) {
    const context = canvas.getContext("2d");
    if (!context) throw new Error("this browser cannot draw on a canvas");
    this.context = context;
  }

  static offscreen(width: number, height: number, grain = 1): Brush {
    return new Brush(Object.assign(document.createElement("canvas"), { width, height }), grain);
  }

  rect(colour: string, x: number, y: number, width: number, height: number): void {
    this.context.fillStyle = colour;
    this.context.fillRect(Math.round(x), Math.round(y), Math.round(width), Math.round(height));
  }

  stamp(picture: Brush, x: number, y: number): void {
    this.context.drawImage(picture.canvas, Math.round(x), Math.round(y));
  }

  oval(colour: string, x: number, y: number, radiusX: number, radiusY = radiusX): void {
    const { grain } = this;
    const reach = this.snap(radiusY);
    for (let top = -reach; top < reach; top += grain) {
      const half = this.snap(radiusX * Math.sqrt(1 - ((top + grain / 2) / reach) ** 2));
      this.rect(colour, x - half, y + top, 2 * half, grain);
    }
  }

  /** Corners are x and y in turn. The shape must be convex. */
  polygon(colour: string, ...corners: readonly number[]): void {
    const at = (index: number): number => corners[index % corners.length] ?? 0;
    const heights = corners.filter((_, index) => index % 2 === 1);
    const bottom = Math.max(...heights);
    for (let top = this.snap(Math.min(...heights)); top < bottom; top += this.grain) {
      const y = top + this.grain / 2;
      const crossings: number[] = [];
      for (let i = 0; i < corners.length; i += 2) {
        if (at(i + 1) <= y === at(i + 3) <= y) continue;
        const along = (y - at(i + 1)) / (at(i + 3) - at(i + 1));
        crossings.push(this.snap(at(i) + along * (at(i + 2) - at(i))));
      }
      if (crossings.length === 0) continue;
      const left = Math.min(...crossings);
      this.rect(colour, left, top, Math.max(...crossings) - left, this.grain);
    }
  }

  line(colour: string, from: Point, to: Point, thickness = this.grain): void {
    const steps = Math.max(
      1,
      Math.ceil(Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y))),
    );
    for (let step = 0; step <= steps; ++step) {
      const x = from.x + ((to.x - from.x) * step) / steps - thickness / 2;
      const y = from.y + ((to.y - from.y) * step) / steps - thickness / 2;
      this.rect(colour, this.snap(x), this.snap(y), thickness, thickness);
    }
  }

  ring(colour: string, x: number, y: number, radius: number, thickness = this.grain): void {
    this.fillWhere(colour, { x, y }, radius, radius, (dx, dy) => {
      const distance = Math.hypot(dx, dy);
      return distance <= radius && distance > radius - thickness;
    });
  }

  /** The trail of a blade swung round `centre`: thickest at `angle`, and tapering to each side. */
  crescent(colour: string, centre: Point, radius: Point, angle: number, depth: number): void {
    const back = towards({ x: 0, y: 0 }, angle, depth);
    this.fillWhere(colour, centre, radius.x, radius.y, (dx, dy) => {
      const x = dx / radius.x;
      const y = dy / radius.y;
      return x * x + y * y <= 1 && (x + back.x) ** 2 + (y + back.y) ** 2 > 1 + depth * depth;
    });
  }

  /** A soft light, as three faint discs. */
  glow(colour: string, x: number, y: number, radius: number, strength = 0.1): void {
    this.faded(strength, () => {
      for (const share of [1, 0.72, 0.46]) this.oval(colour, x, y, radius * share);
    });
  }

  /** Digits, signs and "!", centred on x, with a shadow. */
  figure(colour: string, text: string, x: number, y: number, size = this.grain): void {
    const left = Math.round(x - (text.length * 4 - 1) * (size / 2));
    for (const [ink, drop] of [["#0b1514", 1] as const, [colour, 0] as const]) {
      for (let i = 0; i < text.length; ++i) {
        const glyph = GLYPHS[text.charAt(i)] ?? 0;
        for (let bit = 0; bit < 15; ++bit) {
          if (((glyph >> (14 - bit)) & 1) === 0) continue;
          const dotX = left + (i * 4 + (bit % 3)) * size + drop;
          this.rect(ink, dotX, y + Math.floor(bit / 3) * size + drop, size, size);
        }
      }
    }
  }

  /** Paints with the origin moved, and mirrored if `facing` is negative. */
  at(origin: Point, paint: () => void, facing = 1): void {
    this.context.save();
    this.context.translate(Math.round(origin.x), Math.round(origin.y));
    if (facing < 0) this.context.scale(-1, 1);
    paint();
    this.context.restore();
  }

  faded(opacity: number, paint: () => void): void {
    const before = this.context.globalAlpha;
    this.context.globalAlpha = before * clamp(opacity, 0, 1);
    paint();
    this.context.globalAlpha = before;
  }

  private snap(length: number): number {
    return Math.round(length / this.grain) * this.grain;
  }

  private fillWhere(
    colour: string,
    centre: Point,
    reachX: number,
    reachY: number,
    inside: (dx: number, dy: number) => boolean,
  ): void {
    const { grain } = this;
    const right = this.snap(reachX) + grain;
    const bottom = this.snap(reachY) + grain;
    for (let dy = -bottom; dy < bottom; dy += grain) {
      let run = 0;
      for (let dx = -right; dx <= right; dx += grain) {
        if (inside(dx + grain / 2, dy + grain / 2)) {
          run += grain;
        } else if (run > 0) {
          this.rect(colour, centre.x + dx - run, centre.y + dy, run, grain);
          run = 0;
        }
      }
    }
  }
}
