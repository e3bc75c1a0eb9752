import gc
import os
from importlib import import_module

from django.conf import settings
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "reviewqueue.settings")
application = get_wsgi_application()

# A check leaves cycles that only a full collection frees, and Python puts one off until they are
# a quarter of all objects. With the code left out of the count, it is frequent and cheap.
import_module(settings.ROOT_URLCONF)
gc.collect()
gc.freeze()
gc.set_threshold(*gc.get_threshold()[:2], 1)
