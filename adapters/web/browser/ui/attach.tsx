import { CircleAlert, FileText, LoaderCircle, Paperclip, RotateCw, X } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { sizeInWords } from "../../../../src/domain/files.ts";
import { FileLabel } from "./files.tsx";
import type { Attachments, Transfer } from "./use-attachments.ts";
import "./files.css";

interface Props {
  /** From `useAttachments`. */
  attachments: Attachments;
}

export function AttachButton({ attachments }: Props): VNode {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <button
        type="button"
        class="plain icon"
        aria-label="Attach files"
        title="Attach files"
        onClick={() => picker.current?.click()}
      >
        <Paperclip />
      </button>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          attachments.add([...(currentTarget.files ?? [])]);
          // Otherwise the same file could not be picked twice.
          currentTarget.value = "";
        }}
      />
    </>
  );
}

function RemoveButton({ name, onClick }: { name: string; onClick(): void }): VNode {
  return (
    <button type="button" class="plain icon" aria-label={`Remove ${name}`} title="Remove" onClick={onClick}>
      <X />
    </button>
  );
}

function TransferChip({ attachments, transfer }: Props & { transfer: Transfer }): VNode {
  const { file, problem, mayRetry, isWaiting } = transfer;
  const chip = useRef<HTMLLIElement>(null);
  // A long list scrolls, and would hide the failure.
  useEffect(() => {
    if (problem) chip.current?.scrollIntoView({ block: "nearest" });
  }, [problem]);
  return (
    <li ref={chip} class={problem ? "attachment failed" : "attachment"}>
      {problem ? <CircleAlert /> : <LoaderCircle class="attachment-spinner" />}
      <FileLabel
        name={file.name}
        detail={problem ?? (isWaiting ? "No connection. Trying again…" : "Uploading…")}
      />
      {mayRetry && (
        <button
          type="button"
          class="plain icon"
          aria-label={`Try ${file.name} again`}
          title="Try again"
          onClick={() => attachments.retry(transfer)}
        >
          <RotateCw />
        </button>
      )}
      <RemoveButton name={file.name} onClick={() => attachments.cancel(transfer)} />
    </li>
  );
}

/** A draft's files. It takes no room while there are none. */
export function AttachedFiles({ attachments }: Props): VNode {
  const { uploads, transfers, isDropping } = attachments;
  return (
    <ul class="attachments" aria-label="Attached files" aria-live="polite">
      {uploads.map((upload) => (
        <li key={upload.id} class="attachment">
          <FileText />
          <FileLabel name={upload.name} detail={sizeInWords(upload.bytes)} />
          <RemoveButton name={upload.name} onClick={() => attachments.remove(upload)} />
        </li>
      ))}
      {transfers.map((transfer) => (
        <TransferChip key={transfer.key} attachments={attachments} transfer={transfer} />
      ))}
      {isDropping && <li class="attachment-drop">Drop to attach</li>}
    </ul>
  );
}
