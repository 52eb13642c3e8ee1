import type { FromSite, ToSite } from "../chat/site.ts";

/** A frame also loads when it holds the browser's error page. Ours says that it is ready, and soon. */
const READY_AFTER_LOAD_MS = 1000;
const LOAD_WITHIN_MS = 30_000;

export interface FrameOptions {
  origin: string;
  title: string;
  parent: HTMLElement;
  /** Ends its listening and its tries. */
  signal: AbortSignal;
  onMessage(message: ToSite): void;
  onUnreachable(): void;
  retryMs(): number;
}

/** The frame in which the chat runs. It is loaded again until the chat says that it is ready. */
export class ChatFrame {
  element: HTMLIFrameElement | undefined;
  isReady = false;
  private readonly options: FrameOptions;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(options: FrameOptions) {
    this.options = options;
    const { signal } = options;
    addEventListener("message", (event) => this.hear(event), { signal });
    addEventListener("online", () => this.element && !this.isReady && this.load(), { signal });
    signal.addEventListener("abort", () => clearTimeout(this.timer));
  }

  load(): void {
    const { origin, title, parent } = this.options;
    this.element?.remove();
    this.isReady = false;
    this.element = Object.assign(document.createElement("iframe"), { title, src: `${origin}/chat` });
    this.element.addEventListener("load", () => {
      if (!this.isReady) this.after(READY_AFTER_LOAD_MS, () => this.retryLater());
    });
    this.after(LOAD_WITHIN_MS, () => this.retryLater());
    parent.append(this.element);
  }

  tell(message: FromSite): void {
    if (this.isReady) this.element?.contentWindow?.postMessage(message, this.options.origin);
  }

  private hear({ origin, source, data }: MessageEvent<ToSite>): void {
    if (origin !== this.options.origin || source !== this.element?.contentWindow) return;
    if (data === "ready") {
      clearTimeout(this.timer);
      this.isReady = true;
    }
    this.options.onMessage(data);
  }

  private retryLater(): void {
    this.options.onUnreachable();
    this.after(this.options.retryMs(), () => this.load());
  }

  private after(ms: number, step: () => void): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(step, ms);
  }
}
