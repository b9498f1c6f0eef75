"""What to say when a server, a webhook or a camera has a certificate that is refused."""

ADVICE = "Check its host name and its dates, and that SSL_CERT_FILE names its authority"


def is_refused(error: Exception) -> bool:
    """The HTTP library keeps only the text of OpenSSL's error."""
    return "CERTIFICATE_VERIFY_FAILED" in str(error)
