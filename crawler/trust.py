"""The certificate authorities that a crawl trusts.

Twisted reads only the paths that its OpenSSL was built with, which hold nothing on Windows, or on macOS
without Homebrew. OpenSSL's environment variables are the documented way to name others.
"""

import os
import ssl
from pathlib import Path

import certifi

from suchlike.crawler.report import CrawlError


def trust_variables(scratch: Path) -> dict[str, str]:
    """The user's `SSL_CERT_FILE` stands. Else it names a file in `scratch`: certifi's and the system's."""
    if own := os.environ.get("SSL_CERT_FILE"):
        try:
            ssl.create_default_context(cafile=own)
        except OSError as error:
            raise CrawlError(
                f"SSL_CERT_FILE names {own}, which is no readable file of certificates; name a PEM file."
            ) from error
        return {}
    # Python reads the stores of Windows, where a company puts its own authority, but not macOS's keychain.
    system = ssl.create_default_context().get_ca_certs(binary_form=True)
    bundle = scratch / "authorities.pem"
    bundle.write_text("\n".join([certifi.contents(), *map(ssl.DER_cert_to_PEM_cert, system)]), "ascii")
    # The certificates in a folder are read only when needed, so Python has not listed them.
    folder = ssl.get_default_verify_paths().capath
    return {"SSL_CERT_FILE": str(bundle)} | ({"SSL_CERT_DIR": folder} if folder else {})
