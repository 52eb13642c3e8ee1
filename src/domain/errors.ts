/** A mistake that the operator can mend. Its message names the cause and the remedy; no stack is shown. */
export class SetupError extends Error {}
