/** OpenSSL's ways to say that no trusted authority signed a certificate. */
const UNTRUSTED = [
  "SELF_SIGNED_CERT_IN_CHAIN",
  "DEPTH_ZERO_SELF_SIGNED_CERT",
  "UNABLE_TO_VERIFY_LEAF_SIGNATURE",
  "UNABLE_TO_GET_ISSUER_CERT",
  "UNABLE_TO_GET_ISSUER_CERT_LOCALLY",
  "CERT_SIGNATURE_FAILURE",
];

export function isUntrustedCertificate({ code = "" }: { code?: string | undefined }): boolean {
  return UNTRUSTED.includes(code);
}
