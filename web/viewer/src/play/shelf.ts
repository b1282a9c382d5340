// One entry of the browser's local storage, which all its tabs share.

export class Shelf {
  /** The entry as this tab last read it, wrote it, or tried to write over it. */
  private seen: string | null = null;

  constructor(private readonly key: string) {}

  /** Whether another tab has written since. */
  get hasNews(): boolean {
    try {
      const text = localStorage.getItem(this.key);
      return text !== null && text !== this.seen;
    } catch {
      return false;
    }
  }

  read(): string | null {
    return (this.seen = localStorage.getItem(this.key));
  }

  write(text: string): void {
    this.read();
    localStorage.setItem(this.key, text);
    this.seen = text;
  }
}
