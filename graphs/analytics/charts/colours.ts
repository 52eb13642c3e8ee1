/** These differ also to people who confuse red and green. */
export const COLOURS = [
  "#0072b2",
  "#e69f00",
  "#009e73",
  "#cc79a7",
  "#56b4e9",
  "#d55e00",
  "#7f7f7f",
  "#b8a800",
  "#332288",
  "#882255",
];
