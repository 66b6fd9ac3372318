"""The WSGI application. It serves everything, but ends each event stream after one batch."""

import os

from django.conf import settings
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "casino.settings")
application = get_wsgi_application()

if settings.HEARTBEAT:
    # Only once Django is set up.
    from casino.server import heartbeat

    heartbeat.start()
