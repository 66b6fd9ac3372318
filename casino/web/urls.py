from django.urls import path

from casino.web import views

urlpatterns = [
    path("", views.client),
    path("fair", views.provably_fair),
    path(".well-known/jwks.json", views.signing_keys),
]
