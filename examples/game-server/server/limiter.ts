/** Allows each key so many turns in each window of time. */
export class Limiter {
  private readonly turns = new Map<string, number>();
  private window = 0;

  constructor(
    private readonly most: number,
    private readonly windowMs: number,
    private readonly now: () => number,
  ) {}

  allows(key: string): boolean {
    const window = Math.floor(this.now() / this.windowMs);
    if (window !== this.window) this.turns.clear();
    this.window = window;
    const taken = this.turns.get(key) ?? 0;
    this.turns.set(key, taken + 1);
    return taken < this.most;
  }
}
