import type { Part } from "@longhaul/protocol";
import { Download, ExternalLink } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Scroller } from "./layout.tsx";

// Whatever callers and agents wrote is shown as text. Nothing in it is run, and nothing that it names is loaded.

const FIRST_CHARACTERS = 50_000;
const MAX_PARTS = 200;
const PICTURE = /^image\/(png|jpeg|gif|webp)$/;

export function Parts({ parts }: { parts: Part[] }): ReactNode {
  return (
    <div className="parts">
      {parts.slice(0, MAX_PARTS).map((part, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a part has no id, and never moves
        <PartView key={index} part={part} />
      ))}
      {parts.length > MAX_PARTS && <p className="muted">And {parts.length - MAX_PARTS} more parts.</p>}
    </div>
  );
}

function PartView({ part: { text, url, raw, data, filename, mediaType = "" } }: { part: Part }): ReactNode {
  if (text !== undefined) {
    return (
      <p className="prose" dir="auto">
        <LongText text={text} />
      </p>
    );
  }
  if (raw !== undefined) {
    return (
      <>
        {PICTURE.test(mediaType) && (
          <img src={`data:${mediaType};base64,${raw}`} alt={filename ?? "An attached picture"} />
        )}
        <a className="file" href={`data:application/octet-stream;base64,${raw}`} download={filename ?? "file"}>
          <Download /> {filename ?? "Download the file"}
        </a>
      </>
    );
  }
  if (url === undefined) return <Code text={JSON.stringify(data, null, 2)} />;
  if (!/^https?:\/\//i.test(url)) return <Code text={url} />;
  return (
    <a className="file" href={url} target="_blank" rel="noreferrer">
      <ExternalLink /> {filename ?? url}
    </a>
  );
}

export function Code({ text }: { text: string }): ReactNode {
  return (
    <Scroller className="code">
      <pre>
        <LongText text={text} />
      </pre>
    </Scroller>
  );
}

function LongText({ text }: { text: string }): ReactNode {
  const [most, setMost] = useState(FIRST_CHARACTERS);
  return (
    <>
      {text.slice(0, most)}
      {text.length > most && (
        <button type="button" className="more" onClick={() => setMost(most * 4)}>
          Show more ({(text.length - most).toLocaleString()} characters left)
        </button>
      )}
    </>
  );
}
