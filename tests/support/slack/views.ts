/** The forms of the fake Slack. */
export function fakeViews({ methods }) {
  const views = [];
  methods["views.open"] = ({ view }) => ({ view: { id: `V${views.push(JSON.parse(view))}` } });
  return {
    views,
    /** Submits the form that was opened last. */
    submit(user, value) {
      const {
        private_metadata,
        blocks: [{ block_id, element }],
      } = views.at(-1);
      const state = { values: { [block_id]: { [element.action_id]: { type: element.type, value } } } };
      return {
        type: "view_submission",
        user: { id: user },
        view: { id: `V${views.length}`, private_metadata, state },
      };
    },
  };
}
