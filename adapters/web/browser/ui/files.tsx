import { CircleAlert, Download, FileText } from "lucide-preact";
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { type FileLink, sizeInWords } from "../../../../src/domain/files.ts";
import { reasonFor } from "../server.ts";
import { Dialog } from "./dialog.tsx";
import { type RequestHeaders, saveFile, usePicture } from "./file-fetching.ts";
import "./files.css";

interface FileProps {
  file: FileLink;
  url: string;
  headers: RequestHeaders | undefined;
}

export function FileLabel({ name, detail }: { name: string; detail: string }): VNode {
  return (
    <span class="attachment-label">
      <bdi class="one-line" title={name}>
        {name}
      </bdi>
      <span class="small">{detail}</span>
    </span>
  );
}

/** It is fetched, not followed, so that a refusal shows here and not as a failed download. */
function SaveButton({ file: { name, bytes }, url, headers }: FileProps): VNode {
  const [problem, setProblem] = useState<string | null>(null);
  const [isBusy, setBusy] = useState(false);
  async function save({ detail: clicks }: MouseEvent): Promise<void> {
    if (isBusy || clicks > 1) return;
    setBusy(true);
    setProblem(await saveFile(url, name, headers ?? {}).then(() => null, reasonFor));
    setBusy(false);
  }
  return (
    <button
      type="button"
      class={problem ? "attachment failed" : "attachment"}
      aria-live="polite"
      onClick={save}
    >
      {problem ? <CircleAlert /> : <FileText />}
      <span class="unseen">Download</span>
      <FileLabel name={name} detail={isBusy ? "Downloading…" : (problem ?? sizeInWords(bytes ?? 0))} />
      <Download />
    </button>
  );
}

function Picture(props: FileProps): VNode {
  const { file, url, headers } = props;
  const [isBroken, setBroken] = useState(false);
  const [isOpen, setOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const source = usePicture(url, headers, button, () => setBroken(true));
  if (isBroken) return <SaveButton {...props} />;
  return (
    <>
      <button ref={button} type="button" class="attachment picture" onClick={() => setOpen(true)}>
        <span class="attachment-thumbnail">
          {source && <img loading="lazy" src={source} alt="" onError={() => setBroken(true)} />}
        </span>
        <span class="unseen">View</span>
        <FileLabel name={file.name} detail={sizeInWords(file.bytes ?? 0)} />
      </button>
      {isOpen && (
        <Dialog title={file.name} onClose={() => setOpen(false)}>
          <img class="attachment-view" src={source} alt={file.name} />
          <SaveButton {...props} />
        </Dialog>
      )}
    </>
  );
}

function OneFile({ file, headers }: Omit<FileProps, "url">): VNode {
  const { name, url, isImage, problem } = file;
  if (url === null)
    return (
      <span class="attachment">
        <FileText />
        <FileLabel name={name} detail={problem ?? sizeInWords(file.bytes ?? 0)} />
      </span>
    );
  const Shown = isImage ? Picture : SaveButton;
  return <Shown file={file} url={url} headers={headers} />;
}

/** A message's files. Give `headers` where the sign-in is no cookie, as in the web chat. */
export function Files({ files, headers }: { files: FileLink[]; headers?: RequestHeaders }): VNode | null {
  if (files.length === 0) return null;
  return (
    <ul class="attachments" aria-label="Files">
      {files.map((file, index) => (
        <li key={file.url ?? index}>
          <OneFile file={file} headers={headers} />
        </li>
      ))}
    </ul>
  );
}
