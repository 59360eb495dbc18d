"""Who may sign up, and who may read without a token."""

import unicodedata
from hmac import compare_digest

from app.runtime.limits import Limits
from app.settings import Settings
from boardroom import __version__
from boardroom.wire.players import Site
from boardroom.wire.problems import Refusal

_WAYS_IN = {
    "open": "POST /v1/players gives a token",
    "code": "POST /v1/players gives a token, for this site's sign-up code",
    "closed": "sign-up is closed, so log in with POST /v1/tokens or ask the site's operator",
}


class SitePolicy:
    def __init__(self, settings: Settings, limits: Limits) -> None:
        self.site = Site(
            settings.sign_up,
            settings.anonymous_reads,
            version=__version__,
            contact=settings.contact,
            mail=settings.smtp_url is not None,
        )
        self._code = _as_typed_anywhere(settings.sign_up_code or "")
        self._wrong_codes = limits.rate("wrong sign-up codes from this address", 10, 1)

    def check_sign_up(self, code: str | None, address: str) -> None:
        if self.site.sign_up == "closed":
            raise Refusal("sign_up_closed", "this site takes no sign-ups; ask its operator")
        if self.site.sign_up == "open":
            return
        if not (code := (code or "").strip()):
            detail = "code: this site needs its sign-up code; ask its operator"
            raise Refusal("sign_up_closed", detail, field="code")
        # Past the limit the right code is refused too, or a guesser could go on guessing.
        self._wrong_codes.check(address)
        if len(code) > 4 * len(self._code) or not compare_digest(
            _as_typed_anywhere(code), self._code
        ):
            self._wrong_codes.reserve(address)
            raise Refusal("sign_up_closed", "code: is not this site's sign-up code", field="code")

    def check_anonymous_read(self) -> None:
        if not self.site.anonymous_reads:
            raise self.token_needed("this site shows nothing without a token")

    def token_needed(self, why: str) -> Refusal:
        """With advice that works on this site."""
        return Refusal("unauthenticated", f"{why}; {_WAYS_IN[self.site.sign_up]}")


def _as_typed_anywhere(code: str) -> bytes:
    return unicodedata.normalize("NFKC", code).encode(errors="replace")
