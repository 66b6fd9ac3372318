import unicodedata

from django.contrib.auth.hashers import Argon2PasswordHasher


def normal_form(password: str) -> str:
    """The one form of a password, however a keyboard composes its letters, and without a phone's added space."""
    return unicodedata.normalize("NFKC", password).strip()


def possible_forms(password: str) -> list[str]:
    """The normal form, and those in which release 1, which hashed a password as it came, may have stored it."""
    trimmed = password.strip()
    composed, decomposed = unicodedata.normalize("NFC", trimmed), unicodedata.normalize("NFD", trimmed)
    return list(dict.fromkeys([normal_form(password), password, trimmed, composed, decomposed]))


class Hasher(Argon2PasswordHasher):
    """Argon2 on a password's normal form, with 19 MiB on one thread.

    With Django's 100 MiB on eight, a burst of logins would stall the tables.
    """

    memory_cost = 19 * 1024
    parallelism = 1
    time_cost = 2

    def encode(self, password: str, salt: str) -> str:
        return super().encode(normal_form(password), salt)

    def verify(self, password: str, encoded: str) -> bool:
        verify_exactly = super().verify
        return any(verify_exactly(form, encoded) for form in possible_forms(password))
