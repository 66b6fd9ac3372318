"""Brands and launches, as an operator makes them."""

import base64
import io

from PIL import Image

from tests.support.api import Player


def image(kind="PNG", size=(120, 32)):
    file = io.BytesIO()
    Image.new("RGB", size, "#d9480f").save(file, kind)
    return file.getvalue()


def data_url(content, media_type="image/png"):
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def add_brand(casino, slug="acme", **fields):
    return casino.operator.post("/operator/brands", {"slug": slug, "name": slug.title(), **fields})


def launch_body(**fields):
    body = {"brand": "acme", "external_id": "42", "currency": "FUN", **fields}
    return {name: value for name, value in body.items() if value is not None}


def launch(casino, **fields):
    return casino.operator.post("/operator/launches", launch_body(**fields))


def enter(casino, launch_url):
    """Log in with a launch URL's code."""
    answer = casino.public.post("/login", {"code": launch_url.partition("#code=")[2]})
    return Player(casino.http, answer["token"], answer["player"])


def launched_player(casino, **fields):
    return enter(casino, launch(casino, **fields)["launch_url"])
