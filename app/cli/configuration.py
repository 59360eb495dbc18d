"""The settings and the database that a command is to use."""

import logging

from app import environment
from app.db.url import Address, parse_address
from app.mail.settings import mail_settings
from app.runtime.logs import start_logging
from app.settings import Settings, load_settings
from boardroom.safe_text import printable

log = logging.getLogger(__name__)


def configure(*, json_log: bool = False, **flags: object) -> tuple[Settings, Address]:
    """Also warns of whatever was given and has no effect."""
    settings = load_settings(**flags)
    address = parse_address(settings.database_url, settings.database_direct_url)
    mail_settings(settings)  # It refuses any that are wrong.
    if json_log:
        start_logging(settings.log_level)
    warnings = [*environment.overridden_files(Settings.model_fields), *address.warnings]
    if settings.sign_up_code and settings.sign_up == "open":
        warnings.append("the sign-up code is not asked for, since BOARDROOM_SIGN_UP is `open`")
    if settings.mail_from and not settings.smtp_url:
        warnings.append("no mail is sent, since BOARDROOM_SMTP_URL is not set")
    for warning in warnings:
        log.warning("%s", printable(warning))
    return settings, address
