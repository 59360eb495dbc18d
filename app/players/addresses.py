"""E-mail addresses, as people type them and as they are compared."""

from hashlib import sha256

from boardroom.wire.problems import Refusal

_MOST_TYPED = 500


def checked_address(text: str) -> str:
    """The bare address, in ASCII. It may have come as `Ada <ada@example.com>` or as a link."""
    from email_validator import EmailNotValidError, validate_email  # Few requests need it.

    if len(text) > _MOST_TYPED:
        raise Refusal.invalid("email", "is too long to be an address")
    try:
        found = validate_email(
            text.strip().removeprefix("mailto:"),
            allow_display_name=True,
            allow_smtputf8=False,
            check_deliverability=False,
            test_environment=True,
        )
    except EmailNotValidError as error:
        raise Refusal.invalid("email", f"must be like ada@example.com. {error}") from None
    assert found.ascii_email
    if "=?" in found.ascii_email:  # In a header, it would be read as the code for other text.
        raise Refusal.invalid("email", 'must not hold "=?"')
    return found.ascii_email


def address_key(address: str) -> str:
    """What an address is found by. A stranger's can be kept so without being readable."""
    return sha256(address.lower().encode()).hexdigest()


def mailbox_key(address: str) -> str:
    """The same for the spellings that commonly reach one mailbox, so that they share a limit."""
    local, _, domain = address.rpartition("@")
    return address_key(f"{local.partition('+')[0].replace('.', '')}@{domain}")
