from django.contrib.auth.hashers import Argon2PasswordHasher


class Hasher(Argon2PasswordHasher):
    """19 MiB on one thread. With Django's 100 MiB on eight, a burst of logins would stall the tables."""

    memory_cost = 19 * 1024
    parallelism = 1
    time_cost = 2
