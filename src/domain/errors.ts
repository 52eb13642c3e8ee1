/** A mistake that the operator can mend. Its message names the cause and the remedy; no stack is shown. */
export class SetupError extends Error {}

/** A request that cannot be carried out, and changes nothing. Its message tells whoever asked why. */
export class Refused extends Error {}
