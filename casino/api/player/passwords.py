from typing_extensions import TypedDict

from casino.accounts import credentials
from casino.api.inputs import Line
from casino.api.player.accounts import LoggedIn, Password, logged_in
from casino.api.routes import Call, route
from games.engine.documents import Document


class PasswordToCheck(Document):
    password: Password
    username: Line | None = None


class PasswordChange(Document):
    old_password: Password
    new_password: Password


class PasswordReset(Document):
    """`code` is the last part of a reset link."""

    code: Line
    new_password: Password


class PasswordVerdict(TypedDict):
    """`weaknesses` has codes such as `password_too_common`, and is empty for a good password."""

    weaknesses: list[str]


class PasswordChanged(TypedDict):
    changed: bool


@route("POST", "/password/check", "anonymous")
def check_password(call: Call, body: PasswordToCheck) -> PasswordVerdict:
    """Whether a password is easy to guess, so that a form can warn. Nothing is stored."""
    return PasswordVerdict(weaknesses=list(credentials.weaknesses_of(body.password, body.username or "")))


@route("POST", "/password", "player", checks_password=True)
def change_password(call: Call, body: PasswordChange) -> PasswordChanged:
    """Change your password, and revoke your other tokens. A wrong `old_password` counts as a failed login."""
    credentials.change_password(call.session, old=body.old_password, new=body.new_password)
    return PasswordChanged(changed=True)


@route("POST", "/password/reset", "anonymous")
def reset_password(call: Call, body: PasswordReset) -> LoggedIn:
    """Set a password with the code of a reset link. It revokes every token, and gives a new one."""
    return logged_in(*credentials.reset_password(code=body.code, new=body.new_password))
