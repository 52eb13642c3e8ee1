import { blockProblem } from "./blocks.ts";
import { fakeMarks } from "./marks.ts";

function viewProblem({ type, title, private_metadata = "", blocks }, surface) {
  if (type !== surface) return `invalid_arguments: a ${type} is no ${surface}`;
  if (title?.text.length > 24) return "invalid_arguments: the title is too long";
  if (private_metadata.length > 3000) return "invalid_arguments: the metadata is too long";
  return blockProblem(blocks, surface);
}

function textOf(block) {
  if (block.type === "header") return block.text.text;
  if (block.type !== "rich_text") return [];
  return block.elements.flatMap(({ elements }) => elements.map(({ text }) => text)).join("");
}

/** The forms and Home tabs of the fake Slack. */
export function fakeViews(shared) {
  const { methods, violations, nextTs } = shared;
  const views = [];
  const homes = {};
  function checked(json, surface, keep) {
    const view = JSON.parse(json);
    const problem = viewProblem(view, surface);
    if (problem) violations.push(problem);
    return problem?.split(":")[0] ?? { view: { id: keep(view) } };
  }
  methods["views.open"] = ({ view }) => checked(view, "modal", (modal) => `V${views.push(modal)}`);
  methods["views.publish"] = ({ user_id, view }) =>
    checked(view, "home", (home) => {
      homes[user_id] = home;
      return `VHOME${user_id}`;
    });

  return {
    views,
    homes,
    ...fakeMarks(shared),
    /** Submits the form that was opened last, with a value for each field. One that is left out is as it was opened. */
    submit(user, ...typed) {
      const { private_metadata, blocks } = views.at(-1);
      const values = blocks.map(({ block_id, element }, index) => {
        const value = (typed[index] ?? element.initial_value) || null;
        return [block_id, { [element.action_id]: { type: element.type, value } }];
      });
      // Slack promises no order.
      const state = { values: Object.fromEntries(values.reverse()) };
      return {
        type: "view_submission",
        user: { id: user },
        view: { id: `V${views.length}`, private_metadata, state },
      };
    },
    openHome: (user, tab = "home") => ({
      type: "event_callback",
      event: { type: "app_home_opened", user, channel: `D${user}`, tab, event_ts: nextTs() },
    }),
    /** What someone sees on their Home tab, without its buttons. */
    homeText: (user) => homes[user]?.blocks.flatMap(textOf).join("\n") ?? "",
    /** The buttons under the item that begins with `title`, or with none those at the top. */
    homeButtons(user, title?) {
      const { blocks } = homes[user];
      const item = title ? blocks.findIndex((block) => `${textOf(block)}`.startsWith(`${title} ·`)) : -1;
      return (!title || item >= 0) && blocks[item + 1]?.type === "actions" ? blocks[item + 1].elements : [];
    },
    /** A press on the Home tab has a view, and no channel or message. */
    pressOnHome(user, { action_id, value }, view = homes[user]) {
      return {
        type: "block_actions",
        user: { id: user },
        trigger_id: `${nextTs()}.trigger`,
        container: { type: "view", view_id: `VHOME${user}` },
        view,
        actions: [{ type: "button", action_id, value, action_ts: nextTs() }],
      };
    },
  };
}
