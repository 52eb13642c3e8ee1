export function ticketsIn(text) {
  return [...text.matchAll(/^(?:• Ticket )?#(\d+)[ ,]/gm)].map(([, id]) => Number(id)).sort((a, b) => a - b);
}

export async function idsOf(bot, query) {
  return (await bot.rows(`${query} order by 1`)).map(({ id }) => id);
}

export const emailOf = async (bot, id) =>
  (await bot.rows("select email from customers where id = $1", [id]))[0].email;
