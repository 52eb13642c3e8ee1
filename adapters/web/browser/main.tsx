import { type FunctionComponent, render } from "preact";

/** Each is loaded by itself, so that a site's visitors do not fetch the console. */
async function pageAt(path: string): Promise<FunctionComponent> {
  if (path.startsWith("/console")) return (await import("./console/console.tsx")).Console;
  if (path.startsWith("/chat")) return (await import("./chat/widget.tsx")).Widget;
  return (await import("./demo.tsx")).Demo;
}

const Page = await pageAt(location.pathname);
render(<Page />, document.body);
