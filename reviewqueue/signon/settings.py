"""Sign-on's part of the settings. docs/sign-on.md lists them."""

from reviewqueue.signon import options as _options

OIDC = _options.read_provider()
PASSWORD_LOGIN = _options.read_password_login(OIDC)

ACCOUNT_ADAPTER = "reviewqueue.signon.adapters.AccountAdapter"
ACCOUNT_EMAIL_VERIFICATION = "none"
# Wrong codes count for the user from any address. Wrong passwords are counted as at the login.
ACCOUNT_RATE_LIMITS = {"login_failed": "5/15m/key", "reauthenticate": None}
ACCOUNT_REAUTHENTICATION_METHODS = ["password"]
SOCIALACCOUNT_ADAPTER = "reviewqueue.signon.oidc.SocialAdapter"
SOCIALACCOUNT_REQUESTS_TIMEOUT = 10
MFA_ADAPTER = "reviewqueue.signon.adapters.FactorAdapter"
MFA_SUPPORTED_TYPES = ["totp", "recovery_codes"]
MFA_TOTP_ISSUER = "Review queue"
MFA_TOTP_TOLERANCE = 1  # A code may be typed just after it changes.
