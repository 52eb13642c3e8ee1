/** "E4012", "ERR_SYNC", or what follows "error". An HTTP status is left out, since any fault may give it. */
const CODE =
  /\bERR(?:OR)?(?:_[A-Z\d]+)+\b|\bE(?:RR)?-?\d{3,5}\b|(?<=\b(?:[Ee]rror|ERROR|[Ee]rror code|with code)[:\s#"'(]{1,3})(?:[A-Za-z]{1,6}-?\d{2,6}|\d{4,6}|[A-Z]+(?:_[A-Z\d]+)+)\b/g;
/** Not the number of an order or an invoice, nor an amount. */
const GATEWAY_ERROR =
  /(?<=\b(?:a|error|getting|http) )50[234]\b|\b50[234](?=s\b| error| bad| gateway| service)/gi;

export function codesIn(text: string): string[] {
  return (text.match(CODE) ?? []).map((code) => code.toUpperCase().replace("-", ""));
}

export function gatewayErrorsIn(text: string): string[] {
  return text.match(GATEWAY_ERROR) ?? [];
}
