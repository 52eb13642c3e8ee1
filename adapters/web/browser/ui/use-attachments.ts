import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { MOST_FILES, sizeProblem, TOO_MANY_FILES } from "../../../../src/domain/files.ts";
import type { Upload } from "../../page-types.ts";
import { pauseUnlessOnline } from "../pause.ts";
import { useRedraw } from "../redraw.ts";
import { Refused, randomHex, request } from "../server.ts";

const FIRST_RETRY_MS = 2000;
const LONGEST_RETRY_MS = 15_000;

export interface AttachOptions {
  /** Such as "/console/api/files". */
  path: string;
  headers?: Record<string, string> | undefined;
  /** Names a draft whose box can be left and come back. Its files go on uploading meanwhile. */
  draft?: string;
  /** The finished ones, which the caller keeps with its draft. */
  uploads: Upload[];
  /** Apply `change` to the draft as it is at that moment. An upload can finish after its box has been left. */
  onChange(change: (uploads: Upload[]) => Upload[]): void;
  /** Given while files may not be attached, and called when someone tries. */
  onForbidden?: (() => void) | undefined;
}

/** A file that is on its way, or has failed. */
export interface Transfer {
  key: string;
  file: File;
  problem: string | null;
  mayRetry: boolean;
  /** The server could not be reached, so it is tried again by itself. */
  isWaiting?: boolean;
  stop: AbortController;
}

export interface Attachments {
  uploads: Upload[];
  transfers: Transfer[];
  /** Why the message should not be sent yet: a file is on its way, or has failed. */
  notReady: string | null;
  /** A file is being held over the box. */
  isDropping: boolean;
  add(files: File[]): void;
  retry(transfer: Transfer): void;
  cancel(transfer: Transfer): void;
  remove(upload: Upload): void;
  /** Spread these on the element that takes pasted and dropped files, such as the form. */
  target: {
    onPaste(event: ClipboardEvent): void;
    onDragOver(event: DragEvent): void;
    onDragLeave(): void;
    onDrop(event: DragEvent): void;
  };
}

const transfersByDraft = new Map<string, Transfer[]>();
const transferChanges = new EventTarget();

/** For when their owner signs out. */
export function cancelAllTransfers(): void {
  for (const { stop } of [...transfersByDraft.values()].flat()) stop.abort();
  transfersByDraft.clear();
}

function useTransfers(draft: string): [Transfer[], (change: (all: Transfer[]) => Transfer[]) => void] {
  const redraw = useRedraw();
  useLayoutEffect(() => {
    transferChanges.addEventListener(draft, redraw);
    return () => transferChanges.removeEventListener(draft, redraw);
  }, [draft]);
  function setTransfers(change: (all: Transfer[]) => Transfer[]): void {
    transfersByDraft.set(draft, change(transfersByDraft.get(draft) ?? []));
    transferChanges.dispatchEvent(new Event(draft));
  }
  return [transfersByDraft.get(draft) ?? [], setTransfers];
}

function hasFiles({ dataTransfer }: DragEvent): boolean {
  return dataTransfer?.types.includes("Files") ?? false;
}

/** A word processor or a spreadsheet adds a picture of the text that was copied. The text is what is meant. */
function pastedFiles({ clipboardData }: ClipboardEvent): File[] {
  if (!clipboardData) return [];
  const isRichText = clipboardData.types.includes("text/html") && clipboardData.getData("text/plain") !== "";
  return isRichText ? [] : [...clipboardData.files];
}

function whyNotReady(transfers: Transfer[]): string | null {
  if (transfers.some(({ mayRetry }) => mayRetry))
    return "A file was not attached. Try it again, or remove it to send without it.";
  if (transfers.some(({ problem }) => problem))
    return "A file was not attached. Remove it to send without it.";
  if (transfers.some(({ isWaiting }) => isWaiting))
    return "A file will be attached when the connection is back. Send your message then, or remove the file.";
  return transfers.length > 0 ? "A file is still uploading." : null;
}

/**
 * Uploads files as they are picked, pasted or dropped. Draw it with `AttachButton` and `AttachedFiles`, and send
 * `uploads.map(({ id }) => id)` unless it is `notReady`. Give the component that calls it a `key` for each draft.
 */
export function useAttachments(options: AttachOptions): Attachments {
  const { path, headers = {}, draft, uploads, onChange, onForbidden } = options;
  const [boxId] = useState(randomHex);
  const [transfers, setTransfers] = useTransfers(draft ?? boxId);
  const [isDropping, setDropping] = useState(false);
  // One at a time, so that files keep the order in which they were attached.
  const queue = useRef(Promise.resolve());
  const room = MOST_FILES - uploads.length - transfers.filter(({ problem }) => !problem).length;

  // A later try needs the token as it is then.
  const latestHeaders = useRef(headers);
  latestHeaders.current = headers;
  // Nobody can come back to a box whose draft has no name, as after signing out.
  const isAbandoned = useRef(false);
  useLayoutEffect(
    () => () => {
      isAbandoned.current = draft === undefined;
    },
    [],
  );

  function amend(key: string, change: Partial<Transfer>): void {
    setTransfers((all) => all.map((one) => (one.key === key ? { ...one, ...change } : one)));
  }

  function cancel({ key, stop }: Transfer): void {
    stop.abort();
    setTransfers((all) => all.filter((one) => one.key !== key));
  }

  async function upload(transfer: Transfer, retryMs: number): Promise<void> {
    const { key, file, stop } = transfer;
    // A dropped folder, or a file that has moved, would otherwise look like a fault of the network.
    const body = await file.arrayBuffer().catch(() => null);
    if (!body) return amend(key, { problem: "That cannot be read. Is it a folder?", isWaiting: false });
    try {
      const response = await request(`${path}?${new URLSearchParams({ name: file.name || "file", key })}`, {
        method: "POST",
        headers: { ...latestHeaders.current, "content-type": "application/octet-stream" },
        body,
        signal: stop.signal,
      });
      const finished: Upload = await response.json();
      onChange((all) => [...all.filter(({ id }) => id !== finished.id), finished]);
      cancel(transfer);
    } catch (error) {
      if (!(error instanceof Refused)) return void startLater(transfer, retryMs);
      // A proxy's own limit is answered with its own page.
      const isTooLarge = error.status === 413;
      const problem = isTooLarge ? "That file is too large for this server." : error.message;
      amend(key, { problem, mayRetry: !isTooLarge, isWaiting: false });
    }
  }

  function start(transfer: Transfer, retryMs = FIRST_RETRY_MS): void {
    queue.current = queue.current.then(() => upload(transfer, retryMs));
  }

  async function startLater(transfer: Transfer, retryMs: number): Promise<void> {
    amend(transfer.key, { isWaiting: true });
    await pauseUnlessOnline(retryMs);
    if (transfer.stop.signal.aborted || isAbandoned.current) return;
    start(transfer, Math.min(2 * retryMs, LONGEST_RETRY_MS));
  }

  function add(files: File[]): void {
    if (onForbidden) {
      if (files.length > 0) onForbidden();
      return;
    }
    let left = room;
    for (const file of files) {
      const problem = sizeProblem(file.size) ?? (left > 0 ? null : TOO_MANY_FILES);
      const transfer = { key: randomHex(), file, problem, mayRetry: false, stop: new AbortController() };
      setTransfers((all) => [...all, transfer]);
      if (problem) continue;
      left--;
      start(transfer);
    }
  }

  return {
    uploads,
    transfers,
    notReady: whyNotReady(transfers),
    isDropping,
    add,
    cancel,
    retry(transfer) {
      amend(transfer.key, room > 0 ? { problem: null, mayRetry: false } : { problem: TOO_MANY_FILES });
      if (room > 0) start(transfer);
    },
    remove({ id }) {
      onChange((all) => all.filter((one) => one.id !== id));
      // If this fails, the server removes it within a day or so.
      request(`${path}/${id}`, { method: "DELETE", headers }).catch(() => {});
    },
    target: {
      onPaste(event) {
        const files = pastedFiles(event);
        if (files.length > 0) event.preventDefault();
        add(files);
      },
      onDragOver(event) {
        if (!hasFiles(event)) return;
        event.preventDefault();
        setDropping(!onForbidden);
      },
      onDragLeave: () => setDropping(false),
      onDrop(event) {
        if (!hasFiles(event)) return;
        event.preventDefault();
        setDropping(false);
        add([...(event.dataTransfer?.files ?? [])]);
      },
    },
  };
}
