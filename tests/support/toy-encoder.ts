import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import protobuf from "protobufjs/minimal.js";
import { randomFor } from "../../src/domain/random.ts";
import { listen, respond, scratchFolder } from "./servers.ts";

// A real ONNX model for the real runtime, small enough to write here: it looks up a vector for each word.

const WIDTH = 64;
/** The words of a group mean the same. Any other word means next to nothing. */
const GROUPS = [
  "invoice invoices rechnung facturas",
  "password passwort contrasena",
  "crashes crashing freezes blank sturzt",
  "parcel shipment shipments",
  "weather",
];

/** A protobuf message, from pairs of a field's number and its value. */
function message(...fields) {
  const writer = protobuf.Writer.create();
  for (const [field, value] of fields) {
    if (typeof value === "number") writer.uint32(field << 3).uint32(value);
    else writer.uint32((field << 3) | 2).bytes(Buffer.from(value));
  }
  return writer.finish();
}

function lookUpGraph(rows, output) {
  const [float, int64] = [1, 7];
  const port = (name, type) => message([1, name], [2, message([1, message([1, type])])]);
  const values = new Uint8Array(Float32Array.from(rows.flat()).buffer);
  const table = message([1, rows.length], [1, WIDTH], [2, float], [8, "table"], [9, values]);
  const gather = message([1, "table"], [1, "input_ids"], [2, output], [4, "Gather"]);
  const graph = message(
    [1, gather],
    [2, "toy"],
    [5, table],
    [11, port("input_ids", int64)],
    [12, port(output, float)],
  );
  return Buffer.from(message([1, 8], [7, graph], [8, message([2, 17])]));
}

/** The files of the model, by path. Another `seed` makes another model, whose vectors mean nothing to this one. */
export function toyFiles({ seed = "a", output = "last_hidden_state" } = {}) {
  const vectorOf = (group, length) => {
    const random = randomFor([seed, group]);
    return Array.from({ length: WIDTH }, () => (length * (random(201) - 100)) / 100);
  };
  const words = GROUPS.flatMap((group) => group.split(" ").map((word) => [word, vectorOf(group, 1)]));
  const rows = [["[UNK]", vectorOf("", 0.05)], ...words];
  const tokenizer = {
    added_tokens: [],
    normalizer: { type: "BertNormalizer", lowercase: true, strip_accents: true },
    pre_tokenizer: { type: "BertPreTokenizer" },
    post_processor: null,
    decoder: null,
    model: {
      type: "WordPiece",
      unk_token: "[UNK]",
      continuing_subword_prefix: "##",
      vocab: Object.fromEntries(rows.map(([word], id) => [word, id])),
    },
  };
  return {
    "onnx/model.onnx": lookUpGraph(
      rows.map(([, vector]) => vector),
      output,
    ),
    "tokenizer.json": Buffer.from(JSON.stringify(tokenizer)),
  };
}

export function toyFolder(files = toyFiles()) {
  const folder = scratchFolder();
  for (const [path, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  }
  return folder;
}

/** A hub with the one model `acme/toy`. `send` may be replaced, to spoil or hold up the sending of a file. */
export async function fakeHub(files = toyFiles()) {
  const revision = "1".repeat(40);
  const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");
  const hub = { url: "", requests: [], files, send: (response, bytes) => response.end(bytes) };
  const { url } = await listen(async (request, _body, response) => {
    const { pathname } = new URL(request.url, hub.url);
    hub.requests.push(pathname);
    if (pathname === "/api/models/acme/toy/revision/main")
      return respond(response, 200, { id: "acme/toy", sha: revision });
    if (pathname === `/api/models/acme/toy/tree/${revision}`) {
      const entries = Object.entries(hub.files).map(([path, bytes]) => ({
        type: "file",
        path,
        size: bytes.length,
        ...(path.endsWith(".onnx") && { lfs: { oid: sha256(bytes), size: bytes.length } }),
      }));
      return respond(response, 200, entries);
    }
    const bytes = hub.files[pathname.replace(`/acme/toy/resolve/${revision}/`, "")];
    // The real hub does not tell a missing model from a private one.
    if (!bytes) return respond(response, 401, { error: "Invalid username or password." });
    await hub.send(response.writeHead(200, { "content-length": bytes.length }), bytes);
  });
  return Object.assign(hub, { url });
}
