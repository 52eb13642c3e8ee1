// Search time over invented pages: npm run build && node tests/mcp-servers/knowledge/speed.bench.js
// It leaves out the database's version check and the embeddings server's own time.

const built = (path) => import(new URL(`../../../dist/${path}`, import.meta.url).href);
const { HelpIndex } = await built("mcp-servers/knowledge/ranking/help-index.js");
const { seededRandom } = await built("src/domain/random.js");

const PAGES = 10_000;
const PASSAGES_PER_PAGE = 4;
const VOCABULARY = 50_000;
const DIMENSION = 1536;
const QUERIES = 300;

const random = seededRandom();
/** As in real text, a word's frequency falls with its rank. */
const word = () => `w${Math.floor(VOCABULARY ** (random(10_000) / 10_000)).toString(36)}`;
const words = (count) => Array.from({ length: count }, word).join(" ");
const noise = (length) =>
  new Float32Array(length).map(() => (Math.random() - 0.5) * Math.sqrt(12 / DIMENSION));

const pages = Array.from({ length: PAGES }, (_, index) => ({
  path: `${index}.md`,
  title: words(5),
  description: "",
  url: null,
  internal: false,
  passages: Array.from({ length: PASSAGES_PER_PAGE }, () => ({ heading: words(4), text: words(130) })),
  vectors: null,
}));

async function measure(label, embedder) {
  const buildStart = performance.now();
  const index = await HelpIndex.build(pages);
  const buildSeconds = (performance.now() - buildStart) / 1000;
  const times = [];
  for (let count = 0; count < QUERIES; count++) {
    const query = words(3 + random(20));
    const start = performance.now();
    await index.search(query, 3, embedder);
    times.push(performance.now() - start);
  }
  times.sort((a, b) => a - b);
  const at = (share) => times[Math.floor(share * QUERIES)].toFixed(1);
  console.log(
    `${label}: median ${at(0.5)} ms, p95 ${at(0.95)} ms; index built in ${buildSeconds.toFixed(1)} s`,
  );
}

await measure(`${PAGES} pages, words`, null);
for (const page of pages)
  page.vectors = { model: "noise", dimension: DIMENSION, values: noise(PASSAGES_PER_PAGE * DIMENSION) };
await measure(`${PAGES} pages, words and vectors`, {
  name: "noise",
  embed: async () => [[...noise(DIMENSION)]],
});
