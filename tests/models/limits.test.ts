import { expect, test } from "vitest";
import { callTool, clientOf, fakeModel } from "../support/fake-model.ts";

async function scripted(...steps) {
  const fake = await fakeModel();
  fake.script(...steps);
  return { fake, ...clientOf(fake) };
}

test("prose is cut at 20,000 characters", async () => {
  const { chat } = await scripted("a".repeat(20_000), "a".repeat(500_000));
  expect((await chat()).text).toBe("a".repeat(20_000));
  expect((await chat()).text).toBe(`${"a".repeat(19_999)}…`);
});

test.each([
  ["1 MB", "chat", "a".repeat(1_000_000)],
  ["1 MB", "extract", { routing: "a".repeat(1_000_000) }],
  ["20000 characters", "chat", callTool("search_help", { query: "a".repeat(20_000) })],
  ["20000 characters", "extract", { routing: JSON.stringify({ note: "a".repeat(20_000) }) }],
  ["20 levels", "chat", callTool("search_help", `{"query":${"[".repeat(9000)}${"]".repeat(9000)}}`)],
])("an answer past the limit of %s fails %s at once, and names the limit", async (limit, call, step) => {
  const model = await scripted(step);
  await expect(model[call]()).rejects.toMatchObject({
    message: expect.stringContaining(`limit of ${limit}`),
    isBadOutput: true,
  });
  expect(model.fake.requests).toHaveLength(1);
});

test("JSON is read out of a fence, and cleaned of what the database refuses", async () => {
  const { extract } = await scripted(
    { routing: { status: 400 } },
    { routing: ' ```json\n{"note":"a\\u0000b"}\n``` ' },
  );
  expect(await extract()).toEqual({ note: "ab" });
});
