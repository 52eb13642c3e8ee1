const KEY = /^\d*[a-z][a-z\d]*-\d+$/i;
const PATH = /^\/([^/]+)\/issue\/([^/]+)/;

export interface Reference {
  key: string;
  /** Null for a bare key. */
  workspace: string | null;
}

export function parseReference(typed: string): Reference | null {
  const text = typed.trim();
  if (KEY.test(text)) return { key: text.toUpperCase(), workspace: null };
  const url = URL.parse(text);
  const [, workspace, key] = (url?.host === "linear.app" && PATH.exec(url.pathname)) || [];
  return workspace && key && KEY.test(key)
    ? { key: key.toUpperCase(), workspace: workspace.toLowerCase() }
    : null;
}
