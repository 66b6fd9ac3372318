from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "casino.accounts"
    # Released databases know the app by this label.
    label = "players"
