"""A self-signed certificate, since a phone lends its microphone and camera only over HTTPS."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path
from tempfile import NamedTemporaryFile

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from companion.errors import InputError

FILE_NAME = "certificate.pem"
# Apple's devices refuse one that lasts over 825 days.
LIFETIME = timedelta(days=800)
# It must outlast the evening, on a phone whose clock may be off.
MARGIN = timedelta(days=2)


def ensure_certificate(folder: Path, addresses: Sequence[str]) -> Path:
    """A file in `folder` with a private key and a certificate for these IP addresses.

    It is kept for as long as it fits, so that a phone need accept it only once.
    """
    path = folder / FILE_NAME
    names = [
        x509.DNSName("localhost"),
        *(x509.IPAddress(ip_address(address)) for address in sorted({"127.0.0.1", *addresses})),
    ]
    if _fits(path, names):
        return path
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # A temporary file is readable by its owner alone, as a key must be.
        with NamedTemporaryFile(dir=folder, delete=False) as file:
            file.write(_make_pem(names))
        Path(file.name).replace(path)
    except OSError as error:
        raise InputError(f"cannot keep a certificate in {folder}: {error.strerror}") from None
    return path


def _fits(path: Path, names: Sequence[x509.GeneralName]) -> bool:
    try:
        pem = path.read_bytes()
        serialization.load_pem_private_key(pem, password=None)
        certificate = x509.load_pem_x509_certificate(pem)
        covered = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except (OSError, ValueError, x509.ExtensionNotFound):
        return False
    lasts = certificate.not_valid_after_utc > datetime.now(UTC) + MARGIN
    return lasts and set(names) <= set(covered)


def _make_pem(names: Sequence[x509.GeneralName]) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "James Bond Companion")])
    now = datetime.now(UTC)
    certificate = (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - MARGIN)
        .not_valid_after(now + LIFETIME)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    key_pem = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return key_pem + certificate.public_bytes(pem)
