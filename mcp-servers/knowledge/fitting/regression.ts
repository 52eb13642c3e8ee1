const STEPS = 200;
const STEP_SIZE = 1;
const MOMENTUM = 0.9;

type Features = Record<string, number>;

/** Things to choose one from. */
export type Choice = { features: Features; isRight: boolean }[];

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/**
 * The weights under which a right option is likeliest to score highest: multinomial logistic regression, by
 * gradient descent. `pull` is what it costs to leave the prior.
 */
export function fitWeights<Name extends string>(
  names: Name[],
  choices: Choice[],
  prior: Features,
  pull: number,
): Record<Name, number> {
  const usable = choices
    .filter((options) => options.some(({ isRight }) => isRight))
    .map((options) =>
      options.map(({ features, isRight }) => ({ values: names.map((name) => features[name] ?? 0), isRight })),
    );
  const start = names.map((name) => prior[name] ?? 0);
  let weights = start;
  let moves = start.map(() => 0);
  for (let step = 0; step < STEPS; step++) {
    const slopes = weights.map((weight, at) => pull * (weight - (start[at] ?? 0)));
    for (const options of usable) {
      const odds = options.map(({ values }) =>
        Math.exp(sum(values.map((value, at) => value * (weights[at] ?? 0)))),
      );
      const [all, right] = [sum(odds), sum(odds.filter((_, at) => options[at]?.isRight))];
      for (const [option, { values, isRight }] of options.entries()) {
        const error = (odds[option] ?? 0) * (1 / all - Number(isRight) / right);
        values.forEach((value, at) => {
          slopes[at] = (slopes[at] ?? 0) + error * value;
        });
      }
    }
    moves = moves.map(
      (move, at) => MOMENTUM * move - (STEP_SIZE * (slopes[at] ?? 0)) / (usable.length + pull),
    );
    weights = weights.map((weight, at) => weight + (moves[at] ?? 0));
  }
  const rounded = names.map((name, at) => [name, Number(weights[at]?.toFixed(2))]);
  return Object.fromEntries(rounded);
}
