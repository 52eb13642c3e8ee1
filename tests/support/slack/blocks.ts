import { typeProblem } from "./block-types.ts";

// The limits that Slack documents and its types cannot express. They are written out, not taken from the adapter.

const MOST_BLOCKS = { message: 50, modal: 100, home: 100 };
const NOT_ON = { message: [], modal: ["markdown", "table"], home: ["markdown"] };
/** Not documented. It is where messages have been seen to fail. */
const LONGEST_MESSAGE = 13_200;

/** Every object in a block, and the block itself. */
function objectsIn(value) {
  if (typeof value !== "object" || value === null) return [];
  return [...(Array.isArray(value) ? [] : [value]), ...Object.values(value).flatMap(objectsIn)];
}

const isWithin = (list, most) => list.length >= 1 && list.length <= most;
const isAtMost = (list, most) => (list?.length ?? 0) <= most;
const hasRepeats = (ids) => new Set(ids.filter(Boolean)).size < ids.filter(Boolean).length;

export function cellText(cell) {
  return objectsIn(cell)
    .map(({ text, url }) => text ?? url ?? "")
    .join("");
}

const tableLength = ({ rows }) => rows.flat().map(cellText).join("").length;

const KEEPS_LIMITS = {
  plain_text: ({ text }) => isWithin(text, 3000),
  mrkdwn: ({ text }) => isWithin(text, 3000),
  raw_text: ({ text }) => text !== "",
  text: ({ text }) => text !== "",
  section: ({ text, fields }) =>
    fields ? isWithin(fields, 10) && fields.every((field) => isAtMost(field.text, 2000)) : Boolean(text),
  header: ({ text }) => isAtMost(text.text, 150),
  context: ({ elements }) => isWithin(elements, 10),
  actions: ({ elements }) => isWithin(elements, 25) && !hasRepeats(elements.map((one) => one.action_id)),
  button: ({ text, value, url }) =>
    isAtMost(text.text, 75) && (value === undefined || isWithin(value, 2000)) && isAtMost(url, 3000),
  input: ({ label, hint }) => isAtMost(label.text, 2000) && isAtMost(hint?.text, 2000),
  plain_text_input: ({ initial_value, max_length = 3000 }) =>
    max_length <= 3000 && isAtMost(initial_value, max_length),
  markdown: ({ text }) => text.trim() !== "",
  table: (table) =>
    isWithin(table.rows, 100) &&
    table.rows.every((row) => isWithin(row, 20) && row.length === table.rows[0].length) &&
    isAtMost(table.column_settings, 20) &&
    tableLength(table) <= 10_000,
};

function limitProblem(block) {
  const broken = objectsIn(block).find(
    (part) => KEEPS_LIMITS[part.type]?.(part) === false || !isAtMost(part.block_id ?? part.action_id, 255),
  );
  return broken ? `a ${broken.type} is outside its limits` : null;
}

function problemTogether(blocks, surface) {
  const ofType = (wanted) => blocks.filter(({ type }) => type === wanted);
  const markdown = ofType("markdown").map(({ text }) => text);
  const misplaced = blocks.find(({ type }) => NOT_ON[surface].includes(type));
  if (misplaced) return `a ${surface} takes no ${misplaced.type} block`;
  if (blocks.length > MOST_BLOCKS[surface]) return "there are too many blocks";
  if (hasRepeats(blocks.map(({ block_id }) => block_id))) return "two blocks have one id";
  if (ofType("table").length > 1) return "there is more than one table";
  return markdown.join("").length > 12_000 ? "there is too much Markdown" : null;
}

/** Why Slack would refuse these blocks in a "message", "modal" or "home", as "its_error_code: the cause"; or null. */
export function blockProblem(blocks, surface) {
  const problem =
    blocks.map((block) => typeProblem(block) ?? limitProblem(block)).find(Boolean) ??
    problemTogether(blocks, surface);
  if (problem) return `invalid_blocks: ${problem}`;
  const length = blocks
    .map((block) => (block.type === "table" ? tableLength(block) : JSON.stringify(block).length))
    .reduce((sum, one) => sum + one, 0);
  return surface === "message" && length > LONGEST_MESSAGE ? `msg_blocks_too_long: ${length} in all` : null;
}
