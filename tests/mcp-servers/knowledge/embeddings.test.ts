import { expect, test } from "vitest";
import { VectorIndex } from "../../../mcp-servers/knowledge/ranking/vector-index.ts";
import { searchStored } from "../../../mcp-servers/knowledge/search.ts";
import { SetupError } from "../../../src/domain/errors.ts";
import { seededRandom } from "../../../src/domain/random.ts";
import { OpenAiEmbedder } from "../../../src/models/openai/embeddings.ts";
import { listen, respond } from "../../support/servers.ts";
import { folderOf, knowledge } from "./support.ts";

const TOPICS = [/invoice|rechnung/i, /password|passwort/i, /weather/i];
const PAGES = {
  "invoices.md": "Invoices are under Billing.",
  "password.md": "Reset your password at sign-in.",
};

/** Sends eight floats whatever encoding is asked for, as many compatible servers do. */
async function embeddingsServer() {
  const fake = {
    requests: [],
    status: 200,
    vectorOf: (text) => Array.from({ length: 8 }, (_, at) => (TOPICS[at]?.test(text) ? 1 : 0.125)),
    embedder: (model = "small") => new OpenAiEmbedder({ apiKey: "test", baseUrl: url, model }),
  };
  const { url } = await listen((_request, body, response) => {
    const request = JSON.parse(body);
    fake.requests.push(request);
    const data = request.input.map((text, index) => ({ index, embedding: fake.vectorOf(text) }));
    respond(response, fake.status, { data });
  });
  return fake;
}

test("floats are asked for and arrive whole", async () => {
  const fake = await embeddingsServer();
  expect(await fake.embedder().embed(["invoice"])).toEqual([fake.vectorOf("invoice")]);
  expect(fake.requests).toMatchObject([{ model: "small", encoding_format: "float" }]);
});

test.each([[[0, 0, 0, 0, 0, 0, 0, 0]], [[]], [[1, 2]], ["AAAA"], [null]])(
  "the vector %j is refused",
  async (vector) => {
    const fake = await embeddingsServer();
    const embedder = fake.embedder();
    await embedder.embed(["invoice"]);
    fake.vectorOf = () => vector;
    await expect(embedder.embed(["invoice"])).rejects.toThrow(/vector/);
  },
);

test("meaning finds a page that shares no word, and words answer when the server is down", async () => {
  const fake = await embeddingsServer();
  const { sync, ask } = await knowledge(fake.embedder());
  await sync(folderOf(PAGES));
  const invoices = { confident: true, passages: [{ path: "invoices.md" }] };
  expect(await ask("Wo ist meine Rechnung?")).toMatchObject(invoices);
  expect((await ask("how is the weather?")).confident).toBe(false);
  fake.status = 500;
  expect(await ask("where are my invoices?")).toMatchObject(invoices);
});

test("a sync without embeddings fails at once, and leaves the index whole", async () => {
  const fake = await embeddingsServer();
  const { sync, ask } = await knowledge(fake.embedder());
  const folder = folderOf(PAGES);
  await sync(folder);
  folderOf({ "invoices.md": "Invoices have moved." }, folder);
  Object.assign(fake, { status: 503, requests: [] });
  await expect(sync(folder)).rejects.toEqual(
    new SetupError("Cannot make embeddings with small: the embeddings server answered 503."),
  );
  expect(fake.requests).toHaveLength(1);
  expect((await ask("invoices")).passages[0].text).toBe(PAGES["invoices.md"]);
});

test("vectors are kept while they fit; another model's are ignored, then replaced", async () => {
  const fake = await embeddingsServer();
  const { db, sync, rows } = await knowledge(fake.embedder());
  const stored = () =>
    rows("select distinct embedding_model as model, embedding_dimension as size from help_pages");
  const folder = folderOf(PAGES);
  await sync(folder);
  fake.requests = [];
  await sync(folder);
  expect(JSON.stringify(fake.requests)).not.toContain("Billing");
  expect(await stored()).toEqual([{ model: "small", size: 8 }]);

  const help = searchStored(db, fake.embedder("large"));
  const ask = () => help.search("Rechnung", { includeInternal: false, limit: 1 });
  expect((await ask()).passages).toEqual([]);
  expect(await sync(folder, { embedder: fake.embedder("large") })).toMatchObject({ unchanged: 2 });
  expect((await ask()).passages).toMatchObject([{ path: "invoices.md" }]);

  fake.vectorOf = () => [1, 2, 3];
  await sync(folder, { embedder: fake.embedder("large") });
  expect(await stored()).toEqual([{ model: "large", size: 3 }]);
});

test("the shortlist of a large index keeps the nearest passage", async () => {
  const random = seededRandom();
  const noise = () => Float32Array.from({ length: 100 }, () => (random(200) - 100) / 580);
  const pages = Array.from({ length: 2000 }, () => ({
    passages: [{}],
    vectors: { dimension: 100, values: noise() },
  }));
  const index = await VectorIndex.build(pages, 100);
  for (const page of [0, 777, 1999]) {
    const query = noise().map((value, at) => (value + pages[page].vectors.values[at]) / Math.SQRT2);
    expect(index.measure(query).matches[0].page).toBe(page);
  }
});
